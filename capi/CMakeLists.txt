add_library(abut_c SHARED runtime.cpp shapes.cpp verbs.cpp world.cpp world_queries.cpp)
add_library(abut::c ALIAS abut_c)
abut_configure(abut_c)
target_include_directories(abut_c PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(abut_c PRIVATE abut::abut)
# SOVERSION changes only if a function or a struct does.
set_target_properties(abut_c PROPERTIES
  EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0 DEFINE_SYMBOL ABUT_C_EXPORTS
  ABUT_CHECKS_CPU ON INTERFACE_COMPILE_FEATURES "" CXX_VISIBILITY_PRESET hidden)

if(APPLE)
  target_link_options(abut_c PRIVATE "LINKER:-exported_symbol,_abut_*")
elseif(NOT WIN32)
  # It is never unloaded, since the pool's threads go on running its code.
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_options(abut_c PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,nodelete)
  set_property(TARGET abut_c PROPERTY LINK_DEPENDS "${exports}")
endif()
