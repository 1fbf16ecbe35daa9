# The drivers of other libraries. scripts/bench installs what they need.
set(ABUT_PEERS_PREFIX "$ENV{PEERS}" CACHE PATH "The conda environment with Coal, Jolt and Embree")
if(NOT EXISTS "${ABUT_PEERS_PREFIX}/conda-meta")
  message(FATAL_ERROR "The peers are not installed: run scripts/bench")
endif()

# A program that is made of NAME.cpp and any SOURCES.
function(add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "CONDA" "" "SOURCES;INCLUDES;OPTIONS;LIBRARIES")
  add_executable(${name} ${name}.cpp ${peer_SOURCES})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} PRIVATE ..)
  target_include_directories(${name} SYSTEM PRIVATE ${peer_INCLUDES})
  target_compile_options(${name} PRIVATE -march=native -Wall ${peer_OPTIONS})
  target_link_libraries(${name} PRIVATE ${peer_LIBRARIES})
  if(peer_CONDA)
    target_include_directories(${name} SYSTEM PRIVATE "${ABUT_PEERS_PREFIX}/include")
    target_link_directories(${name} PRIVATE "${ABUT_PEERS_PREFIX}/lib")
  endif()
endfunction()

# With AVX on, Eigen would align fixed-size types to 32 bytes, unlike the packaged libraries.
set(eigen_abi -DEIGEN_MAX_ALIGN_BYTES=16 -DEIGEN_MAX_STATIC_ALIGN_BYTES=16)

add_program(peer_fcl INCLUDES /usr/include/eigen3 OPTIONS ${eigen_abi} LIBRARIES fcl ccd octomap octomath)
# These must match coalTargets.cmake.
set(coal_abi -DCOAL_HAS_OCTOMAP -DOCTOMAP_MAJOR_VERSION=1 -DOCTOMAP_MINOR_VERSION=10
             -DOCTOMAP_PATCH_VERSION=0)
add_program(peer_coal CONDA INCLUDES "${ABUT_PEERS_PREFIX}/include/eigen3" OPTIONS ${eigen_abi} ${coal_abi}
         LIBRARIES coal octomap octomath SOURCES coal_scenes.cpp)
add_program(peer_bullet INCLUDES /usr/include/bullet LIBRARIES BulletCollision LinearMath
         SOURCES bullet_scenes.cpp)
# These definitions must match JoltConfig.cmake; -march=native implies the JPH_USE_* ones.
set(jolt_abi -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM
             -ffp-contract=off -fno-rtti)
add_program(peer_jolt CONDA LIBRARIES Jolt pthread OPTIONS ${jolt_abi} SOURCES jolt_scenes.cpp)
add_program(arrange_scene CONDA LIBRARIES Jolt pthread OPTIONS ${jolt_abi})
add_program(peer_embree CONDA LIBRARIES embree4)
# CGAL 5.5 has errors in templates that nothing instantiates, which Clang 19 reports.
add_program(peer_cgal LIBRARIES gmp mpfr OPTIONS -frounding-math
         $<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing>
         $<$<CXX_COMPILER_ID:Clang>:-Wno-delayed-template-parsing-in-cxx20>)
