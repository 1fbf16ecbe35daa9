#include <abut/mesh/deformable/deformable_topology.hpp>
#include <abut/mesh/search/fans.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

Features find_features(const DeformableTopology& topology) {
  Features features;
  features.is_loose.resize(topology.vertex_count);
  for (const Corners& corners : topology.elements) {
    for (const std::int32_t corner : corners) features.is_loose[corner] = true;
  }
  for_each_edge(topology.elements, topology.vertex_count,
                [&](std::int32_t lower, std::span<const EdgeUse> uses) {
                  const std::int32_t upper = uses[0].upper;
                  const std::int32_t surplus = surplus_of(uses);
                  features.edges.push_back({lower, upper, upper});
                  features.is_loose[lower] = features.is_loose[upper] = false;
                  features.is_closed = features.is_closed && surplus % 2 == 0;
                  features.is_consistent = features.is_consistent && surplus == 0;
                });
  features.seeds = find_seeds(topology.elements, topology.vertex_count);
  return features;
}

Faces find_faces(const DeformableTopology& topology) {
  Faces faces = {topology.elements, {}};
  sort_polling(faces.corners);
  faces.corners.erase(std::unique(faces.corners.begin(), faces.corners.end()), faces.corners.end());
  faces.any_repeats_a_corner = std::ranges::any_of(faces.corners, repeats_a_corner);

  const std::vector<Corners>& edges = topology.features().edges;
  std::vector<std::int32_t> starts(topology.vertex_count + 1);
  for (const Corners& edge : edges) ++starts[edge[0] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const auto edge_between = [&](std::int32_t a, std::int32_t b) {
    if (a == b) return kNoIndex;
    const auto [lower, upper] = std::minmax(a, b);
    const auto edge = std::lower_bound(edges.begin() + starts[lower],
                                       edges.begin() + starts[lower + 1], Corners{lower, upper});
    return static_cast<std::int32_t>(edge - edges.begin());
  };
  faces.edges.reserve(faces.corners.size());
  for (const auto& [a, b, c] : faces.corners) {
    poll_interrupt_at(faces.edges.size());
    faces.edges.push_back({edge_between(a, b), edge_between(b, c), edge_between(c, a)});
  }
  return faces;
}

}  // namespace

DeformableTopology::DeformableTopology(std::span<const Vec3<double>> vertices,
                                       Elements given_elements,
                                       const DeformableOptions& given_options)
    : given(std::move(given_elements)),
      options(given_options),
      vertex_count(vertices.size()),
      elements(given.triangles) {
  options.executor = nullptr;
  if (options.volume == VolumeKind::kBox)
    throw Error("oriented boxes are slow to refit: a deformable takes aabb, sphere or kdop");
  require_length(options.thickness, "thickness");
  const std::vector<double>& own = options.vertex_thickness;
  if (!own.empty()) require_same_size(vertex_count, "vertices", own.size(), "thicknesses");
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!(own[i] >= 0 && in_range(own[i]))) refuse_length(own[i], in_row("thickness", i));
  }
  max_thickness = options.thickness + (own.empty() ? 0 : std::ranges::max(own));
  if (!options.rest_vertices.empty())
    rest_extent =
        checked_extent(*this, options.rest_vertices, "rest_vertices", given_options.executor);

  for (std::size_t i = 0; i < elements.size(); ++i)
    require_indices(elements[i], vertex_count, "triangle", i);
  std::ranges::copy(boundary_faces(vertices, given.tetrahedra), std::back_inserter(elements));
  if (std::max(elements.size() + given.edges.size() + given.particles.size(), vertex_count) >
      limits::kTriangles) {
    throw Error("the body has more elements or vertices than the limit of " +
                std::to_string(limits::kTriangles));
  }
  triangle_count = static_cast<std::int32_t>(elements.size());
  has_large_fans = has_fans(elements, vertex_count);
  for (std::size_t i = 0; i < given.edges.size(); ++i) {
    require_indices(given.edges[i], vertex_count, "edge", i);
    elements.push_back({given.edges[i][0], given.edges[i][1], given.edges[i][1]});
  }
  for (std::size_t i = 0; i < given.particles.size(); ++i) {
    const Corners& corners =
        elements.emplace_back(Corners{given.particles[i], given.particles[i], given.particles[i]});
    require_indices(corners, vertex_count, "particle", i);
  }
}

const Features& DeformableTopology::features() const {
  return features_.get([&] { return find_features(*this); });
}

const Faces& DeformableTopology::faces() const {
  return faces_.get([&] { return find_faces(*this); });
}

}  // namespace abut::detail
