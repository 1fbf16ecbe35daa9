// The time of impact of any two shapes.
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

/// Trees are searched over intervals in which both bodies together turn by at most this.
constexpr double kTurnPerInterval = 0.06;

}  // namespace

Impact<double> any_time_of_impact(const MovingShapeRef& a, const MovingShapeRef& b,
                                  const ImpactRequest& request) {
  require_rigid(a.start, "the first shape's start");
  require_rigid(a.end, "the first shape's end");
  require_rigid(b.start, "the second shape's start");
  require_rigid(b.end, "the second shape's end");
  require_length(request.margin, "margin");
  return pair_time_of_impact(a, b, request);
}

Impact<double> pair_time_of_impact(const MovingShapeRef& a, const MovingShapeRef& b,
                                   const ImpactRequest& request) {
  const double margin = request.margin;
  const Vec3<double> origin = a.start.position;
  const Motion<double> motion_a(a.start, a.end, origin);
  const Motion<double> motion_b(b.start, b.end, origin);
  const SweptShape first = {a.shape, motion_a};
  const SweptShape second = {b.shape, motion_b};
  const PairKernels& kernels = kernels_for(a.shape, b.shape);
  if (a.shape.kind() == ShapeKind::kConvex && b.shape.kind() == ShapeKind::kConvex)
    return to_impact(kernels.first_contact(first, second, {0, 1, margin}), origin);

  // Only here can one shape lie inside the other with their surfaces apart.
  const ShapeRef start_a = {a.shape.shape, a.start * a.shape.pose};
  const ShapeRef start_b = {b.shape.shape, b.start * b.shape.pose};
  if (pair_intersects(start_a, start_b, {margin})) {
    return to_impact<double>({0, pair_distance(start_a, start_b, {.depth = Depth::kPieces})}, {});
  }
  const bool has_tree = !a.shape.is_convex() || !b.shape.is_convex();
  const int count =
      1 + (has_tree ? static_cast<int>((motion_a.angle + motion_b.angle) / kTurnPerInterval) : 0);
  for (int k = 0; k < count; ++k) {
    const FirstContact<double> contact =
        kernels.first_contact(first, second, {1.0 * k / count, (k + 1.0) / count, margin});
    if (contact.hit()) return to_impact(contact, origin);
  }
  return {};
}

}  // namespace abut::detail
