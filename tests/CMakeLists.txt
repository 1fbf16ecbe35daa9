# Tests spend their time in the library, so they are optimised only lightly and compile sooner.
function(abut_configure_test target)
  abut_configure(${target})
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  abut_use(${target} GTest gmp libzip nlohmann_json)
  if(NOT target STREQUAL abut_test_support)
    target_link_libraries(${target} PRIVATE abut_test_support)
  endif()
endfunction()

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(abut_test_support STATIC ${support_sources})
abut_configure_test(abut_test_support)
# These include <windows.h>, whose macros must not reach the others.
set_source_files_properties(support/command.cpp support/small_stack.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION "${WIN32}")
target_include_directories(abut_test_support PUBLIC . ../bench)
target_link_libraries(abut_test_support PUBLIC abut::io)
abut_own(abut_test_support GTest)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(abut_test_support PUBLIC ABUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ABUT_HAS_ASSIMP=${abut_has_assimp} ABUT_HAS_DRACO=${abut_has_draco} ABUT_HAS_THREE=${abut_has_three}
  PRIVATE ABUT_COMMAND="$<TARGET_FILE:abut_cli>" ABUT_EMULATOR="${emulator}")

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(capi|cuda)/")
add_executable(abut_tests ${test_sources})
abut_configure_test(abut_tests)
add_dependencies(abut_tests abut_cli)
if(NOT CMAKE_UNITY_BUILD)
  # Most of a test's time to compile goes into its headers.
  set_target_properties(abut_tests abut_test_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
endif()

# The suites whose names end in Threads, alone, for scripts/sanitize.
add_executable(abut_thread_tests EXCLUDE_FROM_ALL
  broad/broad_phase_test.cpp world/world_test.cpp world/updates_test.cpp
  mesh/deformable_test.cpp deform/candidates_test.cpp robot/robot_queries_test.cpp
  runtime/worker_threads_test.cpp)
abut_configure_test(abut_thread_tests)
set_target_properties(abut_thread_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Tests of private SIMD code must be built as the library is. The rest are built as a user's code.
list(FILTER test_sources INCLUDE REGEX "_lanes_test\\.cpp$")
set_source_files_properties(${test_sources} PROPERTIES
  COMPILE_OPTIONS "${abut_simd_flags}" COMPILE_DEFINITIONS "${abut_simd_definitions}")
abut_use(abut_tests hwy)

include(GoogleTest)
gtest_discover_tests(abut_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS cpp)

if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME package.find_package_and_add_subdirectory
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/run" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
endif()
add_test(NAME package.fetching COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/package/fetching.cmake")

# A game engine's build: no RTTI, and the macros of <windows.h>.
add_executable(abut_engine_tests package/engine.cpp)
abut_configure(abut_engine_tests)
target_link_libraries(abut_engine_tests PRIVATE abut::abut)
target_compile_options(abut_engine_tests PRIVATE $<IF:$<BOOL:${MSVC}>,/GR-,-fno-rtti>)
add_test(NAME package.engine COMMAND abut_engine_tests)
set_tests_properties(package.fetching PROPERTIES LABELS cpp)
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize")  # UBSan's check of objects needs RTTI in all of them
  set_tests_properties(package.engine PROPERTIES LABELS cpp)
endif()

# What the tests with the label cpp need. Those run on every system, and under the sanitizers.
add_custom_target(abut_cpp_tests)
add_dependencies(abut_cpp_tests abut_tests abut_engine_tests)

if(ABUT_BUILD_C)
  add_subdirectory(capi)
endif()
add_subdirectory(fuzz)
if(COMMAND abut_add_host_pipeline)
  add_subdirectory(cuda)
endif()
add_subdirectory(release)
if(ABUT_BUILD_PYTHON)
  add_subdirectory(manual)
endif()
