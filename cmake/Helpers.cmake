# Sets `variable` to a file's bytes, as the items of a C++ array. The rest goes to file(READ).
function(abut_list_bytes variable path)
  file(READ "${path}" digits ${ARGN} HEX)
  string(REPEAT "[0-9a-f]" 32 row)
  string(REGEX REPLACE "${row}" "\\0\n" digits "${digits}")
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "'\\\\x\\0'," digits "${digits}")
  set(${variable} "${digits}" PARENT_SCOPE)
endfunction()

# The settings that every target of this project shares.
function(abut_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
    # The readers' limits on nesting assume the 8 MB of other systems.
    target_link_options(${target} PRIVATE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:$<IF:$<BOOL:${MINGW}>,--stack=,/STACK:>8388608>")
  endif()
  if(MSVC)
    # The warnings that are off are of narrowing conversions, as they are for other compilers.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:
      /W3 /wd4244 /wd4267 /wd4305 /permissive- /utf-8 /bigobj /Zc:__cplusplus
      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> $<$<BOOL:${ABUT_WERROR}>:/WX>>)
    return()
  endif()
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:
    -Wall -Wextra -Wpedantic -Wshadow -Wno-psabi -fno-math-errno $<$<BOOL:${ABUT_WERROR}>:-Werror>>)
  if(NOT WIN32 AND NOT APPLE)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 wrongly warns about "text" + std::string.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Clang warns about the inside of libstdc++ 12's stable_sort.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
endfunction()
