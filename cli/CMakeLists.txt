add_library(abut_command STATIC
  check.cpp command.cpp jobs.cpp output.cpp progress.cpp sweep.cpp table.cpp terminal.cpp)
target_include_directories(abut_command PUBLIC .)
target_link_libraries(abut_command PUBLIC abut::io)
abut_use(abut_command CLI11 fmt)
abut_configure(abut_command)

add_executable(abut_cli main.cpp)
target_link_libraries(abut_cli PRIVATE abut_command)
set_target_properties(abut_cli PROPERTIES
  OUTPUT_NAME abut RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
abut_configure(abut_cli)
if(MINGW)
  target_link_options(abut_cli PRIVATE -municode)
elseif(MSVC)
  target_link_options(abut_cli PRIVATE wsetargv.obj)
endif()

if(ABUT_INSTALL)
  install(TARGETS abut_cli)
endif()
