// The quick way for a cylinder, a cone or an ellipsoid with another bounded proxy, in `double`.
#pragma once

#include <abut/narrow/dispatch/separation.hpp>
#include <abut/runtime/lanes.hpp>

#include <optional>

namespace abut::detail {

struct CurvedRequest {
  double margin;
  Cache* cache;
  /// Whether a separation that is within the margin is wanted if it is a gap, and if it is a depth.
  bool wants_gap;
  bool wants_depth;
};

template <>
struct CurvedPrepass<ConvexPair<Lanes, AnyProxy<double>, AnyProxy<double>>> {
  /// The separation of the cores, in the frame of their `ConvexPair`. Its distance is infinite
  /// beyond the margin, and may be minus infinity where it is not wanted. None if the pair
  /// has no such shape, or if the answer could not be proved.
  static std::optional<Separation<double>> settle(
      const PosedProxies<AnyProxy<double>, AnyProxy<double>>& proxies,
      const CurvedRequest& request);
};

}  // namespace abut::detail
