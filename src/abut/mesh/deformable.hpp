#pragma once

#include <abut/mesh/front.hpp>
#include <abut/mesh/tet_mesh.hpp>
#include <abut/shapes/results.hpp>

namespace abut {

namespace detail {
class DeformableData;
}

/// The connectivity of a `Deformable`, as indices of its vertices. A vertex that is in no element
/// collides with nothing.
struct Elements {
  std::vector<Corners> triangles = {};
  /// Solid tetrahedra. Their boundary faces follow `triangles` in the body's numbering.
  std::vector<TetCorners> tetrahedra = {};
  /// Loose edges, such as the segments of a rope.
  std::vector<std::array<std::int32_t, 2>> edges = {};
  /// Vertices that collide on their own.
  std::vector<std::int32_t> particles = {};
};

/// When the tree of a `Deformable` is refitted after its vertices have moved. It changes no answer.
enum class Refit : std::uint8_t {
  kEager,  ///< `update` refits the whole tree
  kLazy,   ///< `update` refits the upper levels, and each subtree waits for a query to reach it
};

/// Options for making a `Deformable`.
struct DeformableOptions {
  /// The radius of the body around its elements.
  double thickness = 0;
  /// A radius for each vertex, which is added to `thickness`, or none. An element takes the largest
  /// of its vertices'.
  std::vector<double> vertex_thickness = {};
  /// Whether the body has an inside. By default it does if its triangles are closed, or come from
  /// tetrahedra.
  std::optional<bool> solid = {};
  /// When the tree is refitted after an `update`.
  Refit refit = Refit::kLazy;
  /// The executor that builds the tree. Null means all cores.
  Executor* executor = nullptr;
  /// The bounding volumes of the tree: any but `kBox`. Others than `kAabb` are always refitted
  /// eagerly.
  VolumeKind volume = VolumeKind::kAabb;
  /// The place of each vertex at rest, or none. It keeps a thick cloth from being in contact with
  /// itself while it lies flat.
  ///
  /// The pairs of the body's own features that are within their thickness at rest are not among its
  /// proximities and impacts. Only with `skip_separating`, and in `backtrack`, do they have an
  /// impact, just before they would cross.
  std::vector<Vec3<double>> rest_vertices = {};
};

/// Options for `Deformable::update`.
struct RefitOptions {
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// A cloth, rope or soft body: its vertices move while their connections stay. Elements are
/// neighbours if they share a vertex index, not if they only share coordinates.
///
/// A body is a value: copies share their data until one is updated. In results, its elements are
/// numbered as triangles, with loose edges and then particles following the real ones.
class Deformable {
 public:
  /// A body of triangles. Throws `Error` for a coordinate or thickness that is not valid, or an
  /// index out of range.
  Deformable(std::vector<Vec3<double>> vertices, std::vector<Corners> triangles,
             const DeformableOptions& options = {});
  /// A body with the vertices and tetrahedra of `mesh`.
  explicit Deformable(const TetMesh& mesh, const DeformableOptions& options = {});
  /// A body shaped as `mesh`, and a solid if that is one, unless `options` says otherwise. If the
  /// mesh is closed only because some vertices have equal coordinates, the body's triangles use the
  /// first vertex at each place.
  static Deformable from_mesh(const Mesh& mesh, const DeformableOptions& options = {});
  /// A body of any mix of triangles, tetrahedra, loose edges and particles. Throws `Error` for a
  /// coordinate or thickness that is not valid, or an index out of range.
  static Deformable from_elements(std::vector<Vec3<double>> vertices, Elements elements,
                                  const DeformableOptions& options = {});

  /// A copy shares the data. A move copies too, so that no body is ever left without data.
  Deformable(const Deformable&) = default;
  Deformable& operator=(const Deformable&) = default;
  ~Deformable() = default;

  /// Moves every vertex, refits the tree, and rebuilds the parts of it that have degraded. If the
  /// vertices are refused with an `Error`, nothing changes.
  void update(std::span<const Vec3<double>> vertices, const RefitOptions& options = {});

  /// The present place of each vertex. The span is valid until the next `update`.
  std::span<const Vec3<double>> vertices() const;
  /// The triangles that were given, and then the boundary faces of the tetrahedra.
  std::span<const Corners> triangles() const;
  /// The triangles, tetrahedra, edges and particles that the body was made from.
  const Elements& elements() const;
  /// The options that the body was made with, but with no executor.
  const DeformableOptions& options() const;
  /// Whether the body has an inside, so that a shape wholly within it intersects it.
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
