# For each library NAME, abut_build_NAME(SOURCE) compiles what abut uses of its fetched source. Most
# are a few files, which is quicker than their own builds and leaves a user's project untouched.

# Compiles SOURCES, if any, and records how the library is used.
function(abut_compile name)
  cmake_parse_arguments(PARSE_ARGV 1 own "" "" "INCLUDES;DEFINITIONS;SOURCES")
  abut_provide(${name} INCLUDES ${own_INCLUDES} DEFINITIONS ${own_DEFINITIONS})
  if(own_SOURCES)
    add_library(abut_fetched_${name} OBJECT EXCLUDE_FROM_ALL ${own_SOURCES})
    target_include_directories(abut_fetched_${name} PRIVATE ${own_INCLUDES})
    target_compile_definitions(abut_fetched_${name} PRIVATE ${own_DEFINITIONS})
    target_compile_features(abut_fetched_${name} PRIVATE cxx_std_20)
    abut_adopt(${name} abut_fetched_${name})
  endif()
endfunction()

function(abut_adopt name target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/w /utf-8,-w>)
  abut_provide(${name} OBJECTS $<TARGET_OBJECTS:${target}>)
endfunction()

# Adds a library's own build, with the named options off.
macro(abut_add_project source)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # an option yields to a variable
  set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
  foreach(option BUILD_SHARED_LIBS BUILD_TESTING ${ARGN})
    set(${option} OFF)
  endforeach()
  add_subdirectory("${source}" "${source}-build" EXCLUDE_FROM_ALL)
endmacro()

function(abut_build_hwy source)
  abut_compile(hwy INCLUDES "${source}")
endfunction()

foreach(name CLI11 FastFloat nlohmann_json)
  function(abut_build_${name} source)
    string(REPLACE abut_build_ "" name ${CMAKE_CURRENT_FUNCTION})
    abut_compile(${name} INCLUDES "${source}/include")
  endfunction()
endforeach()

function(abut_build_qhull source)
  file(GLOB files "${source}/src/libqhull_r/*_r.c")
  abut_compile(qhull INCLUDES "${source}/src" SOURCES ${files})
endfunction()

function(abut_build_fmt source)
  abut_compile(fmt INCLUDES "${source}/include" SOURCES "${source}/src/format.cc")
endfunction()

function(abut_build_pugixml source)
  abut_compile(pugixml INCLUDES "${source}/src" SOURCES "${source}/src/pugixml.cpp")
endfunction()

function(abut_build_lz4 source)
  abut_compile(lz4 INCLUDES "${source}/lib" SOURCES "${source}/lib/lz4.c")
endfunction()

function(abut_build_meshoptimizer source)
  file(GLOB files "${source}/src/*codec.cpp" "${source}/src/vertexfilter.cpp")
  abut_compile(meshoptimizer INCLUDES "${source}/src" SOURCES ${files})
endfunction()

function(abut_build_zlib source)
  file(GLOB files "${source}/*.c")
  list(FILTER files EXCLUDE REGEX "/gz[a-z]*\\.c$")
  abut_compile(zlib INCLUDES "${source}" SOURCES ${files})
endfunction()

function(abut_build_lzma source)
  set(XZ_THREADS no CACHE STRING "")
  abut_add_project("${source}" XZ_NLS XZ_DOC XZ_TOOL_XZ XZ_TOOL_XZDEC XZ_TOOL_LZMADEC XZ_TOOL_LZMAINFO)
  abut_provide(lzma INCLUDES "${source}/src/liblzma/api" DEFINITIONS LZMA_API_STATIC)
  abut_adopt(lzma liblzma)
endfunction()

function(abut_build_libzip source)
  # Only its objects are used, so the zlib that it looks for is never linked.
  get_property(ZLIB_INCLUDE_DIR GLOBAL PROPERTY abut_zlib_INCLUDES)
  set(ZLIB_LIBRARY z)
  abut_add_project("${source}" LIBZIP_DO_INSTALL BUILD_TOOLS BUILD_REGRESS BUILD_OSSFUZZ BUILD_EXAMPLES
    BUILD_DOC ENABLE_COMMONCRYPTO ENABLE_GNUTLS ENABLE_MBEDTLS ENABLE_OPENSSL ENABLE_WINDOWS_CRYPTO
    ENABLE_BZIP2 ENABLE_LZMA ENABLE_ZSTD)
  abut_provide(libzip INCLUDES "${source}/lib" "${source}-build")
  abut_adopt(libzip zip)
endfunction()

# ICU has no CMake build. These are its converters and its detector of character sets. Of its 30 MB
# of data they need one table, which is cut from its place in the pinned archive.
function(abut_build_icu source)
  set(common appendable bytestream charstr cmemory cstring putil stringpiece uarrsort ucln_cmn ucmndata
    ucnv ucnv2022 ucnv_bld ucnv_cb ucnv_cnv ucnv_ct ucnv_err ucnv_ext ucnv_io ucnv_lmb ucnv_u16 ucnv_u32
    ucnv_u7 ucnv_u8 ucnvbocu ucnvhz ucnvisci ucnvlat1 ucnvmbcs ucnvscsu udata udatamem udataswp uenum
    uhash uinvchar umapfile umutex unistr unistr_cnv uobject ustr_cnv ustrfmt ustring ustrtrns utf_impl
    utrace)
  list(TRANSFORM common REPLACE ".+" "${source}/source/common/\\0.cpp")
  file(GLOB detector "${source}/source/i18n/cs[dmr]*.cpp" "${source}/source/i18n/ucsdet.cpp"
       "${source}/source/i18n/inputext.cpp" "${source}/source/i18n/ucln_in.cpp")
  abut_list_bytes(table "${source}/source/data/in/icudt76l.dat" OFFSET 14038080 LIMIT 3200)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/icu_data.cpp.in" "${source}/icu_data.cpp" @ONLY)
  abut_compile(icu INCLUDES "${source}/source/common" "${source}/source/i18n"
    SOURCES ${common} ${detector} "${source}/icu_data.cpp"
    # The suffix keeps its symbols apart from those of a user's own ICU.
    DEFINITIONS U_STATIC_IMPLEMENTATION U_HAVE_LIB_SUFFIX=1 U_LIB_SUFFIX_C_NAME=_abut)
  target_compile_definitions(abut_fetched_icu PRIVATE U_COMBINED_IMPLEMENTATION U_COMMON_IMPLEMENTATION
    UCONFIG_NO_FILE_IO=1 U_ENABLE_DYLOAD=0)
endfunction()

function(abut_build_GTest source)
  abut_compile(GTest INCLUDES "${source}/googletest/include" "${source}/googletest"
    SOURCES "${source}/googletest/src/gtest-all.cc" "${source}/googletest/src/gtest_main.cc")
endfunction()
