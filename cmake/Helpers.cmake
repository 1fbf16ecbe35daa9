function(abut_missing name debian_package)
  message(FATAL_ERROR "abut needs ${name}. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${debian_package}\n"
                      "scripts/demo, in abut's source, installs all that the library needs.\n")
endfunction()

# find_package, which stops with the line that installs what is missing.
macro(abut_find name debian_package)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    abut_missing(${name} ${debian_package})
  endif()
endmacro()

# The same for a library that comes with no working CMake package. Sets ABUT_<library>_LIBRARY
# and ABUT_<library>_INCLUDE.
function(abut_find_library library header debian_package)
  find_library(ABUT_${library}_LIBRARY ${library})
  find_path(ABUT_${library}_INCLUDE ${header})
  if(NOT ABUT_${library}_LIBRARY OR NOT ABUT_${library}_INCLUDE)
    abut_missing(lib${library} ${debian_package})
  endif()
endfunction()

# Uses the headers of an imported target without passing it on to those who link abut.
function(abut_use_headers target imported)
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:${imported},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

# The settings that every target of this project shares.
function(abut_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:
    -Wall -Wextra -Wpedantic -Wshadow -Wno-psabi -fno-math-errno -fno-semantic-interposition
    $<$<BOOL:${ABUT_WERROR}>:-Werror>>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 wrongly warns about "text" + std::string.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Clang warns about the inside of libstdc++ 12's stable_sort.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
endfunction()
