# The GPU pipeline's sources build for a GPU, in src/abut/cuda, or for the host.
get_filename_component(abut_root "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
file(GLOB_RECURSE abut_pipeline_sources CONFIGURE_DEPENDS "${abut_root}/src/abut/cuda/*.cpp")
list(FILTER abut_pipeline_sources EXCLUDE REGEX "/(on_host|driver_survey)\\.cpp$")

macro(abut_enable_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for each generation, since a driver cannot compile the PTX of a newer toolkit.
    set(CMAKE_CUDA_ARCHITECTURES 75 80-real 90-real)
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
    endif()
    if(ABUT_BUILD_TESTS)
      set(CMAKE_CUDA_ARCHITECTURES 75)  # each adds minutes, so scripts/port builds the rest
    endif()
  endif()
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  enable_language(CUDA)
  # Older versions of CMake know no C++20 for CUDA.
  set(abut_cuda_flags -std=c++20 "$<$<BOOL:${ABUT_WERROR}>:SHELL:-Werror all-warnings>")
endmacro()

# Adds `own_kernels`, a target of a user's kernels, and a test of their stacks and the pipeline's.
function(abut_test_stacks own_kernels)
  set(folder "${abut_root}/tests/cuda")
  add_library(${own_kernels} OBJECT "${folder}/own_kernels.cu")
  target_include_directories(${own_kernels} PRIVATE "${abut_root}/src")
  target_compile_options(${own_kernels} PRIVATE ${abut_cuda_flags})
  foreach(target abut_cuda ${own_kernels})
    target_compile_options(${target} PRIVATE -Xptxas=-v)
    set_target_properties(${target} PROPERTIES CUDA_COMPILER_LAUNCHER
      "${folder}/keep_report;${CMAKE_CUDA_COMPILER_LAUNCHER}")
  endforeach()
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
  add_test(NAME cuda.resources COMMAND "${folder}/resources.py" "${architectures}"
           $<TARGET_OBJECTS:abut_cuda> $<TARGET_OBJECTS:${own_kernels}> COMMAND_EXPAND_LISTS)
endfunction()

# `system` is one of Thrust's: TBB, or CPP for a single thread.
function(abut_add_host_pipeline target system)
  set(folder "${abut_root}/src/abut/cuda")
  add_library(${target} STATIC ${abut_pipeline_sources} "${folder}/device/on_host.cpp")
  abut_configure(${target})
  target_include_directories(${target} PRIVATE "${abut_root}/src")
  find_path(ABUT_THRUST_INCLUDE thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
            PATH_SUFFIXES cccl REQUIRED)
  target_include_directories(${target} SYSTEM PRIVATE "${ABUT_THRUST_INCLUDE}")
  target_compile_definitions(${target} PRIVATE
    ABUT_PLAIN_KERNELS THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_${system})
  target_compile_options(${target} PRIVATE -ffp-contract=off)
endfunction()
