// What a deformable keeps as its vertices move: their connections and their thickness.
#pragma once

#include <abut/mesh/deformable.hpp>
#include <abut/mesh/solid/connectivity.hpp>
#include <abut/runtime/lazy.hpp>

namespace abut::detail {

/// Each vertex and each edge of the elements once, as triangles that repeat a corner.
struct Features {
  std::vector<Corners> vertices;
  std::vector<Corners> edges;
  /// For each vertex of the body: whether it is an element but in no edge.
  std::vector<bool> is_loose;
  /// One vertex of each connected component.
  std::vector<std::int32_t> seeds;
  bool is_closed = true;
  /// Whether the triangles use each edge as often in one direction as in the other.
  bool is_consistent = true;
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

  double thickness(const Corners& corners) const {
    const std::vector<double>& own = options.vertex_thickness;
    return options.thickness +
           (own.empty() ? 0 : max(own[corners[0]], own[corners[1]], own[corners[2]]));
  }

  const Features& features() const;

  bool is_solid() const {
    return options.solid.value_or(true) && triangle_count > 0 &&
           (options.solid || !given.tetrahedra.empty() || features().is_closed);
  }

 private:
  Lazy<Features> features_;
};

}  // namespace abut::detail
