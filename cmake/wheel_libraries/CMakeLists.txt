# Builds Assimp and Draco into CMAKE_INSTALL_PREFIX, for cibuildwheel. abut fetches the rest itself.
cmake_minimum_required(VERSION 3.22)
project(wheel_libraries NONE)
include(ExternalProject)

set(options -DCMAKE_BUILD_TYPE=Release "-DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX}"
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON)
# Shared, since it holds a pugixml and a zlib of its own.
ExternalProject_Add(assimp GIT_REPOSITORY https://github.com/assimp/assimp GIT_TAG v6.0.2 GIT_SHALLOW ON
  CMAKE_ARGS ${options} -DBUILD_SHARED_LIBS=ON -DASSIMP_BUILD_TESTS=OFF -DASSIMP_NO_EXPORT=ON
    -DASSIMP_WARNINGS_AS_ERRORS=OFF -DASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF
    -DASSIMP_BUILD_COLLADA_IMPORTER=ON -DASSIMP_BUILD_FBX_IMPORTER=ON)
ExternalProject_Add(draco GIT_REPOSITORY https://github.com/google/draco GIT_TAG 1.5.7 GIT_SHALLOW ON
  CMAKE_ARGS ${options})
