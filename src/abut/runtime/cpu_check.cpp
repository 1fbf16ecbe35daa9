// Built without the SIMD flags. It includes no C++ library header, because the linker could swap
// an inline function for a copy that was built with them.
#include <abut/runtime/cpu_check.hpp>

namespace abut::detail {

const char* cpu_refusal() {
#if defined(ABUT_SIMD_avx2)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return "abut was built for AVX2, which this CPU lacks: build it with -DABUT_SIMD=sse4";
  }
#elif defined(ABUT_SIMD_sse4)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) {
    return "abut was built for SSE4, which this CPU lacks: build it with -DABUT_SIMD=baseline";
  }
#endif
  return nullptr;
}

}  // namespace abut::detail
