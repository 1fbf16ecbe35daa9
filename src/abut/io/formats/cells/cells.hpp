// Files of finite elements: Gmsh, Medit and VTK.
#pragma once

#include <abut/io/formats/readers.hpp>
#include <abut/mesh/tet_mesh.hpp>

#include <map>
#include <set>

namespace abut::detail {

enum class CellShape : std::uint8_t { kTriangle, kQuadrilateral, kTetrahedron };

/// Its triangles are the file's own faces.
class TetModel : public Geometry {
 public:
  using Edge = std::pair<std::int32_t, std::int32_t>;
  /// The names of all the groups that a cell is in.
  using Label = std::set<std::string>;

  std::vector<TetCorners> tetrahedra;
  /// For each edge of a cell of higher order, lower vertex first: the node nearest to its middle.
  std::vector<std::pair<Edge, std::int32_t>> edge_nodes;

  /// The first is that of cells in no group.
  std::vector<Label> labels = {{}};
  /// For each cell, an index into `labels`. They are empty if the format has no groups.
  std::vector<std::int32_t> triangle_labels;
  std::vector<std::int32_t> tetrahedron_labels;

  /// `nodes` has the corners, then `order - 1` nodes for each edge, in VTK's order of edges.
  void add_cell(CellShape shape, int order, std::span<const std::int32_t> nodes);

  /// How far a node lies from the line of an edge.
  double bulge(const Edge& edge, std::int32_t node) const;

  /// The index of `label`, which is added if it is new.
  std::int32_t index_of(const Label& label);
  /// Gives a label to the cells that have none yet.
  void label_new_cells(std::int32_t label);

  /// Keeps the first of each set of equal tetrahedra, in the groups of them all.
  void drop_repeats();

 private:
  std::map<Label, std::int32_t> label_indices_ = {{{}, 0}};
};

/// `what` names the kind of cell as its format does.
[[noreturn]] void refuse_cells(const std::string& what);

TetModel read_gmsh(std::string bytes);
TetModel read_medit(std::string bytes);
TetModel read_vtk(std::string bytes);
TetModel read_vtu(std::string bytes);

/// Nothing if the extension is not that of such a file.
std::optional<TetModel> read_tet_model(const std::filesystem::path& path);

/// The boundary of the tetrahedra, and as a further part the faces that belong to none of them.
/// With `groups`, cells with different labels make different parts.
Model surface_of(TetModel cells, bool groups, Polygons polygons = Polygons::kMended);

}  // namespace abut::detail
