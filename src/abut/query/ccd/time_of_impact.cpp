// The time of impact of any two shapes.
#include <abut/query/ccd/first_contact.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

/// Trees are searched over intervals in which both bodies together turn by at most this.
constexpr double kTurnPerInterval = 0.06;
/// The search of a surface for a convex shape follows each corner of its box, so it can take more.
constexpr double kTurnPerMeshSweep = 0.6;

bool is_surface_and_convex(const ShapeRef& a, const ShapeRef& b) {
  const auto [first, second] = std::minmax({a.kind(), b.kind()});
  return (first == ShapeKind::kSurface || first == ShapeKind::kMesh) &&
         second == ShapeKind::kConvex;
}

int interval_count(const SweptShape& a, const SweptShape& b) {
  const double turn = a.motion.angle + b.motion.angle;
  if (turn == 0) return 1;
  if (std::min(a.shape.kind(), b.shape.kind()) >= ShapeKind::kConvex) return 1;
  const bool is_mesh_sweep = is_surface_and_convex(a.shape, b.shape);
  return 1 + static_cast<int>(turn / (is_mesh_sweep ? kTurnPerMeshSweep : kTurnPerInterval));
}

ShapeRef at_start(const MovingShapeRef& moving) {
  return {moving.shape.shape, moving.start * moving.shape.pose};
}

/// Whether two shapes may start in contact although the search of their pieces would not say so,
/// because one is inside the other.
bool may_start_inside(const MovingShapeRef& a, const MovingShapeRef& b, double margin) {
  if (!may_enclose(a.shape) && !may_enclose(b.shape)) return false;
  if (!is_surface_and_convex(a.shape, b.shape))
    return pair_intersects(at_start(a), at_start(b), {margin});
  const bool is_swapped = may_enclose(a.shape);
  return enclosed_seed(at_start(is_swapped ? b : a), at_start(is_swapped ? a : b)).has_value();
}

}  // namespace

FirstContact<double> whole_first_contact(const SweptShape& a, const SweptShape& b,
                                         const TimeInterval& whole) {
  const PairKernels& kernels = kernels_for(a.shape, b.shape);
  const int count = interval_count(a, b);
  if (count == 1) return kernels.first_contact(a, b, whole);
  TimeInterval part = whole;
  for (int k = 0; k < count && k <= whole.limit * count; ++k) {
    part.from = 1.0 * k / count;
    part.to = (k + 1.0) / count;
    if (const FirstContact<double> first = kernels.first_contact(a, b, part); first.hit())
      return first;
  }
  return {};
}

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
  const Vec3<double> origin = a.start.position;
  const Motion<double> motion_a(a.start, a.end, origin);
  const Motion<double> motion_b(b.start, b.end, origin);
  const SweptShape first = {a.shape, motion_a};
  const SweptShape second = {b.shape, motion_b};
  // A tree is searched only below its limit, which must leave room for the time 0.
  const TimeInterval whole = {{0, 1, request.margin, max(request.max_time, kLeastPadding)}};
  if (request.skip_separating)
    return to_impact(resting_first_contact(first, second, whole, request.rests), origin);
  if (is_one_pair(a.shape, b.shape))
    return to_impact(convex_first_contact(first, second, whole), origin);

  if (!may_start_inside(a, b, request.margin)) {
    const FirstContact<double> contact = whole_first_contact(first, second, whole);
    if (contact.time > 0 || !contact.converged) return to_impact(contact, origin);
  }
  // Of all the pieces that start in contact, the deepest is the one to name.
  return to_impact<double>({0, pair_distance(at_start(a), at_start(b), {.depth = Depth::kPieces})},
                           {});
}

}  // namespace abut::detail
