cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C)

find_package(abut 0.1 REQUIRED COMPONENTS c)
add_executable(user ../../capi/program.c)
target_link_libraries(user PRIVATE abut::c m)
