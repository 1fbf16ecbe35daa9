// What can be asked of a shape of any kind, apart from the verbs. All is in the world's frame.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// A rounded box around a shape. For an unbounded one, it holds as much as can be nearest to
/// anything within `radius` of `center`.
RoundedBox box_around(const ShapeRef& shape, const Vec3<double>& center = {}, double radius = 0);

/// A bounded convex shape as it is. Anything else is stood in for by its `box_around`.
AnyProxy<double> bounded_proxy_near(const ShapeRef& shape, const Vec3<double>& center,
                                    double radius);

/// Some point of a convex shape, in the middle if it is bounded; or the middle of a composite's
/// bounds.
Vec3<double> middle_of(const ShapeRef& shape);

/// As `Composite::find_seed`. A convex shape has one seed, in its middle.
std::optional<Vec3<double>> find_seed(const ShapeRef& shape, PointTest test,
                                      const ShapeRef* outer = nullptr);

/// Whether the shape is or holds a half-space, a plane, a line, a ray or a height field.
bool is_unbounded(const ShapeRef& shape);

/// As `loose_bounds`, without what has no end.
Aabb<double> finite_bounds(const ShapeRef& shape);

/// The box around `box` after `pose`. Its sides may be infinite.
Aabb<double> placed_bounds(const Aabb<double>& box, const Pose<double>& pose);

/// The way up from some `Ground` that `shape` is or holds near `other`, or zero.
Vec3<double> ground_up(const ShapeRef& shape, const ShapeRef& other);

/// Whether the shape is a composite with nothing in it.
bool has_no_points(const ShapeRef& shape);

/// Whether the shape is or holds a line or a ray, which have no manifolds.
bool holds_line(const ShapeRef& shape);
/// Whether another shape could be inside it and meet none of its pieces.
bool may_enclose(const ShapeRef& shape);
/// As `Composite::has_holes`, and false for a convex shape.
bool has_holes(const ShapeRef& shape);

/// Whether the shape's distances are found by iteration, which a `Cache` shortens.
bool is_iterative(const ShapeRef& shape);

/// An address that all copies of a `Shape` have in common, as in `Composite::identity`.
const void* identity_of(const ShapeRef& shape);

/// As `Composite::mesh` and `Composite::deformable`, and null for a convex shape.
const Mesh* mesh_of(const ShapeRef& shape);
const DeformableData* deformable_of(const ShapeRef& shape);

/// Whether the shape may be at its pose in a search over a step. A deformable's vertices are then
/// in the world's frame, so it may have none.
bool accepts_pose(const ShapeRef& shape);

/// Calls `on_convex` or `on_surface` with each member of a shape, until the collector is done. The
/// members are the convex shapes and the `Surface`s that it is the union of. With `near`, those
/// that are beyond the collector's bound of it may be left out.
void for_each_member(const ShapeRef& shape, const Collector& collector, PieceUse on_convex,
                     PieceUse on_surface, const ShapeRef* near = nullptr);

}  // namespace abut::detail
