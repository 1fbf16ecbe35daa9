#pragma once

#include <abut/mesh/solid/adjacency.hpp>

namespace abut::detail {

/// The edges and vertices of a mesh that stand out, and so can touch a face or an edge of another.
/// Each belongs to one of its triangles, so that a search over triangles meets it once (Curtis,
/// Tamstorf and Manocha, "Fast Collision Detection for Deformable Models using
/// Representative-Triangles", 2008).
class Creases {
 public:
  struct Owned {
    /// A bit for each corner, and for the edge from each corner to the next.
    std::uint8_t vertices : 3 = 0;
    std::uint8_t edges : 3 = 0;
    /// Whether a corner is on an edge with no far vertex.
    bool is_at_rim : 1 = false;
  };

  /// On a solid, only convex edges stand out. On a sheet, any that is not flat does.
  Creases(const TriangleBvh& surface, const Adjacency& adjacency, bool is_solid);

  Owned owned(std::int32_t triangle) const { return owned_[triangle]; }

  /// The vertex that stands for all with the same coordinates.
  std::int32_t welded(std::int32_t vertex) const { return welded_[vertex]; }

  /// The vertices that an edge joins to a welded one.
  std::span<const std::int32_t> ring(std::int32_t vertex) const {
    return std::span(rings_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

  std::size_t memory() const {
    return bytes_of(owned_) + bytes_of(welded_) + bytes_of(starts_) + bytes_of(rings_);
  }

 private:
  std::vector<Owned> owned_;
  std::vector<std::int32_t> welded_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::int32_t> rings_;
};

}  // namespace abut::detail
