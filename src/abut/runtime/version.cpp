#include <abut/runtime/lanes.hpp>
#include <abut/runtime/version.hpp>

// Highway falls back to a narrower target, without a word, when one flag it expects is missing.
#if defined(ABUT_SIMD_avx2) && HWY_TARGET != HWY_AVX2
#error "Highway did not select AVX2"
#elif defined(ABUT_SIMD_sse4) && HWY_TARGET != HWY_SSE4
#error "Highway did not select SSE4"
#endif

namespace abut {

const char* version() { return ABUT_VERSION; }

SimdTarget simd_target() { return {hwy::TargetName(HWY_TARGET), detail::Floats::kStep}; }

}  // namespace abut
