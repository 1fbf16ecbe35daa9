include(CMakePackageConfigHelpers)
set(abut_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/abut")

install(TARGETS abut EXPORT abutTargets)
install(EXPORT abutTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
if(ABUT_BUILD_IO)
  install(TARGETS abut_io EXPORT abutIoTargets)
  install(EXPORT abutIoTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
endif()

if(TARGET abut_cuda)
  install(TARGETS abut_cuda EXPORT abutCudaTargets)
  install(EXPORT abutCudaTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
endif()

# The public headers are those that the entry headers reach.
set(abut_pending abut/abut.hpp abut/cuda/cuda.hpp)
set(abut_public_headers)
while(abut_pending)
  list(POP_BACK abut_pending header)
  if(NOT header IN_LIST abut_public_headers)
    list(APPEND abut_public_headers ${header})
    file(STRINGS "${PROJECT_SOURCE_DIR}/src/${header}" includes REGEX "^#include <abut/")
    list(TRANSFORM includes REPLACE "^#include <(.*)>.*" "\\1")
    list(APPEND abut_pending ${includes})
    get_filename_component(folder ${header} DIRECTORY)
    install(FILES src/${header} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/${folder}")
  endif()
endwhile()

write_basic_package_version_file(abutConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/abutConfig.cmake "${PROJECT_BINARY_DIR}/abutConfigVersion.cmake"
        DESTINATION "${abut_package_dir}")
