#pragma once

#include <abut/fields/points/point_tree.hpp>

namespace abut::detail {

struct CloudData {
  /// It holds the points.
  std::shared_ptr<const void> storage;
  std::span<const Vec3<double>> points;
  double radius;
  /// How many are finite.
  std::size_t kept;
  /// Around the bare points.
  PointTree tree;
};

}  // namespace abut::detail
