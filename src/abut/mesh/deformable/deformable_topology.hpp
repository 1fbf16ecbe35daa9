// What a deformable keeps as its vertices move: their connections and their thickness.
#pragma once

#include <abut/mesh/deformable.hpp>
#include <abut/mesh/solid/connectivity.hpp>
#include <abut/runtime/lazy.hpp>

namespace abut::detail {

struct Features {
  /// Each edge of the elements once and in order, as (lower, upper, upper).
  std::vector<Corners> edges;
  /// For each vertex of the body: whether it is an element but in no edge.
  std::vector<bool> is_loose;
  /// One vertex of each connected component.
  std::vector<std::int32_t> seeds;
  bool is_closed = true;
  /// Whether the triangles use each edge as often in one direction as in the other.
  bool is_consistent = true;
};

/// Each element once, in order of its corners. An edge or a particle is a face that repeats one.
struct Faces {
  std::vector<Corners> corners;
  /// For each face, its places in `Features::edges`, or `kNoIndex` where a side has one corner.
  std::vector<std::array<std::int32_t, 3>> edges;
  bool any_repeats_a_corner = false;
};

struct DeformableTopology {
  /// Checks its arguments.
  DeformableTopology(std::span<const Vec3<double>> vertices, Elements given_elements,
                     const DeformableOptions& given_options);

  Elements given;
  DeformableOptions options;
  std::size_t vertex_count;
  /// The triangles, then loose edges as (a, b, b) and particles as (a, a, a).
  std::vector<Corners> elements;
  std::int32_t triangle_count;
  double max_thickness;
  bool has_large_fans = false;
  /// Around the `rest_vertices`, if there are any.
  Aabb<double> rest_extent = {};

  double thickness(const Corners& corners) const {
    const std::vector<double>& own = options.vertex_thickness;
    return options.thickness +
           (own.empty() ? 0 : max(own[corners[0]], own[corners[1]], own[corners[2]]));
  }

  const Features& features() const;
  const Faces& faces() const;

  bool is_solid() const {
    return options.solid.value_or(true) && triangle_count > 0 &&
           (options.solid || !given.tetrahedra.empty() || features().is_closed);
  }

 private:
  Lazy<Features> features_;
  Lazy<Faces> faces_;
};

/// Throws unless `points` can be the vertices of `topology`. Returns the box around them.
Aabb<double> checked_extent(const DeformableTopology& topology,
                            std::span<const Vec3<double>> points, const char* name,
                            Executor* executor);

}  // namespace abut::detail
