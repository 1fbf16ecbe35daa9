#include <abut/mesh/deformable/deformable_data.hpp>
#include <abut/mesh/deformable/deformable_view.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {
namespace {

constexpr std::size_t kVerticesPerTask = 8192;
constexpr unsigned kUpdatesPerGrouping = 64;

/// `options`, with `solid` taken from a mesh unless it is set.
DeformableOptions inheriting(DeformableOptions options, std::optional<bool> solid) {
  if (!options.solid) options.solid = solid;
  return options;
}

}  // namespace

Aabb<double> checked_extent(const DeformableTopology& topology,
                            std::span<const Vec3<double>> points, const char* name,
                            Executor* executor) {
  require_same_size(topology.vertex_count, "vertices in the body", points.size(),
                    std::string("rows in ") + name);
  std::vector<Aabb<double>> parts(chunk_count(points.size(), kVerticesPerTask));
  parallel_chunks(executor, points.size(), kVerticesPerTask,
                  [&](std::size_t begin, std::size_t end) {
                    auto box = Aabb<double>::empty();
                    for (std::size_t i = begin; i < end; ++i) {
                      if (!in_range(points[i])) refuse_coordinates(points[i], in_row(name, i));
                      box = merge(box, points[i]);
                    }
                    parts[begin / kVerticesPerTask] = box;
                  });
  auto box = points.empty() ? Aabb<double>{} : Aabb<double>::empty();
  for (const Aabb<double>& part : parts) box = merge(box, part);
  return box;
}

DeformableData::DeformableData(std::shared_ptr<const DeformableTopology> shared,
                               std::span<const Vec3<double>> points, Executor* executor)
    : topology(std::move(shared)), vertices(points.size()), tree(*topology) {
  tree.points.assign(points.size(), {});
  update(points, executor);
}

void DeformableData::update(std::span<const Vec3<double>> points, Executor* executor) {
  extent = checked_extent(*topology, points, "vertices", executor);

  center = centroid(extent);
  radius =
      norm(max(extent.max - center, center - extent.min)) + topology->max_thickness + kLeastPadding;
  std::vector<float> longest2(chunk_count(points.size(), kVerticesPerTask) + 1);
  parallel_chunks(executor, points.size(), kVerticesPerTask,
                  [&](std::size_t begin, std::size_t end) {
                    float step2 = 0;
                    for (std::size_t i = begin; i < end; ++i) {
                      const Vec3<float> point = cast<float>(points[i] - center);
                      step2 = max(step2, squared_norm(point - tree.points[i]));
                      tree.points[i] = point;
                      vertices[i] = points[i];
                    }
                    longest2[begin / kVerticesPerTask] = step2;
                  });
  travelled += sqrt(std::ranges::max(longest2));
  // The groups of features cannot mend themselves, so they are also renewed now and then.
  if (tree.refit(static_cast<float>(radius), executor) || ++updates_ % kUpdatesPerGrouping == 0)
    groups_ = std::make_shared<Lazy<FeatureGroups>>();
  if (topology->options.volume == VolumeKind::kAabb) return;
  tree.refresh_all(executor);
  const auto refit = [&]<template <class> class Volume>(Tree<Volume>& other) {
    other = merge_tree(tree.layout(), executor, [&](int leaf) {
      return volume_around<Volume>(tree.leaf(leaf).triangles, tree.leaf(leaf).thickness);
    });
  };
  topology->options.volume == VolumeKind::kSphere ? refit(sphere_tree) : refit(dop_tree);
}

Aabb<double> DeformableData::loose_bounds() const {
  if (tree.empty()) return Aabb<double>::empty();
  const Aabb<double> box = grown(get_lane<double>(tree.root().node->volumes, 0), padding());
  return {box.min + center, box.max + center};
}

const FeatureGroups& DeformableData::feature_groups(Executor* executor) const {
  return groups_->get(
      [&] { return FeatureGroups(*topology, tree.points, static_cast<float>(radius), executor); });
}

Deformable deformable_from_mesh(std::span<const Vec3<double>> vertices,
                                std::span<const Corners> triangles,
                                const DeformableOptions& options) {
  const auto joined_by = [&](std::span<const Corners> corners) {
    return Deformable({vertices.begin(), vertices.end()}, {corners.begin(), corners.end()},
                      options);
  };
  const Deformable body = joined_by(triangles);  // this checks the indices
  const bool needs_welding = options.solid != false &&
                             !body.data().topology->features().is_closed &&
                             find_shells(vertices, triangles).closed;
  return needs_welding ? joined_by(welded_triangles(vertices, triangles)) : body;
}

DeformableView view_of(const DeformableData& body) { return {*body.topology, body.vertices}; }

}  // namespace detail

Deformable::Deformable(std::vector<Vec3<double>> vertices, std::vector<Corners> triangles,
                       const DeformableOptions& options)
    : Deformable(from_elements(std::move(vertices), {.triangles = std::move(triangles)}, options)) {
}

Deformable::Deformable(const TetMesh& mesh, const DeformableOptions& options)
    : Deformable(from_elements(
          {mesh.vertices().begin(), mesh.vertices().end()},
          {.tetrahedra = {mesh.tetrahedra().begin(), mesh.tetrahedra().end()}},
          mesh.boundary().is_solid() ? options : detail::inheriting(options, false))) {}

Deformable Deformable::from_mesh(const Mesh& mesh, const DeformableOptions& options) {
  return detail::deformable_from_mesh(mesh.vertices(), mesh.triangles(),
                                      detail::inheriting(options, mesh.data().requested_solid()));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as for a Mesh, so that braces work.
Deformable Deformable::from_elements(std::vector<Vec3<double>> vertices, Elements elements,
                                     const DeformableOptions& options) {
  auto topology =
      std::make_shared<const detail::DeformableTopology>(vertices, std::move(elements), options);
  return Deformable(
      std::make_shared<detail::DeformableData>(std::move(topology), vertices, options.executor));
}

void Deformable::update(std::span<const Vec3<double>> vertices, const RefitOptions& options) {
  const std::shared_ptr<detail::DeformableData> old = data_.use_count() > 1 ? data_ : nullptr;
  if (old) {
    old->tree.refresh_all(options.executor);  // so that no other thread writes while it is copied
    data_ = std::make_shared<detail::DeformableData>(*old);
    data_->lineage = std::make_shared<char>();
  }
  data_->update(vertices, options.executor);
}

std::span<const Vec3<double>> Deformable::vertices() const { return data_->vertices; }

std::span<const Corners> Deformable::triangles() const {
  return std::span(data_->topology->elements).first(data_->topology->triangle_count);
}

const Elements& Deformable::elements() const { return data_->topology->given; }

const DeformableOptions& Deformable::options() const { return data_->topology->options; }

bool Deformable::is_solid() const { return data_->topology->is_solid(); }

}  // namespace abut
