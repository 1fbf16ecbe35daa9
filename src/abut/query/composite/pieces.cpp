#include <abut/bvh/piece_pair_tree.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {
namespace {

/// Whether the balls around two composites are surely apart. Infinite bounds never are.
bool are_clear(const ShapeRef& a, const ShapeRef& b) {
  const Aabb<double> first = a.composite().local_bounds();
  const Aabb<double> second = b.composite().local_bounds();
  const Vec3<double> center = a.pose * centroid(first);
  const double radii = norm(half_extents(first)) + norm(half_extents(second));
  const double rounding =
      kDoubleSlack * (sum_norm(center) + sum_norm(a.pose.position) + sum_norm(b.pose.position));
  return squared_norm(b.pose * centroid(second) - center) >
         square(radii * (1 + kSkewSlack) + rounding);
}

/// Ground and another shape that has no end are compared within this many times the ground's size,
/// beyond the distance between them. Far greater pieces would blur small gaps.
constexpr double kGroundReach = 64;

RoundedBox region_in_unbounded(const ShapeRef& other, const Composite& composite,
                               const Pose<double>& pose) {
  const Aabb<double> own = composite.finite_bounds();
  if (!is_bounded(own) || !is_unbounded(other)) return box_around(other, {}, kInfinity<double>);
  const Vec3<double> center = pose * centroid(own);
  return box_around(other, center,
                    kGroundReach * norm(half_extents(own)) + 2 * norm(middle_of(other) - center));
}

const PiecePairTree* pair_tree_of(const ShapeRef& shape) {
  return shape.visit(
      [](const HeldConvex auto& /*convex*/) -> const PiecePairTree* { return nullptr; },
      [](const Composite& composite) { return composite.pair_tree(); });
}

}  // namespace

RoundedBox region_of(const ShapeRef& other, const Composite& composite, const Pose<double>& pose) {
  const Aabb<double> own = composite.local_bounds();
  RoundedBox region = is_bounded(own)
                          ? box_around(other, pose * centroid(own), norm(half_extents(own)))
                          : region_in_unbounded(other, composite, pose);
  region.radius += kDoubleSlack * sum_norm(other.pose.position);
  return region;
}

void search_near(const Composite& composite, const Pose<double>& pose, const RoundedBox& region,
                 const Collector& collector, CandidateTest test) {
  const Mat3<double> back = inverse(pose.rotation);
  const Box<double>& box = region.box;
  const double rounding = kDoubleSlack * (sum_norm(pose.position) + sum_norm(box.center));
  composite.search_near({{back * (box.center - pose.position), box.half_extents, back * box.axes},
                         region.radius + rounding},
                        collector, test);
}

void for_pieces_near(const Composite& composite, const Pose<double>& pose, const RoundedBox& region,
                     const Collector& collector, PieceVisit visit) {
  search_near(composite, pose, region, collector, [&](std::int32_t index) {
    composite.with_piece(index, pose, [&](const ShapeRef& piece) { visit(index, piece); });
  });
}

void for_pieces_near(const ShapeRef& a, const ShapeRef& b, const Collector& collector,
                     PieceVisit visit) {
  const Composite& composite = a.composite();
  const auto test = [&](std::int32_t index) {
    composite.with_piece(index, a.pose, [&](const ShapeRef& piece) { visit(index, piece); });
  };
  if (!composite.search_convex(a.pose, b, collector, test))
    search_near(composite, a.pose, region_of(b, composite, a.pose), collector, test);
}

bool search_piece_pairs(const ShapeRef& a, const ShapeRef& b, const Collector& collector,
                        FunctionRef<void(IndexPair)> test) {
  const PiecePairTree* const second = pair_tree_of(b);
  const PiecePairTree* const first = second != nullptr ? pair_tree_of(a) : nullptr;
  if (first == nullptr) return false;
  const Mat3<double> back = inverse(a.pose.rotation);
  first->search(*second, {back * (b.pose.position - a.pose.position), back * b.pose.rotation},
                kDoubleSlack * (sum_norm(a.pose.position) + sum_norm(b.pose.position)), collector,
                test);
  return true;
}

void for_each_piece(const Composite& composite, const Pose<double>& pose,
                    const Collector& collector, PieceVisit visit) {
  for (std::int32_t index = 0; index < composite.piece_count() && !collector.is_done(); ++index) {
    poll_interrupt_at(index);
    if (!composite.has_piece(index)) continue;
    composite.with_piece(index, pose, [&](const ShapeRef& piece) { visit(index, piece); });
  }
}

bool encloses(const Composite& composite, const Pose<double>& pose, const Vec3<double>& point) {
  const Inside* const inside = composite.inside();
  return inside != nullptr && inside->encloses(inverse(pose.rotation) * (point - pose.position));
}

std::optional<Vec3<double>> enclosed_seed(const ShapeRef& inner, const ShapeRef& outer) {
  const Composite& solid = outer.composite();
  if (solid.inside() == nullptr) return {};
  // Finding the seeds of a composite can be slow, and there can be many.
  const bool may_be_enclosed =
      inner.visit([](const HeldConvex auto& /*convex*/) { return true; },
                  [&](const Composite& /*composite*/) {
                    return !are_clear(inner, outer) && solid.inside()->exists();
                  });
  if (!may_be_enclosed) return {};
  return find_seed(
      inner, [&](const Vec3<double>& point) { return encloses(solid, outer.pose, point); }, &outer);
}

Distance<double> enclosed_distance(const ShapeRef& a, const ShapeRef& b,
                                   const Vec3<double>& point) {
  return {0, point, point, normalized(middle_of(b) - middle_of(a))};
}

}  // namespace abut::detail
