if(ABUT_BUILD_BENCH)
  file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS abut/*.cpp)
  add_executable(bench_abut ${driver_sources})
  target_include_directories(bench_abut PRIVATE .)
  target_link_libraries(bench_abut PRIVATE abut::abut abut::c)
  abut_configure(bench_abut)
  # As with the peers' drivers, the code that comes from headers is built for the CPU.
  target_compile_options(bench_abut PRIVATE ${abut_simd_flags})
endif()

if(ABUT_BUILD_PEERS)
  add_subdirectory(peers)
endif()
