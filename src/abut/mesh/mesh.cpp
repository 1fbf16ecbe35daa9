#include <abut/mesh/mesh.hpp>
#include <abut/mesh/rigid/as_requested.hpp>
#include <abut/mesh/rigid/posed_mesh.hpp>
#include <abut/narrow/triangle/exact.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut {

Mesh::Mesh() : Mesh({}, {}) {}

Mesh::Mesh(std::vector<Vec3<double>> vertices, std::vector<Corners> triangles,
           const MeshOptions& options)
    : data_(
          std::make_shared<detail::MeshData>(std::move(vertices), std::move(triangles), options)) {}

std::span<const Vec3<double>> Mesh::vertices() const { return data_->vertices; }

std::span<const Corners> Mesh::triangles() const { return data_->triangles; }

bool Mesh::is_closed() const { return data_->shells().closed; }

bool Mesh::is_solid() const { return data_->is_solid(); }

bool Mesh::is_one_sided() const { return data_->one_sided; }

VolumeKind Mesh::volume_kind() const { return data_->volume; }

std::size_t Mesh::memory() const { return data_->memory(); }

Aabb<double> bounds(const Mesh& mesh) { return mesh.data().bounds; }

Aabb<double> detail::mesh_bounds(MeshView view) {
  const PosedMesh placed(view, "the pose");
  if (placed.pose() == Pose<double>{}) return placed.mesh.bounds;
  auto box = Aabb<double>::empty();
  for (std::int32_t index = 0; index < std::ssize(placed.mesh.triangles); ++index) {
    box = merge(box, bounds(placed.world_triangle(index)));
  }
  return box;
}

std::vector<std::int32_t> degenerate_triangles(const Mesh& mesh) {
  std::vector<std::int32_t> found;
  for (std::int32_t index = 0; index < std::ssize(mesh.triangles()); ++index) {
    detail::poll_interrupt_at(index);
    if (detail::has_zero_area(mesh.data().triangle(index))) found.push_back(index);
  }
  return found;
}

std::optional<bool> detail::requested_solid(const Mesh& mesh) {
  return mesh.data().requested_solid();
}

}  // namespace abut
