# The pipeline's logic is tested on every run, through a build for Thrust's TBB system.
if(abut_has_TBB)
  abut_add_host_pipeline(abut_cuda_on_host TBB)
else()
  abut_add_host_pipeline(abut_cuda_on_host CPP)
endif()
target_link_libraries(abut_cuda_on_host PUBLIC abut::abut)
abut_use(abut_cuda_on_host TBB)

add_library(abut_cuda_test_objects OBJECT pairs_test.cpp pipeline_test.cpp stream_test.cpp)
abut_configure_test(abut_cuda_test_objects)
add_executable(abut_cuda_host_tests simulator_test.cpp streams_on_host.cpp)
abut_configure_test(abut_cuda_host_tests)
target_link_libraries(abut_cuda_host_tests PRIVATE abut_cuda_test_objects abut_test_support abut_cuda_on_host)
gtest_discover_tests(abut_cuda_host_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "Pipeline.*:Simulated.*")

add_test(NAME cuda.gpu_check_on_host COMMAND "${PROJECT_SOURCE_DIR}/scripts/gpu-check" --host 20000)

if(TARGET abut_cuda)
  add_library(abut_cuda_test_streams OBJECT streams_on_device.cu)
  target_include_directories(abut_cuda_test_streams PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_options(abut_cuda_test_streams PRIVATE ${abut_cuda_flags})

  # The same tests on a GPU. They are skipped without one.
  add_executable(abut_cuda_device_tests on_device.cpp $<TARGET_OBJECTS:abut_cuda_test_streams>)
  abut_configure_test(abut_cuda_device_tests)
  target_link_libraries(abut_cuda_device_tests PRIVATE abut_cuda_test_objects abut::cuda)
  set(skip_status 77)
  target_compile_definitions(abut_cuda_device_tests PRIVATE ABUT_SKIP_STATUS=${skip_status})
  add_test(NAME cuda.on_device COMMAND abut_cuda_device_tests --gtest_filter=Pipeline.*)
  # The errors where there is no GPU. Hiding the devices lets this run on every machine.
  add_test(NAME cuda.without_device COMMAND abut_cuda_device_tests --gtest_filter=NoDevice.*)
  set_tests_properties(cuda.on_device PROPERTIES SKIP_RETURN_CODE ${skip_status})
  set_tests_properties(cuda.without_device PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)

  # It has the name of the driver's own, so that is what the survey opens.
  add_library(abut_fake_nvml SHARED fake_nvml.cpp)
  abut_configure(abut_fake_nvml)
  set_target_properties(abut_fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)
  add_executable(abut_cuda_survey_tests survey_test.cpp)
  abut_configure(abut_cuda_survey_tests)
  target_include_directories(abut_cuda_survey_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(abut_cuda_survey_tests PRIVATE abut_fake_nvml abut::cuda GTest::gtest_main)
  add_test(NAME cuda.survey COMMAND abut_cuda_survey_tests)

  abut_test_stacks(abut_cuda_own_kernels)
  add_test(NAME cuda.host_only_support COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/host_only_support.py"
           "${CMAKE_CUDA_COMPILER}" -std=c++20 -I "${PROJECT_SOURCE_DIR}/src")
  add_test(NAME cuda.typed_verbs_compile
    COMMAND "${CMAKE_CUDA_COMPILER}" -std=c++20 -Werror all-warnings -ptx
            -I "${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_SOURCE_DIR}/typed_verbs.cu" -o typed_verbs.ptx)
endif()
