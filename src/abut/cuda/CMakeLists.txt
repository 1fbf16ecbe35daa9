add_library(abut_cuda STATIC ${abut_pipeline_sources} on_device.cu)
add_library(abut::cuda ALIAS abut_cuda)
set_source_files_properties(${abut_pipeline_sources} PROPERTIES LANGUAGE CUDA)
set_target_properties(abut_cuda PROPERTIES
  EXPORT_NAME cuda POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
target_include_directories(abut_cuda PRIVATE "${abut_root}/src")
target_compile_options(abut_cuda PRIVATE ${abut_cuda_flags})
target_link_libraries(abut_cuda PRIVATE CUDA::cudart_static PUBLIC $<TARGET_NAME_IF_EXISTS:abut>)

if(ABUT_BUILD_TESTS)
  # A test reads the compiler's report of each kernel's stack and spills.
  target_compile_options(abut_cuda PRIVATE -Xptxas=-v)
  set_target_properties(abut_cuda PROPERTIES CUDA_COMPILER_LAUNCHER
    "${abut_root}/tests/cuda/keep_report;${CMAKE_CUDA_COMPILER_LAUNCHER}")
endif()

# The predicates are exact either way. Unfused, times of impact are also the same on every device.
set_source_files_properties(deformable.cpp PROPERTIES COMPILE_OPTIONS --fmad=false)
