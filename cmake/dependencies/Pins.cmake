# abut_pin(NAME DEBIAN_PACKAGE CONDA_PACKAGE [URL SHA256...]): how a library is installed, and where
# its source is fetched from. A second hash is of Debian 13's archive, which leaves out some files.
abut_pin(hwy libhwy-dev libhwy
  https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
  7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)
abut_pin(qhull libqhull-dev qhull
  http://www.qhull.org/download/qhull-2020-src-8.0.2.tgz
  b5c2d7eb833278881b952c8a52d20179eab87766b00b865000469a45c1838b7e)

abut_pin(CLI11 libcli11-dev cli11
  https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.1.tar.gz
  73b7ec52261ce8fe980a29df6b4ceb66243bb0b779451dbd3d014cfec9fdbb58
  0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292)
abut_pin(FastFloat libfast-float-dev fast_float
  https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.0.tar.gz
  f312f2dc34c61e665f4b132c0307d6f70ad9420185fa831911bc24408acf625d)
abut_pin(fmt libfmt-dev fmt
  https://github.com/fmtlib/fmt/archive/refs/tags/10.1.1.tar.gz
  78b8c0a72b1c35e4443a7e308df52498252d1cefc2b08c9a97bc9ee6cfe61f8b
  7000f214d2628f04174822f8048c573f1608194408d7931121595a03f1c18a17)
abut_pin(icu libicu-dev icu
  https://github.com/unicode-org/icu/releases/download/release-76-1/icu4c-76_1-src.tgz
  dfacb46bfe4747410472ce3e1144bf28a102feeaa4e3875bac9b4c6cf30f4f3e)
abut_pin(libzip libzip-dev libzip
  https://github.com/nih-at/libzip/releases/download/v1.11.3/libzip-1.11.3.tar.xz
  9509d878ba788271c8b5abca9cfde1720f075335686237b7e9a9e7210fe67c1b)
abut_pin(lz4 liblz4-dev lz4-c
  https://github.com/lz4/lz4/releases/download/v1.10.0/lz4-1.10.0.tar.gz
  537512904744b35e232912055ccf8ec66d768639ff3abe5788d90d792ec5f48b)
abut_pin(lzma liblzma-dev liblzma-devel
  https://github.com/tukaani-project/xz/releases/download/v5.8.1/xz-5.8.1.tar.xz
  0b54f79df85912504de0b14aec7971e3f964491af1812d83447005807513cd9e)
abut_pin(meshoptimizer libmeshoptimizer-dev meshoptimizer
  https://github.com/zeux/meshoptimizer/archive/refs/tags/v0.22.tar.gz
  e296cf0685b6421f84bd8a44d0a3cca82a219500f11c793dfbb6087ec86bb1a3
  eafe61c2e8840874cb9204f19fc9553d93221f722182ce79c0a1f8d960292470)
abut_pin(nlohmann_json nlohmann-json3-dev nlohmann_json
  https://github.com/nlohmann/json/archive/refs/tags/v3.11.3.tar.gz
  0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
abut_pin(pugixml libpugixml-dev pugixml
  https://github.com/zeux/pugixml/archive/refs/tags/v1.14.tar.gz
  610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e)
abut_pin(zlib zlib1g-dev zlib
  https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
  60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)

abut_pin(GTest libgtest-dev gtest
  https://github.com/google/googletest/archive/refs/tags/v1.16.0.tar.gz
  78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399
  2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01)

# These are never fetched.
abut_pin(assimp libassimp-dev assimp)
abut_pin(draco libdraco-dev draco)
abut_pin(gmp libgmp-dev gmp)
abut_pin(Python python3-dev python)
abut_pin(TBB libtbb-dev tbb-devel)
abut_pin(three libjs-three three.js)
