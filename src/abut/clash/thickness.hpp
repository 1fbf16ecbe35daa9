#pragma once

#include <abut/clash/check.hpp>

namespace abut::detail {

/// `overlap`, for shapes that have been classified.
Overlap measure_overlap(const ShapeRef& a, const ShapeRef& b, double touch);

}  // namespace abut::detail
