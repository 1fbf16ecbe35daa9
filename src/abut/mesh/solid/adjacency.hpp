#pragma once

#include <abut/mesh/solid/solid.hpp>

namespace abut::detail {

/// What lies past each edge of a mesh, and which side of each triangle is the outside. Vertices
/// with equal coordinates count as one.
class Adjacency {
 public:
  /// `solid` is null for a surface.
  Adjacency(const TriangleBvh& surface, const Solid* solid);

  /// For the edge from each corner to the next: the third vertex of the triangle past it, or
  /// `kNoIndex` unless exactly two triangles share the edge.
  const Corners& far_vertices(std::int32_t triangle) const { return far_vertices_[triangle]; }

  /// For a solid: 1 if the triangle is anticlockwise from outside, -1 if it is clockwise, and 0 if
  /// it is buried. For a surface: 1 or -1 as it is wound like the first of its sheet, or not.
  int winding(std::int32_t triangle) const { return windings_[triangle]; }

  /// How many sheets there are. A sheet ends at each edge that has no far vertex.
  std::int32_t sheet_count() const { return sheet_count_; }

  std::size_t memory() const { return bytes_of(far_vertices_) + bytes_of(windings_); }

 private:
  std::vector<Corners> far_vertices_;
  std::vector<std::int8_t> windings_;
  std::int32_t sheet_count_ = 0;
};

}  // namespace abut::detail
