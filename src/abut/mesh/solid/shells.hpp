// How the triangles of a mesh connect, judged by equal coordinates.
#pragma once

#include <abut/mesh/solid/connectivity.hpp>

namespace abut::detail {

/// An edge that the triangles use `surplus` more times from `from` to `to` than back.
struct RimEdge {
  std::int32_t from;
  std::int32_t to;
  std::int32_t surplus;
};

/// A shell is a set of triangles joined by edges.
struct Shell {
  std::int32_t triangle;  // its first
  bool consistent;        // whether every edge is used as often in one direction as in the other
  bool closed;            // whether every edge is used an even number of times
};

struct Shells {
  bool closed = true;
  /// Whether an edge has more than two triangles, or two that lie on each other.
  bool may_repeat_faces = false;
  std::vector<Shell> shells;
  /// One vertex of each connected component.
  std::vector<std::int32_t> seeds;
  /// Empty if the mesh is closed.
  std::vector<RimEdge> rim;
  /// Each triangle's shell. Empty if there is only one.
  std::vector<std::int32_t> membership;

  std::int32_t shell_of(std::int32_t triangle) const {
    return membership.empty() ? 0 : membership[triangle];
  }
  std::size_t memory() const;
};

/// For each triangle: 1, or -1 if it is to be turned over, or 0 if it does not count.
using FaceSigns = std::vector<std::int8_t>;

/// Those that do not count shrink to a vertex.
std::vector<Corners> signed_triangles(std::span<const Corners> triangles, const FaceSigns& signs);

/// Whether an edge is between exactly two triangles that do not lie on each other. `triangles` are
/// welded.
bool is_plain_edge(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
                   std::int32_t lower, std::span<const EdgeUse> uses);

Shells find_shells(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles);

}  // namespace abut::detail
