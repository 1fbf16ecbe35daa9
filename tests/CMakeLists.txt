abut_find(GTest libgtest-dev)
abut_find(hwy libhwy-dev)
abut_find(nlohmann_json nlohmann-json3-dev)
abut_find_library(gmp gmpxx.h libgmp-dev)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(abut_tests ${test_sources})
abut_configure(abut_tests)
target_include_directories(abut_tests PRIVATE . ../bench)
target_link_libraries(abut_tests PRIVATE
  abut::io GTest::gtest_main nlohmann_json::nlohmann_json ${ABUT_gmp_LIBRARY} ${ABUT_zip_LIBRARY})
target_compile_definitions(abut_tests PRIVATE
  ABUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ABUT_COMMAND="$<TARGET_FILE:abut_cli>")
# Tests spend their time in the library, so they are optimised only lightly and compile sooner.
target_compile_options(abut_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
add_dependencies(abut_tests abut_cli)

# The suites whose names end in Threads, alone, for scripts/sanitize.
add_executable(abut_thread_tests EXCLUDE_FROM_ALL broad/broad_phase_test.cpp world/world_test.cpp mesh/deformable_test.cpp support/oracles.cpp support/files.cpp
               support/common.cpp support/convex.cpp support/meshes.cpp)
abut_configure(abut_thread_tests)
target_include_directories(abut_thread_tests PRIVATE . ../bench)
target_link_libraries(abut_thread_tests PRIVATE
  abut::io GTest::gtest_main nlohmann_json::nlohmann_json ${ABUT_gmp_LIBRARY})
target_compile_definitions(abut_thread_tests PRIVATE ABUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(abut_thread_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Tests of private SIMD code must be built as the library is. The rest are built as a user's code.
list(FILTER test_sources INCLUDE REGEX "_lanes_test\\.cpp$")
set_source_files_properties(${test_sources} PROPERTIES
  COMPILE_OPTIONS "${abut_simd_flags}" COMPILE_DEFINITIONS "${abut_simd_definitions}")
abut_use_headers(abut_tests hwy::hwy)

include(GoogleTest)
gtest_discover_tests(abut_tests DISCOVERY_MODE PRE_TEST)

add_test(NAME package.find_package_and_add_subdirectory
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/run" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")

find_program(ABUT_NVCC nvcc PATHS /usr/local/cuda/bin)
if(ABUT_NVCC)
  add_test(NAME device.kernel_compiles
    COMMAND "${ABUT_NVCC}" -std=c++20 -Werror all-warnings -ptx -I "${PROJECT_SOURCE_DIR}/src"
            "${CMAKE_CURRENT_SOURCE_DIR}/device/kernel.cu" -o kernel.ptx)
endif()
