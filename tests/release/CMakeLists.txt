# A program written against the whole released interface. pytest runs the rest of this folder.
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cpp/*.cpp)
if(NOT TARGET abut_cuda_on_host)
  list(FILTER program_sources EXCLUDE REGEX "/gpu\\.cpp$")
endif()
add_executable(abut_release_tests ${program_sources})
abut_configure(abut_release_tests)
target_link_libraries(abut_release_tests PRIVATE abut::io $<TARGET_NAME_IF_EXISTS:abut_cuda_on_host>)
abut_own(abut_release_tests GTest)
target_compile_definitions(abut_release_tests PRIVATE
  ABUT_RELEASE_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
# It instantiates much and runs for milliseconds, so it is built as one unit and not optimised.
target_compile_options(abut_release_tests PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
set_target_properties(abut_release_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME release.cpp_program COMMAND abut_release_tests)

if(ABUT_BUILD_PYTHON)
  add_test(NAME release.headers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_headers.py"
           "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/src" "${abut_forwarding_dir}")
endif()
