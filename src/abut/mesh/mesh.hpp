#pragma once

#include <abut/runtime/executor.hpp>
#include <abut/shapes/volumes.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace abut {

namespace detail {
class MeshData;
}

/// Options for the constructors of `Mesh` and `TetMesh`, and for the functions that read them from
/// files.
struct MeshOptions {
  /// Whether the mesh has an inside. By default it does if it is closed. With `true`, one with
  /// holes has an inside too: where its winding number is at least a half.
  std::optional<bool> solid = {};
  /// The executor that builds the tree. Null means all cores.
  Executor* executor = nullptr;
  /// The bounding volumes of the mesh's tree. They change no answer.
  VolumeKind volume = VolumeKind::kBox;
  /// Whether the contacts of a surface only ever push towards its front, from which its triangles
  /// are anticlockwise. A solid ignores it.
  bool one_sided = false;
};

/// A rigid triangle mesh and its tree. It never changes, and copies share their data.
///
/// Any triangles will do: repeated, of zero area, crossing or unconnected. Vertices with equal
/// coordinates count as one.
class Mesh {
 public:
  /// A mesh with no triangles.
  Mesh();

  /// Builds the mesh and its tree. Throws `Error` for a coordinate that is not finite or an index
  /// out of range.
  Mesh(std::vector<Vec3<double>> vertices, std::vector<Corners> triangles,
       const MeshOptions& options = {});

  /// A copy shares the data. A move copies too, so that no mesh is ever left without data.
  Mesh(const Mesh&) = default;
  Mesh& operator=(const Mesh&) = default;
  ~Mesh() = default;

  /// The vertices as they were given, in the mesh's own frame.
  std::span<const Vec3<double>> vertices() const;
  /// The triangles as they were given. Results name one by its index here.
  std::span<const Corners> triangles() const;

  /// Whether every edge is used an even number of times, leaving out triangles that repeat a
  /// vertex.
  bool is_closed() const;
  /// Whether the mesh has an inside, so that a shape wholly within it intersects it.
  bool is_solid() const;
  /// Whether the mesh was made with `MeshOptions::one_sided`.
  bool is_one_sided() const;
  /// The kind of bounding volume in the mesh's tree.
  VolumeKind volume_kind() const;

  /// The memory that the mesh holds, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::MeshData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::MeshData> data_;
};

/// The axis-aligned box around a mesh's triangles, or `Aabb::empty()` if it has none.
Aabb<double> bounds(const Mesh& mesh);

/// The sorted indices of the triangles whose corners are exactly collinear.
std::vector<std::int32_t> degenerate_triangles(const Mesh& mesh);

}  // namespace abut
