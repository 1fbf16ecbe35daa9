include(CMakePackageConfigHelpers)
set(abut_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/abut")

install(TARGETS abut EXPORT abutTargets)
install(EXPORT abutTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
if(ABUT_BUILD_IO)
  install(TARGETS abut_io EXPORT abutIoTargets)
  install(EXPORT abutIoTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
endif()

if(ABUT_BUILD_C)
  install(TARGETS abut_c EXPORT abutCTargets)
  install(EXPORT abutCTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
  install(FILES capi/abut/abut.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/abut")
endif()

if(TARGET abut_cuda)
  install(TARGETS abut_cuda EXPORT abutCudaTargets)
  install(EXPORT abutCudaTargets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
endif()

function(abut_install_headers root)
  foreach(header IN LISTS ARGN)
    get_filename_component(folder ${header} DIRECTORY)
    install(FILES "${root}/${header}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/${folder}")
  endforeach()
endfunction()

abut_install_headers("${PROJECT_SOURCE_DIR}/src" ${abut_installed_headers})
abut_install_headers("${abut_forwarding_dir}" ${abut_forwarded_headers})

write_basic_package_version_file(abutConfigVersion.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/abutConfig.cmake.in abutConfig.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/abutConfig.cmake" "${PROJECT_BINARY_DIR}/abutConfigVersion.cmake"
        DESTINATION "${abut_package_dir}")
