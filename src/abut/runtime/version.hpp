#pragma once

namespace abut {

/// The library's version, such as "0.1.0".
const char* version();

/// The instruction set that the library was built for, and how many floats it works on at once.
struct SimdTarget {
  const char* name;
  int lanes;
};
SimdTarget simd_target();

}  // namespace abut
