#pragma once

namespace abut {

/// The library's version, such as "0.1.0".
const char* version();

/// A SIMD instruction set, as `simd_target` gives it.
struct SimdTarget {
  /// The name of the instruction set, such as "AVX2".
  const char* name;
  /// The number of floats that one instruction works on.
  int lanes;
};
/// The instruction set that the library was built for.
SimdTarget simd_target();

}  // namespace abut
