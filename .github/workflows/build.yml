name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    name: Tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2022]
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
          create-args: numpy
          cache-environment: true
      - name: Configure with the system's own compiler
        run: |
          python tests/narrow/cases/generate.py --seed 1 --count 1800 >cases.jsonl
          unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_GENERATOR
          case $RUNNER_OS in
            Windows) options=(-G "Visual Studio 17 2022") ;;
            *) options=(-G Ninja -DCMAKE_C_COMPILER=/usr/bin/cc -DCMAKE_CXX_COMPILER=/usr/bin/c++) ;;
          esac
          cmake -B build "${options[@]}" -DCMAKE_BUILD_TYPE=Release -DABUT_BUILD_TESTS=ON \
            -DCMAKE_PREFIX_PATH="$CONDA_PREFIX;$CONDA_PREFIX/Library"
      - run: cmake --build build --config Release --parallel 3 --target abut_cpp_tests
      - run: ctest --test-dir build -C Release -j 3 -L cpp --timeout 900 --output-on-failure
        env:
          ABUT_CASES: ${{ github.workspace }}/cases.jsonl

  wheels:
    name: Wheels on ${{ matrix.os }}
    if: github.event_name == 'workflow_dispatch' || github.ref_type == 'tag'
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2022]
    steps:
      - uses: actions/checkout@v4
      - name: Get three.js
        run: npm install --no-save --prefix wheel-libraries three@0.160.0
      - uses: pypa/cibuildwheel@v3.2.1
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
