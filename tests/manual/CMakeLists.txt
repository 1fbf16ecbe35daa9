# Compiles and runs the C++ examples of the manual. tests/python runs the others.
find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
list(FILTER pages EXCLUDE REGEX "/guide-[a-z]+\\.md$")  # guides.py follows those
if(NOT TARGET abut_cuda_on_host)
  list(FILTER pages EXCLUDE REGEX "/cuda\\.md$")
endif()
add_custom_command(OUTPUT manual.cpp DEPENDS extract.py ${pages}
  COMMAND Python::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/extract.py" manual.cpp ${pages})
add_executable(abut_manual manual.cpp)
target_link_libraries(abut_manual PRIVATE abut::io $<TARGET_NAME_IF_EXISTS:abut_cuda_on_host>)
set_target_properties(abut_manual PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME manual.examples COMMAND abut_manual WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

if(ABUT_BUILD_C)
  file(READ "${PROJECT_SOURCE_DIR}/docs/c.md" page)
  string(REGEX MATCH "```c\n([^`]*)```" block "${page}")
  file(CONFIGURE OUTPUT manual.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/c.md")
  add_executable(abut_c_manual "${CMAKE_CURRENT_BINARY_DIR}/manual.c")
  target_link_libraries(abut_c_manual PRIVATE abut::c)
  set_target_properties(abut_c_manual PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME manual.c_example COMMAND abut_c_manual)
endif()
