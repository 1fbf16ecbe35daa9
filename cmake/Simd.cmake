# Chooses the one instruction set that the library is built for. Sets abut_simd_flags and
# abut_simd_definitions, which only abut's own sources get.
set(abut_processor "${CMAKE_SYSTEM_PROCESSOR}")
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  set(abut_processor "${CMAKE_OSX_ARCHITECTURES}")
elseif(MSVC)
  set(abut_processor "${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}")
endif()
if(abut_processor MATCHES "^(x86_64|AMD64|x64)$")
  set(abut_default_simd avx2)
else()
  set(abut_default_simd baseline)
endif()
set(ABUT_SIMD ${abut_default_simd} CACHE STRING
    "avx2 or sse4 on x86-64, or baseline: the compiler's default, which is NEON on 64-bit Arm")

if(ABUT_SIMD STREQUAL "avx2")
  set(abut_simd_flags -march=x86-64-v3)
elseif(ABUT_SIMD STREQUAL "sse4")
  set(abut_simd_flags -march=x86-64-v2)
elseif(ABUT_SIMD STREQUAL "baseline")
  set(abut_simd_flags)
else()
  message(FATAL_ERROR "ABUT_SIMD is \"${ABUT_SIMD}\", and must be avx2, sse4 or baseline")
endif()

# The x86-64 levels lack AES, without which Highway would fall back to SSSE3. SVE vectors have no
# size, so they cannot be members of a struct. Highway's assertions would need its library, of
# which only the headers are used.
set(abut_simd_definitions ABUT_SIMD_${ABUT_SIMD} HWY_DISABLE_PCLMUL_AES HWY_COMPILE_ONLY_STATIC
    HWY_IS_DEBUG_BUILD=0
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
if(MSVC AND ABUT_SIMD STREQUAL "avx2")
  set(abut_simd_flags /arch:AVX2 $<$<CXX_COMPILER_ID:Clang>:-march=x86-64-v3>)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC" AND ABUT_SIMD STREQUAL "sse4")
  set(abut_simd_flags)  # it takes any intrinsic without a flag
  list(APPEND abut_simd_definitions HWY_WANT_SSE4)
elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND ABUT_SIMD STREQUAL "avx2")
  message(FATAL_ERROR "On Windows, GCC does not align the stack for AVX registers. "
                      "Build abut with clang or MSVC, or with -DABUT_SIMD=sse4")
endif()
if(abut_processor MATCHES "aarch64|arm64")
  # Highway would otherwise ask for the crypto extension in each function, which stops inlining.
  list(APPEND abut_simd_definitions TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
