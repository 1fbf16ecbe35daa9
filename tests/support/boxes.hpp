#pragma once

#include "support/common.hpp"

namespace abut::test {

inline constexpr int kLayouts = 11;

/// One of about `count` boxes, in a layout that troubles some broad phase.
inline Aabb<double> random_box(Random& random, int layout, int count) {
  const double side = std::cbrt(count);
  V center = random.vector(side);
  V half = detail::abs(random.vector(0.8));
  switch (layout) {
    case 1: half = half * std::pow(random.uniform(1e-4, 1), -0.5); break;
    case 2: center += V{1e12, -1e9, 1e6} * random.integer(-1, 1); break;
    case 3:
      center = {center.x * std::sqrt(side), 7, center.z * std::sqrt(side)};
      half.y = 0;
      break;
    case 4: center = V{1, 1, 1} * random.uniform(0, count); break;
    case 5:
      center = random.lattice(static_cast<int>(side));
      half = {0.5, 0.5, 0.5};
      break;
    case 6:  // apart or touching by less than float can tell
      center = random.lattice(static_cast<int>(side)) + random.lattice(1) * 1e-12;
      half = {0.5, 0.5, 0.5};
      break;
    case 7:
      half = half * 0.1;
      half[random.integer(0, 2)] = side;
      break;
    case 8:
      if (random.integer(0, 200) == 0) half[random.integer(0, 2)] = half.x = kInf;
      break;
    case 9:
      center = random.lattice(static_cast<int>(side)) * 1e-30;
      half = {};
      break;
    case 10: {
      const double scale = std::pow(2, random.uniform(-40, 40));
      center = center * scale;
      half = half * (2 * scale);
      break;
    }
    default: break;
  }
  return {center - half, center + half};
}

}  // namespace abut::test
