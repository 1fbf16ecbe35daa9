// Built without the SIMD flags. It includes no C++ library header, because the linker could swap
// an inline function for a copy that was built with them.
#include <abut/runtime/cpu_check.hpp>

#if defined(_MSC_VER) && !defined(ABUT_SIMD_baseline)
#include <intrin.h>
#endif

namespace abut {

#ifndef ABUT_SIMD_baseline
namespace {

struct CpuFeatures {
  bool has_sse4;  ///< with POPCNT
  bool has_avx2;  ///< with FMA and BMI2, under a system that saves the wide registers
};

CpuFeatures cpu_features() {
#ifdef _MSC_VER
  int basic[4];
  int extended[4] = {};
  __cpuid(basic, 0);
  if (basic[0] >= 7) __cpuidex(extended, 7, 0);
  __cpuid(basic, 1);
  const auto has = [](int word, int bit) { return (word >> bit & 1) != 0; };
  const bool saves_registers = has(basic[2], 27) && (_xgetbv(0) & 6) == 6;
  return {has(basic[2], 20) && has(basic[2], 23),
          saves_registers && has(extended[1], 5) && has(basic[2], 12) && has(extended[1], 8)};
#else
  __builtin_cpu_init();
  return {__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"),
          __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi2")};
#endif
}

}  // namespace
#endif

const char* cpu_refusal() {
#if defined(ABUT_SIMD_avx2)
  if (!cpu_features().has_avx2)
    return "abut was built for AVX2, which this CPU lacks: build it with -DABUT_SIMD=sse4";
#elif defined(ABUT_SIMD_sse4)
  if (!cpu_features().has_sse4)
    return "abut was built for SSE4, which this CPU lacks: build it with -DABUT_SIMD=baseline";
#endif
  return nullptr;
}

}  // namespace abut
