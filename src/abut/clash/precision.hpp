// How precise a model's numbers are, and the touch tolerance that follows from that.
#pragma once

#include <abut/clash/check.hpp>

namespace abut::detail {

/// Whether the coordinates look like the results of rounding to `float`, in binary or as printed.
/// Short numbers such as 5400000.5 fit a `float` too, and are no sign of it.
bool seems_rounded_to_float(std::span<const Vec3<double>> points);

/// How far rounding to `float` may have moved one of the points.
double float_rounding(std::span<const Vec3<double>> points);

struct DefaultTouch {
  double touch = 0;
  /// Empty unless the input is coarse for the model's size.
  std::vector<std::string> warnings = {};
};

/// `boxes` has the bounds of each part.
DefaultTouch default_touch(std::span<const Part> parts, std::span<const Aabb<double>> boxes);

}  // namespace abut::detail
