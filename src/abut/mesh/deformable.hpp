#pragma once

#include <abut/mesh/front.hpp>
#include <abut/mesh/tet_mesh.hpp>
#include <abut/shapes/results.hpp>

namespace abut {

namespace detail {
class DeformableData;
}

/// How vertices are joined. A vertex that is in none of these collides with nothing.
struct Elements {
  std::vector<Corners> triangles = {};
  /// Their boundary follows `triangles` among the body's triangles.
  std::vector<TetCorners> tetrahedra = {};
  std::vector<std::array<std::int32_t, 2>> edges = {};
  std::vector<std::int32_t> particles = {};
};

enum class Refit : std::uint8_t {
  kEager,  ///< `update` refits the whole tree
  kLazy,   ///< it refits the upper levels, and each subtree waits for a query to reach it
};

struct DeformableOptions {
  /// The radius of the body around its elements.
  double thickness = 0;
  /// If it is not empty, a further radius for each vertex. An element takes the largest of its own.
  std::vector<double> vertex_thickness = {};
  /// Whether it has an inside. By default it does if its triangles are closed, or come from
  /// tetrahedra.
  std::optional<bool> solid = {};
  Refit refit = Refit::kLazy;
  Executor* executor = nullptr;
  /// The volumes of its tree: any but `kBox`. Others than `kAabb` are always refitted eagerly.
  VolumeKind volume = VolumeKind::kAabb;
  /// If it is not empty, where each vertex is at rest. The pairs of the body's own features that
  /// are then within their thickness are not among its proximities and impacts. Only with
  /// `skip_separating`, and in `backtrack`, do they have an impact, just before they would cross.
  std::vector<Vec3<double>> rest_vertices = {};
};

/// For `Deformable::update`.
struct RefitOptions {
  Executor* executor = nullptr;
};

/// A body whose vertices move while their connections stay. Neighbours are judged by index.
///
/// A body is a value: copies share their data until one is updated. In results, its elements are
/// numbered as triangles, with loose edges and then particles following the real ones.
class Deformable {
 public:
  /// These throw `Error` for a coordinate or thickness that is not valid, or an index out of range.
  Deformable(std::vector<Vec3<double>> vertices, std::vector<Corners> triangles,
             const DeformableOptions& options = {});
  explicit Deformable(const TetMesh& mesh, const DeformableOptions& options = {});
  /// A body shaped as `mesh`, and a solid if that is one, unless `options` says otherwise. If the
  /// mesh is closed only because some vertices have equal coordinates, its triangles take the first
  /// of each.
  static Deformable from_mesh(const Mesh& mesh, const DeformableOptions& options = {});
  static Deformable from_elements(std::vector<Vec3<double>> vertices, Elements elements,
                                  const DeformableOptions& options = {});

  // Moving copies, so that no body is ever left without data.
  Deformable(const Deformable&) = default;
  Deformable& operator=(const Deformable&) = default;
  ~Deformable() = default;

  /// Moves every vertex, and rebuilds the parts of the tree that have degraded. If the vertices are
  /// refused, nothing changes.
  void update(std::span<const Vec3<double>> vertices, const RefitOptions& options = {});

  /// Valid until the next `update`.
  std::span<const Vec3<double>> vertices() const;
  /// Those that were given, then the boundary of the tetrahedra.
  std::span<const Corners> triangles() const;
  const Elements& elements() const;
  /// As they were given, but with no executor.
  const DeformableOptions& options() const;
  bool is_solid() const;

  /// For the library's own use.
  const detail::DeformableData& data() const { return *data_; }

 private:
  explicit Deformable(std::shared_ptr<detail::DeformableData> data) : data_(std::move(data)) {}

  std::shared_ptr<detail::DeformableData> data_;
};

namespace detail {

/// `Deformable::from_mesh`, for a mesh that is given as arrays.
Deformable deformable_from_mesh(std::span<const Vec3<double>> vertices,
                                std::span<const Corners> triangles,
                                const DeformableOptions& options);

std::vector<IndexPair> deformable_self_pairs(const DeformableData& body, bool skip_neighbors,
                                             Front* front, Executor* executor);

}  // namespace detail
}  // namespace abut
