file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.cpp)
include("${PROJECT_SOURCE_DIR}/cmake/Viewer.cmake")
abut_embed_viewer(viewer_source)
add_library(abut_io STATIC ${io_sources} ${viewer_source})
add_library(abut::io ALIAS abut_io)
set_target_properties(abut_io PROPERTIES EXPORT_NAME io)
abut_configure(abut_io)
if(ABUT_BUILD_FUZZ)
  target_compile_options(abut_io PRIVATE -fsanitize=fuzzer-no-link)  # follows comparisons too
endif()
target_link_libraries(abut_io PUBLIC abut::abut)
abut_own(abut_io assimp draco FastFloat fmt icu libzip lz4 lzma meshoptimizer nlohmann_json pugixml zlib)
target_compile_definitions(abut_io PRIVATE
  ABUT_HAS_ASSIMP=${abut_has_assimp} ABUT_HAS_DRACO=${abut_has_draco})
