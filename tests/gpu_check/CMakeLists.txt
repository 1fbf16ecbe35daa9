# What scripts/gpu-check builds. It needs none of abut's dependencies.
cmake_minimum_required(VERSION 3.22)
project(abut_gpu_check LANGUAGES CXX)
option(ON_DEVICE "Also build the check for a GPU" ON)
option(WITH_REPORTS "Also test the stacks of the kernels" OFF)

include(../../cmake/Helpers.cmake)
include(../../cmake/Cuda.cmake)
find_package(CUDAToolkit REQUIRED)

# The little of the library that makes and checks shapes. plain_hull.cpp stands in for Qhull.
set(borrowed query/dispatch/shape_checks runtime/detached runtime/interrupt runtime/validate
             shapes/convex_hull shapes/hull/hull_data shapes/hull/hull_2d shapes/hull/hull_planes
             shapes/hull/hull_tables)
list(TRANSFORM borrowed REPLACE ".+" "${abut_root}/src/abut/\\0.cpp")
add_library(check_objects OBJECT main.cpp jobs.cpp plain_hull.cpp ${borrowed})
target_include_directories(check_objects PUBLIC "${abut_root}/src" ../cuda)
abut_configure(check_objects)

abut_add_host_pipeline(pipeline_on_host CPP)
add_executable(check_on_host ../cuda/streams_on_host.cpp)
abut_configure(check_on_host)
target_link_libraries(check_on_host PRIVATE check_objects pipeline_on_host)

if(ON_DEVICE)
  abut_enable_cuda()
  add_subdirectory("${abut_root}/src/abut/cuda" device)
  add_executable(check_on_device ../cuda/streams_on_device.cu)
  target_compile_options(check_on_device PRIVATE ${abut_cuda_flags})
  target_link_libraries(check_on_device PRIVATE check_objects abut_cuda)
endif()

if(WITH_REPORTS)
  enable_testing()
  abut_test_stacks(own_kernels)
endif()
