// A support function as the greatest of some smooth pieces: each is a corner, with a share of an
// ellipsoid on it.
#pragma once

#include <abut/narrow/curved/round_core.hpp>

namespace abut::detail {

struct CornerPiece {
  Vec3<double> point;
  double share = 0;
};

template <class Proxy>
ABUT_INLINE CornerPiece corner_piece(const Proxy& proxy, int number) {
  if constexpr (std::is_same_v<Proxy, RoundCore>) {
    return {proxy.center + proxy.half * (2 * number - 1), proxy.share_at(number)};
  } else {
    return {core_corner(proxy, number)};
  }
}

/// The number of the highest piece along `direction`, where the ellipsoid reaches `bulge` along it.
template <class Proxy>
ABUT_INLINE int highest_piece(const Proxy& proxy, const Vec3<double>& direction, double bulge) {
  if constexpr (std::is_same_v<Proxy, RoundCore>) {
    return int{2 * dot(proxy.half, direction) > (1 - proxy.tip_share) * bulge};
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    return farthest_vertex<Doubles>(*proxy.hull, along(proxy.pose.rotation, direction)).index;
  } else if constexpr (OneOf<Proxy, Box>) {
    const Vec3<double> local = along(proxy.axes, direction);
    return int{local.x > 0} + 2 * int{local.y > 0} + 4 * int{local.z > 0};
  } else {
    const auto at = [&](int k) ABUT_LAMBDA { return core_corner(proxy, k); };
    return least_lane(
        dot(in_lanes<Doubles>(at(0), at(1), at(2), at(3)), in_all_lanes<Doubles>(-direction)));
  }
}

/// The support point of an ellipsoid about the origin, and its extent, along a direction.
struct Bulge {
  Vec3<double> point;
  double extent = 0;
  double inverse = 0;

  Bulge() = default;
  ABUT_INLINE Bulge(const Mat3<double>& arms, const Vec3<double>& direction) {
    const Vec3<double> reaches = along(arms, direction);
    const double extent2 = squared_norm(reaches) + kUnderflowBound;
    extent = sqrt(extent2);
    inverse = extent * (1 / extent2);
    point = arms * reaches * inverse;
  }
};

template <class Proxy>
ABUT_INLINE Vec3<double> support_of(const Proxy& proxy, const Vec3<double>& direction) {
  Bulge bulge;
  if constexpr (std::is_same_v<Proxy, RoundCore>) bulge = Bulge(proxy.arms, direction);
  const CornerPiece piece = corner_piece(proxy, highest_piece(proxy, direction, bulge.extent));
  return piece.point + bulge.point * piece.share;
}

}  // namespace abut::detail
