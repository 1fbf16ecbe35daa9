# The CPU check must run on any CPU, so it alone goes without the SIMD flags.
add_library(abut_cpu_check OBJECT abut/runtime/cpu_check.cpp abut/runtime/cpu_guard.cpp)
abut_configure(abut_cpu_check)
set_target_properties(abut_cpu_check PROPERTIES UNITY_BUILD OFF)
target_include_directories(abut_cpu_check PRIVATE .)
target_compile_definitions(abut_cpu_check PRIVATE ABUT_SIMD_${ABUT_SIMD})
if(NOT ABUT_SIMD STREQUAL "baseline" AND NOT MSVC)
  target_compile_options(abut_cpu_check PRIVATE -march=x86-64)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" abut/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "^abut/(io/|cuda/|runtime/cpu_)")
add_library(abut STATIC ${core_sources} $<TARGET_OBJECTS:abut_cpu_check>)
add_library(abut::abut ALIAS abut)
abut_configure(abut)
target_include_directories(abut PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# After the source, so that a header that is still there is found first.
target_include_directories(abut INTERFACE $<BUILD_INTERFACE:${abut_forwarding_dir}>)
abut_own(abut hwy qhull TBB)
target_link_libraries(abut PRIVATE Threads::Threads)
set_source_files_properties(abut/runtime/executor.cpp PROPERTIES
  COMPILE_DEFINITIONS ABUT_HAS_TBB=${abut_has_TBB})
target_compile_definitions(abut PRIVATE ${abut_simd_definitions} ABUT_VERSION="${PROJECT_VERSION}")

target_compile_options(abut PRIVATE ${abut_simd_flags})
if(ABUT_SIMD STREQUAL "avx2" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  # GCC would copy a struct of lanes in halves of registers, and then wait to load them whole.
  target_compile_options(abut PRIVATE -mmove-max=256 -mstore-max=256)
endif()
if(NOT ABUT_SIMD STREQUAL "baseline")
  # Whatever links abut gets the guard, unless it says that it calls cpu_refusal itself.
  if(WIN32 AND NOT MINGW)
    set(guard LINKER:/INCLUDE:abut_cpu_guard)
  else()
    set(guard LINKER:-u,$<$<PLATFORM_ID:Darwin>:_>abut_cpu_guard)
  endif()
  target_link_options(abut INTERFACE "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:ABUT_CHECKS_CPU>>>:${guard}>")
endif()

if(ABUT_BUILD_IO)
  add_subdirectory(abut/io)
endif()
