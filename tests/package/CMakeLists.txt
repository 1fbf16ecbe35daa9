cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

if(ABUT_SOURCE)
  add_subdirectory("${ABUT_SOURCE}" abut)
else()
  find_package(abut 0.1 REQUIRED COMPONENTS io)
  add_executable(user_of_io ../../examples/meshes.cpp)
  target_link_libraries(user_of_io PRIVATE abut::io)
endif()

add_executable(user user.cpp)
target_link_libraries(user PRIVATE abut::abut)
