# A program in C99, with answers that are known. It is linked as C++ only under a sanitizer, whose
# run time for C++ the library then needs.
add_executable(abut_c_program program.c)
target_link_libraries(abut_c_program PRIVATE abut::c $<$<NOT:$<BOOL:${MSVC}>>:m>)
set_target_properties(abut_c_program PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(abut_c_program PRIVATE -Wall -Wextra -Wpedantic -Wstrict-prototypes -Werror)
endif()
if(CMAKE_C_FLAGS_RELEASE MATCHES "sanitize")
  set_target_properties(abut_c_program PROPERTIES LINKER_LANGUAGE CXX)
endif()
add_test(NAME capi.program COMMAND abut_c_program)

# Each function against the C++ one that it stands for.
add_executable(abut_c_tests same_answers_test.cpp)
abut_configure_test(abut_c_tests)
target_link_libraries(abut_c_tests PRIVATE abut::c)
add_test(NAME capi.same_answers COMMAND abut_c_tests)

if(NOT MSVC AND NOT APPLE)
  add_test(NAME capi.exports COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:abut_c>"
           "-DNM=${CMAKE_NM}" "-DOBJDUMP=${CMAKE_OBJDUMP}" -P "${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS cpp)
add_dependencies(abut_cpp_tests abut_c_program abut_c_tests)
