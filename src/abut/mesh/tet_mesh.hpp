#pragma once

#include <abut/mesh/mesh.hpp>

namespace abut {

/// A tetrahedron, as four indices into a list of vertices, in any order.
using TetCorners = std::array<std::int32_t, 4>;

/// A rigid solid made of tetrahedra. Queries run on its boundary, and name triangles of that. It
/// never changes, and copies share their data.
class TetMesh {
 public:
  /// Finds the boundary and builds its tree. Throws `Error` for a coordinate that is not finite or
  /// an index out of range.
  TetMesh(std::vector<Vec3<double>> vertices, std::vector<TetCorners> tetrahedra,
          const MeshOptions& options = {});

  /// A copy shares the data. A move copies too, so that no mesh is ever left without data.
  TetMesh(const TetMesh&) = default;
  TetMesh& operator=(const TetMesh&) = default;
  ~TetMesh() = default;

  std::span<const Vec3<double>> vertices() const { return boundary_.vertices(); }
  std::span<const TetCorners> tetrahedra() const { return *tetrahedra_; }

  /// The surface, as a mesh on the same vertices: the faces that belong to one tetrahedron only,
  /// anticlockwise from outside.
  const Mesh& boundary() const { return boundary_; }

 private:
  Mesh boundary_;
  std::shared_ptr<const std::vector<TetCorners>> tetrahedra_;
};

/// The sum of the volumes of the tetrahedra.
double volume(const TetMesh& mesh);

namespace detail {

/// Checks the indices too.
std::vector<Corners> boundary_faces(std::span<const Vec3<double>> vertices,
                                    std::span<const TetCorners> tetrahedra);

}  // namespace detail
}  // namespace abut
