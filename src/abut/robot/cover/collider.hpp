// A shape of a link or a body of the world, with the convex cover that stands in for it.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>
#include <abut/robot/cover/hull_tree.hpp>
#include <abut/robot/cover/rounded_core.hpp>

namespace abut::detail {

/// Its poses are in the joint frame that it is fixed to. For a body, that is the robot's base.
struct Collider {
  /// How closely the shape is known.
  enum class Fit : std::uint8_t {
    kCore,    ///< it is `core`
    kConvex,  ///< by its support function
    kHulls,   ///< by `hulls`
    kLoose,   ///< it lies within `core`
  };

  /// It borrows `placed`. Of a large or unbounded shape, the core keeps only what can be nearest to
  /// a point within `reach` of the frame's origin.
  explicit Collider(const ShapeRef& placed, double reach = kInfinity<double>);

  const AnyShape* shape;
  Pose<double> shape_pose;
  Fit fit = Fit::kLoose;
  bool is_curved = false;
  /// The core holds the shape, whatever the fit. It and the hulls are in the frame `pose`.
  RoundedCore<double> core;
  Pose<double> pose;
  const HullTree* hulls = nullptr;

  // The same, for the filters.
  RoundedCore<float> core_f32;
  Pose<float> pose_f32;
  /// Of a ball about the origin of `pose` that holds the core.
  float size = 0;

  void use_hulls(const HullTree& tree) {
    hulls = &tree;
    fit = Fit::kHulls;
  }
  const HullNode* root() const { return hulls != nullptr ? &hulls->root() : nullptr; }

  /// The shape, when its joint frame is at `frame`.
  ShapeRef at(const Pose<double>& frame) const { return {*shape, frame * shape_pose}; }

  /// The same, with its hull in place of a mesh.
  ShapeRef hull_at(const Pose<double>& frame) const {
    return {hulls != nullptr ? hulls->whole().shape.ref().shape : *shape, frame * shape_pose};
  }

  // These are in the frame `pose`, and leave out the core's radius. `node` is one of `hulls`, or
  // null if there are none.

  ABUT_INLINE CoverPoint support(const HullNode* node, const Vec3<float>& direction) const {
    if (node != nullptr) return node->support(direction);
    if (fit != Fit::kConvex)
      return {core_f32.support(direction), RoundedCore<float>::corner_along(direction)};
    return {cast<float>(convex_support(cast<double>(direction)))};
  }

  /// Whether `support` numbers its points, so that `corner` finds them again in full precision.
  bool has_corners() const { return fit == Fit::kHulls || (fit == Fit::kCore && core.disc == 0); }
  Vec3<double> corner(std::int32_t number) const {
    return hulls != nullptr ? hulls->vertex(number) : core.corner(number);
  }

  /// The most that any point has along `direction`, in full precision.
  double height(const HullNode* node, const Vec3<double>& direction) const {
    if (node != nullptr) return node->height(direction);
    return dot(fit == Fit::kConvex ? convex_support(direction) : core.support(direction),
               direction);
  }

 private:
  Vec3<double> convex_support(const Vec3<double>& direction) const;
  void crop(double reach);
};

}  // namespace abut::detail
