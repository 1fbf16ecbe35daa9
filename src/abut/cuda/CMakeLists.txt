set(sources ${abut_pipeline_sources} device/on_device.cu device/driver_survey.cpp)
add_library(abut_cuda STATIC ${sources})
add_library(abut::cuda ALIAS abut_cuda)
set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
set_target_properties(abut_cuda PROPERTIES
  EXPORT_NAME cuda POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
target_include_directories(abut_cuda PRIVATE "${abut_root}/src")
target_compile_options(abut_cuda PRIVATE ${abut_cuda_flags})
target_link_libraries(abut_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS} PUBLIC $<TARGET_NAME_IF_EXISTS:abut>)

# The predicates are exact either way. Unfused, times of impact are also the same on every device.
set_source_files_properties(deformable.cpp PROPERTIES COMPILE_OPTIONS --fmad=false)
