#pragma once

#include <cstdint>

namespace abut {

/// Counters of the work in tree traversals. Pass one as the `stats` option, and each query adds to
/// it. A test of one volume or triangle against 8 at once counts as 8.
struct QueryStats {
  /// The number of tests on bounding volumes.
  std::uint64_t volume_tests = 0;
  /// The number of tests on triangles.
  std::uint64_t triangle_tests = 0;
};

}  // namespace abut
