#include <abut/mesh/solid/connectivity.hpp>
#include <abut/mesh/tet_mesh.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>
#include <abut/shapes/measures.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace abut {
namespace detail {
namespace {

Tetrahedron<double> tetrahedron_of(std::span<const Vec3<double>> vertices, const TetCorners& c) {
  return {vertices[c[0]], vertices[c[1]], vertices[c[2]], vertices[c[3]]};
}

/// Anticlockwise from outside, if the signed volume is positive.
Corners face_of(const TetCorners& c, std::size_t face) {
  constexpr int kFaces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
  return {c[kFaces[face][0]], c[kFaces[face][1]], c[kFaces[face][2]]};
}

}  // namespace

std::vector<Corners> boundary_faces(std::span<const Vec3<double>> vertices,
                                    std::span<const TetCorners> tetrahedra) {
  std::vector<std::pair<Corners, std::size_t>> faces;
  faces.reserve(4 * tetrahedra.size());
  // A repeated tetrahedron would share all its faces with itself.
  const std::vector<std::size_t> first = first_of_equal(tetrahedra);
  for (std::size_t index = 0; index < tetrahedra.size(); ++index) {
    poll_interrupt_at(index);
    require_indices(tetrahedra[index], vertices.size(), "tetrahedron", index);
    for (std::size_t face = 0; face < 4 && first[index] == index; ++face)
      std::ranges::sort(
          faces.emplace_back(face_of(tetrahedra[index], face), 4 * index + face).first);
  }
  sort_polling(faces);
  std::vector<std::size_t> outer;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const bool is_shared = (i > 0 && faces[i - 1].first == faces[i].first) ||
                           (i + 1 < faces.size() && faces[i + 1].first == faces[i].first);
    if (!is_shared) outer.push_back(faces[i].second);
  }
  std::ranges::sort(outer);
  std::vector<Corners> boundary;
  for (const std::size_t place : outer) {
    Corners& face = boundary.emplace_back(face_of(tetrahedra[place / 4], place % 4));
    if (signed_volume(tetrahedron_of(vertices, tetrahedra[place / 4])) < 0)
      std::swap(face[1], face[2]);
  }
  return boundary;
}

}  // namespace detail

TetMesh::TetMesh(std::vector<Vec3<double>> vertices, std::vector<TetCorners> tetrahedra,
                 const MeshOptions& options) {
  std::vector<Corners> faces = detail::boundary_faces(vertices, tetrahedra);
  boundary_ =
      Mesh(std::move(vertices), std::move(faces),
           {options.solid.value_or(true), options.executor, options.volume, options.one_sided});
  tetrahedra_ = std::make_shared<const std::vector<TetCorners>>(std::move(tetrahedra));
}

double volume(const TetMesh& mesh) {
  double sum = 0;
  for (const TetCorners& corners : mesh.tetrahedra())
    sum += volume(detail::tetrahedron_of(mesh.vertices(), corners));
  return sum;
}

}  // namespace abut
