abut_find(CLI11 libcli11-dev)
abut_find(fmt libfmt-dev)

add_library(abut_command STATIC
  check.cpp command.cpp jobs.cpp output.cpp progress.cpp sweep.cpp table.cpp)
target_include_directories(abut_command PUBLIC .)
target_link_libraries(abut_command PUBLIC abut::io PRIVATE CLI11::CLI11 fmt::fmt)
abut_configure(abut_command)

add_executable(abut_cli main.cpp)
target_link_libraries(abut_cli PRIVATE abut_command)
set_target_properties(abut_cli PROPERTIES
  OUTPUT_NAME abut RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
abut_configure(abut_cli)

if(ABUT_INSTALL)
  install(TARGETS abut_cli)
endif()
