// Takes a mesh apart into the pieces that hang together.
#include <abut/io/formats/readers.hpp>
#include <abut/io/load.hpp>
#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/mesh/solid/shells.hpp>
#include <abut/runtime/interrupt.hpp>

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace abut {
namespace detail {
namespace {

/// Triangles join by their vertices, but never across a place in the file's order at which all
/// before is closed. That keeps apart the parts that an exporter wrote in turn, even if they touch.
DisjointSets find_pieces(const Mesh& mesh, std::span<const std::int32_t> welded) {
  DisjointSets pieces(mesh.triangles().size());
  std::vector<std::int32_t> last_user(welded.size(), kNoIndex);
  std::unordered_set<std::uint64_t> open_edges;
  std::int32_t run_start = 0;
  for (std::int32_t index = 0; index < std::ssize(mesh.triangles()); ++index) {
    poll_interrupt_at(index);
    Corners c = mesh.triangles()[index];
    for (std::int32_t& corner : c) corner = welded[corner];
    const bool is_collapsed = c[0] == c[1] || c[1] == c[2] || c[2] == c[0];
    if (open_edges.empty() && !is_collapsed) run_start = index;
    for (int k = 0; k < 3; ++k) {
      const std::int32_t user = std::exchange(last_user[c[k]], index);
      if (user >= run_start) pieces.join(user, index);
      const auto [low, high] = std::minmax(c[k], c[next_corner(k)]);
      const std::uint64_t edge =
          static_cast<std::uint64_t>(low) << 32 | static_cast<std::uint32_t>(high);
      if (!is_collapsed && open_edges.erase(edge) == 0) open_edges.insert(edge);
    }
  }
  return pieces;
}

std::vector<Mesh> split_mesh(const Mesh& mesh, MeshOptions options) {
  options.one_sided = options.one_sided || mesh.is_one_sided();
  const std::vector<std::int32_t> welded = weld(mesh.vertices());
  DisjointSets pieces = find_pieces(mesh, welded);
  std::map<std::int32_t, std::vector<Corners>> groups;
  for (std::int32_t index = 0; index < std::ssize(mesh.triangles()); ++index)
    groups[pieces.find(index)].push_back(mesh.triangles()[index]);
  if (groups.size() <= 1) return {mesh};
  std::vector<Mesh> meshes;
  for (auto& [first, triangles] : groups) {
    poll_interrupt();
    std::vector<Vec3<double>> vertices;
    std::unordered_map<std::int32_t, std::int32_t> renumbered;
    for (Corners& corners : triangles) {
      poll_interrupt_at(vertices.size());
      for (std::int32_t& corner : corners) {
        const auto [entry, is_new] = renumbered.try_emplace(welded[corner], vertices.size());
        if (is_new) vertices.push_back(mesh.vertices()[corner]);
        corner = entry->second;
      }
    }
    meshes.emplace_back(std::move(vertices), std::move(triangles), options);
  }
  return meshes;
}

}  // namespace
}  // namespace detail

std::vector<Part> split_parts(std::span<const Part> parts, const MeshOptions& options) {
  std::map<const detail::MeshData*, std::vector<Mesh>> known;
  std::vector<Part> pieces;
  for (const Part& part : parts) {
    const Mesh* const mesh = part.shape.get_if<Mesh>();
    if (mesh == nullptr) {
      pieces.push_back(part);
      continue;
    }
    const auto [entry, is_new] = known.try_emplace(&mesh->data());
    if (is_new) entry->second = detail::split_mesh(*mesh, options);
    for (const Mesh& piece : entry->second)
      pieces.emplace_back(part).shape = at(piece, part.shape.pose());
    detail::require_part_count(pieces.size());
  }
  detail::make_names_unique(pieces);
  return pieces;
}

}  // namespace abut
