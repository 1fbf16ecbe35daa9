find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  abut_missing(Python "must be 3.10 or later, and have its headers")
endif()

# Sets `variable` to where a Python package says that its files are.
function(abut_ask_python variable package call)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import ${package}; print(${package}.${call})"
                  OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT answer)
    message(FATAL_ERROR "abut needs ${package}:\n  ${Python_EXECUTABLE} -m pip install ${package}\n")
  endif()
  file(TO_CMAKE_PATH "${answer}" answer)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

abut_ask_python(nanobind_ROOT nanobind "cmake_dir()")
abut_ask_python(numpy_include numpy "get_include()")
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS src/*.cpp)
if(TARGET abut_cuda_on_host OR TARGET abut_cuda)
  list(FILTER binding_sources EXCLUDE REGEX "/src/cuda/absent\\.cpp$")
else()
  list(FILTER binding_sources EXCLUDE REGEX "/src/cuda/[a-z_]+\\.cpp$")
  list(APPEND binding_sources src/cuda/absent.cpp)
endif()
nanobind_add_module(abut_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN abut ${binding_sources})
abut_configure(abut_python)
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(abut_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)  # as under pip
endif()
target_include_directories(abut_python PRIVATE src)
target_include_directories(abut_python SYSTEM PRIVATE "${numpy_include}")
target_link_libraries(abut_python PRIVATE abut_command)
# With the tests, device="cuda" runs on the host, so that it is tested where there is no GPU.
if(TARGET abut_cuda_on_host)
  target_link_libraries(abut_python PRIVATE abut_cuda_on_host)
  target_sources(abut_python PRIVATE "${PROJECT_SOURCE_DIR}/tests/cuda/simulator_exports.cpp")
elseif(TARGET abut_cuda)
  target_link_libraries(abut_python PRIVATE abut::cuda)
endif()
if(NOT APPLE AND NOT WIN32)
  target_link_options(abut_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The package is put together in the build folder, where the tests import it.
set(package "${CMAKE_CURRENT_BINARY_DIR}/abut")
set_target_properties(abut_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}" ABUT_CHECKS_CPU ON)
file(MAKE_DIRECTORY "${package}")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  abut/*.py abut/*.pyi abut/py.typed)
foreach(module IN LISTS modules)
  configure_file("${module}" "${module}" COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS abut_python LIBRARY DESTINATION abut)
endif()
if(ABUT_BUILD_TESTS)
  add_test(NAME python COMMAND "${Python_EXECUTABLE}" -m pytest -q
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  # The longest test. Its cost makes CTest start it first, and run the others beside it.
  set_tests_properties(python PROPERTIES COST 100
                       ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}")
endif()
