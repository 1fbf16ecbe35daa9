#pragma once

#include <abut/clash/check.hpp>

namespace abut::detail {

/// The largest ball in two convex shapes or `Surface`s, of which `b` is a solid. If `a` is none,
/// the ball has its centre on `a` and lies only in `b`, and the thickness is its radius.
Overlap inscribed_ball(const ShapeRef& a, const ShapeRef& b, double touch);

}  // namespace abut::detail
