# All that abut needs to build and to run its tests, from conda-forge. The scripts make it in
# build/conda where the system's own packages will not do.
name: abut
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - ccache
  - cmake >=3.22
  - ninja
  # The core
  - libhwy >=1.0.3
  - qhull
  - tbb-devel
  # Files and the command
  - assimp >=5.2.5
  - cli11 >=2.1
  - draco
  - fast_float
  - fmt >=9.1
  - icu
  - liblzma-devel
  - libzip
  - lz4-c
  - meshoptimizer
  - nlohmann_json >=3.11
  - pugixml >=1.13
  - three.js
  - zlib
  # The tests. Some of their packages from PyPI have no wheels for a later Python.
  - eigen
  - gmp
  - gtest
  - python >=3.10,<3.14
