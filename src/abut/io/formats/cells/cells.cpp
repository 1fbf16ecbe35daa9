#include <abut/io/formats/cells/cells.hpp>
#include <abut/mesh/solid/connectivity.hpp>
#include <abut/runtime/interrupt.hpp>

#include <algorithm>

namespace abut::detail {

void TetModel::add_cell(CellShape shape, int order, std::span<const std::int32_t> nodes) {
  using Ends = std::array<int, 2>;
  static constexpr Ends kSimplexEdges[] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
  static constexpr Ends kQuadrilateralEdges[] = {{0, 1}, {1, 2}, {2, 3}, {3, 0}};
  const std::size_t corners = shape == CellShape::kTriangle ? 3 : 4;
  const std::span<const Ends> edges =
      shape == CellShape::kQuadrilateral
          ? std::span<const Ends>(kQuadrilateralEdges)
          : std::span<const Ends>(kSimplexEdges).first(shape == CellShape::kTriangle ? 3 : 6);
  const std::size_t per_edge = order - 1;
  if (nodes.size() < corners + per_edge * edges.size())
    throw Error("a cell has only " + std::to_string(nodes.size()) + " nodes");
  if (shape == CellShape::kTetrahedron) {
    require_element_count(tetrahedra.size() + 1);
    poll_interrupt_at(tetrahedra.size());
    tetrahedra.push_back({nodes[0], nodes[1], nodes[2], nodes[3]});
  } else {
    add_polygon(nodes.first(corners));
  }
  if (per_edge == 0) return;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    edge_nodes.emplace_back(std::minmax(nodes[edges[k][0]], nodes[edges[k][1]]),
                            nodes[corners + k * per_edge + per_edge / 2]);
  }
  if (shape != CellShape::kTetrahedron) return;
  // Gmsh has the last two edges the other way round, and has them so in some of its exports too.
  std::int32_t& fifth = edge_nodes.end()[-2].second;
  std::int32_t& sixth = edge_nodes.back().second;
  const Edge& fifth_edge = edge_nodes.end()[-2].first;
  const Edge& sixth_edge = edge_nodes.back().first;
  if (bulge(fifth_edge, sixth) + bulge(sixth_edge, fifth) <
      bulge(fifth_edge, fifth) + bulge(sixth_edge, sixth))
    std::swap(fifth, sixth);
}

double TetModel::bulge(const Edge& edge, std::int32_t node) const {
  const Vec3<double> along = normalized(vertices[edge.second] - vertices[edge.first]);
  return norm(cross(vertices[node] - vertices[edge.first], along));
}

std::int32_t TetModel::index_of(const Label& label) {
  const auto [entry, is_new] = label_indices_.try_emplace(label, labels.size());
  if (is_new) labels.push_back(label);
  return entry->second;
}

void TetModel::label_new_cells(std::int32_t label) {
  triangle_labels.resize(triangles.size(), label);
  tetrahedron_labels.resize(tetrahedra.size(), label);
}

void TetModel::drop_repeats() {
  label_new_cells(0);
  const std::vector<std::size_t> first = first_of_equal(std::span<const TetCorners>(tetrahedra));
  for (std::size_t i = 0; i < first.size(); ++i) {
    std::int32_t& kept = tetrahedron_labels[first[i]];
    if (kept == tetrahedron_labels[i]) continue;
    Label both = labels[kept];
    both.insert(labels[tetrahedron_labels[i]].begin(), labels[tetrahedron_labels[i]].end());
    kept = index_of(both);
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] != i) continue;
    tetrahedra[count] = tetrahedra[i];
    tetrahedron_labels[count++] = tetrahedron_labels[i];
  }
  tetrahedra.resize(count);
  tetrahedron_labels.resize(count);
}

void refuse_cells(const std::string& what) {
  throw Error("it has " + what +
              ", which are not read: export it as tetrahedra of order 1 or 2, with no hexahedra, "
              "prisms or pyramids");
}

std::optional<TetModel> read_tet_model(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".msh") return read_gmsh(read_file(path));
  if (extension == ".mesh") return read_medit(read_file(path));
  if (extension == ".vtk") return read_vtk(read_file(path));
  if (extension == ".vtu") return read_vtu(read_file(path));
  return {};
}

}  // namespace abut::detail
