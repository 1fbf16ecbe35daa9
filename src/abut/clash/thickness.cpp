#include <abut/clash/ball/search.hpp>
#include <abut/clash/classify.hpp>
#include <abut/clash/thickness.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/shapes/kdop.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

constexpr double kWithinShare = 1.05;

/// The longest move, to within 5%, after which two surfaces still meet in each of 28 directions.
Overlap untangling_move(const ShapeRef& a, const ShapeRef& b, double touch) {
  const Distance<double> meeting =
      pair_distance(a, b, {.max_distance = 0, .depth = Depth::kPieces});
  if (meeting.distance > 0) return {};
  std::vector<Vec3<double>> directions = {meeting.normal};
  for (int k = 0; k < Kdop<26>::kDirections; ++k)
    directions.push_back(normalized(cast<double>(Kdop<26>::direction(k))));
  const auto holds = [&](double length) {
    const auto meets_after = [&](const Vec3<double>& move) {
      return pair_intersects(a, {b.shape, {b.pose.position + move, b.pose.rotation}});
    };
    return std::ranges::all_of(directions, [&](const Vec3<double>& u) {
      return meets_after(u * length) && meets_after(u * -length);
    });
  };
  double length =
      max(touch, kNoThickness * max_norm(meeting.point_a) + kLeastPadding) * kWithinShare;
  if (!holds(length)) return {};
  for (const double factor : {2.0, 1.2, kWithinShare}) {
    while (length < 1e12 && holds(length * factor)) length *= factor;
  }
  return {length, meeting.point_a};
}

Overlap member_overlap(const ShapeRef& a, const ShapeRef& b, double touch) {
  if (is_empty(loose_bounds(a)) || is_empty(loose_bounds(b))) return {};
  if (has_volume(b)) return inscribed_ball(a, b, touch);
  return has_volume(a) ? inscribed_ball(b, a, touch) : untangling_move(a, b, touch);
}

/// Calls `use` with each member of `shape` that may touch `other`.
void for_members_near(const ShapeRef& shape, const ShapeRef& other, PieceUse use) {
  for_each_member(shape, Collector(0), use, use, &other);
}

}  // namespace

Overlap measure_overlap(const ShapeRef& a, const ShapeRef& b, double touch) {
  Overlap most;
  for_members_near(a, b, [&](const ShapeRef& first) {
    for_members_near(b, first, [&](const ShapeRef& second) {
      const Overlap own = member_overlap(first, second, touch);
      most = {max(most.thickness, own.thickness),
              own.thickness > most.thickness ? own.center : most.center,
              most.converged && own.converged};
    });
  });
  return most;
}

}  // namespace abut::detail
