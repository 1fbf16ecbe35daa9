# One program holds every target. $ABUT_FUZZ names the one to run.
add_executable(abut_fuzz main.cpp fields.cpp geometry.cpp motions.cpp readers.cpp)
abut_configure_test(abut_fuzz)
if(ABUT_BUILD_FUZZ)
  target_link_options(abut_fuzz PRIVATE -fsanitize=fuzzer)
  target_compile_definitions(abut_fuzz PRIVATE ABUT_HAS_LIBFUZZER)
else()
  set_target_properties(abut_fuzz PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
