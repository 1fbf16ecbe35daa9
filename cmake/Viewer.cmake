# Appends a module of three.js to `variable` as a plain script, whose exports go into THREE.
function(abut_append_module variable path)
  file(READ "${path}" text)
  set(names "{([^}]*)}")
  set(origin " from ['\"][^\n]*")
  string(REGEX REPLACE "\nexport ${names}${origin}" "" text "\n${text}")
  string(REGEX REPLACE "\nimport ${names}${origin}" "\nconst {\\1} = THREE;" text "${text}")
  string(REGEX MATCH "\nexport ${names}" statement "${text}")
  string(REGEX REPLACE "([A-Za-z0-9_$]+) as ([A-Za-z0-9_$]+)" "\\2: \\1" exports "${CMAKE_MATCH_1}")
  string(REPLACE "${statement}" "\nObject.assign(THREE, {${exports}})" text "${text}")
  set(${variable} "${${variable}}(() => {\"use strict\";${text}\n})();\n" PARENT_SCOPE)
endfunction()

function(abut_viewer_page variable viewer)
  set(scripts "/* three.js: Copyright the three.js authors, under the MIT licence. */\n")
  set(build "${ABUT_THREE_DIR}/build")
  if(EXISTS "${build}/three.min.js")
    file(READ "${build}/three.min.js" library)
    string(APPEND scripts "${library}\n")
  else()
    # Revisions after 160 are only modules, and those after 171 are in two parts.
    string(APPEND scripts "const THREE = {};\n")
    if(EXISTS "${build}/three.core.js")
      abut_append_module(scripts "${build}/three.core.js")
    endif()
    abut_append_module(scripts "${build}/three.module.js")
  endif()
  abut_append_module(scripts "${ABUT_THREE_DIR}/examples/jsm/controls/OrbitControls.js")
  foreach(name view.js list.js)
    file(READ "${viewer}/${name}" script)
    string(APPEND scripts "${script}\n")
  endforeach()
  file(READ "${viewer}/viewer.html" page)
  string(REPLACE ABUT_SCRIPTS "${scripts}" page "${page}")
  set(${variable} "${page}" PARENT_SCOPE)
endfunction()

# Joins the report's page, its scripts and three.js into one source file, and sets `output` to it.
function(abut_embed_viewer output)
  set(viewer "${PROJECT_SOURCE_DIR}/src/abut/io/report/viewer")
  set(page "")
  if(abut_has_three)
    abut_viewer_page(page "${viewer}")
  endif()
  # As an array, since MSVC takes no string this long.
  set(source "${CMAKE_CURRENT_BINARY_DIR}/viewer_html.cpp")
  file(WRITE "${source}.html" "${page}")
  abut_list_bytes(bytes "${source}.html")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <abut/io/report/html_report.hpp>
std::string_view abut::detail::viewer_html() {
  static constexpr char kPage[] = {@bytes@ 0};
  return {kPage, sizeof kPage - 1};
}
]])
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               "${viewer}/viewer.html" "${viewer}/view.js" "${viewer}/list.js")
  set(${output} "${source}" PARENT_SCOPE)
endfunction()
