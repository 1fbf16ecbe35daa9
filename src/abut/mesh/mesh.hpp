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

struct MeshOptions {
  /// Whether the mesh has an inside. By default it does if it is closed. With `true`, one with
  /// holes has an inside too: where its winding number is at least a half.
  std::optional<bool> solid = {};
  Executor* executor = nullptr;
  /// The volumes of its tree. They change no answer.
  VolumeKind volume = VolumeKind::kBox;
  /// For a surface: its contacts only ever push towards the front, from which its triangles are
  /// anticlockwise. A solid ignores it.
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

  /// Throws `Error` for a coordinate that is not finite or an index out of range.
  Mesh(std::vector<Vec3<double>> vertices, std::vector<Corners> triangles,
       const MeshOptions& options = {});

  // Moving copies, so that no mesh is ever left without data.
  Mesh(const Mesh&) = default;
  Mesh& operator=(const Mesh&) = default;
  ~Mesh() = default;

  std::span<const Vec3<double>> vertices() const;
  std::span<const Corners> triangles() const;

  /// Whether every edge is used an even number of times, leaving out triangles that repeat a
  /// vertex.
  bool is_closed() const;
  bool is_solid() const;
  /// As it was given.
  bool is_one_sided() const;
  VolumeKind volume_kind() const;

  /// The memory that the mesh holds, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::MeshData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::MeshData> data_;
};

/// The box around the triangles, or `Aabb::empty()`.
Aabb<double> bounds(const Mesh& mesh);

/// The triangles whose corners are exactly collinear, in order.
std::vector<std::int32_t> degenerate_triangles(const Mesh& mesh);

}  // namespace abut
