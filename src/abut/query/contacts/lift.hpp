// The quick way to the contacts of a convex shape that rests on a surface, or is sunk a little
// into it.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// A move of the convex shape that takes it just clear of the triangles within the margin, and
/// those of them that may then have a contact. All is worked out in `float`, so the caller confirms
/// it.
struct Lift {
  struct Near {
    std::int32_t triangle;
    /// About that of its gap to the shape.
    Vec3<double> normal;
  };

  /// In the world's frame. Zero if the shapes are apart.
  Vec3<double> move;
  /// About how far apart the move leaves them.
  double clearance = 0;
  /// Whether the surface is so even there that no other move can be much shorter.
  bool is_nearly_shortest = true;
  /// Whether it may only push the shape on through those triangles, and into others.
  bool may_be_wrong_side = false;
  /// None if no triangle is within the margin.
  std::vector<Near> triangles = {};
};

/// None unless the pair can be searched in lanes, or if no short move is found.
std::optional<Lift> find_lift(const ShapeRef& surface, const ShapeRef& convex, double margin);

}  // namespace abut::detail
