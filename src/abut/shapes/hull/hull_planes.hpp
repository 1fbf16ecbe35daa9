// A solid hull as an intersection of half-spaces, which rays are clipped against.
#pragma once

#include <abut/shapes/hull/hull_view.hpp>

#include <memory>
#include <vector>

namespace abut::detail {

struct HullData;

/// Offsets are from the hull's centre, and divided by its bounding radius.
struct HullPlanes {
  struct Plane {
    Vec3<double> normal;
    double offset;
  };

  /// Eight of them in `float`. Spare lanes are beyond the hull.
  struct alignas(32) Block {
    float x[8];
    float y[8];
    float z[8];
    float offset[8];
  };

  std::vector<Plane> planes;
  std::vector<Block> blocks;
};

/// Null if the hull is flat, if a triangle is too thin to have a sure plane, or if there are so
/// many that a search by support points is quicker.
std::unique_ptr<const HullPlanes> hull_planes(const HullData& hull);

}  // namespace abut::detail
