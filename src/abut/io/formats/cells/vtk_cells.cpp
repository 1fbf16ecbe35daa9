#include <abut/io/formats/cells/vtk_cells.hpp>

namespace abut::detail {
namespace {

/// The order of a Lagrange cell with so many nodes. A triangle of 7 and a tetrahedron of 15 are
/// quadratic, with further nodes within.
int lagrange_order(CellShape shape, std::size_t nodes) {
  if (nodes == (shape == CellShape::kTriangle ? 7 : 15) && shape != CellShape::kQuadrilateral)
    return 2;
  for (std::size_t n = 2; n <= nodes; ++n) {
    const std::size_t count = shape == CellShape::kQuadrilateral ? n * n
                              : shape == CellShape::kTriangle    ? n * (n + 1) / 2
                                                                 : n * (n + 1) * (n + 2) / 6;
    if (count == nodes) return static_cast<int>(n - 1);
    if (count > nodes) break;
  }
  throw Error("a Lagrange cell of " + std::to_string(nodes) + " nodes is not read");
}

void add_vtk_cell(TetModel& model, std::size_t type, std::span<std::int32_t> nodes) {
  const auto add_lagrange = [&](CellShape shape) {
    model.add_cell(shape, lagrange_order(shape, nodes.size()), nodes);
  };
  switch (type) {
    case 0:
    case 1:
    case 2:
    case 3:
    case 4:
    case 21:
    case 35:
    case 68:
    case 75: return;  // points and curves
    case 5: return model.add_cell(CellShape::kTriangle, 1, nodes);
    case kVtkTriangleStrip: return model.add_strip(nodes);
    case kVtkPolygon: return model.add_polygon(nodes);
    case 8:  // a pixel lists its corners by rows
      if (nodes.size() == 4) std::swap(nodes[2], nodes[3]);
      [[fallthrough]];
    case 9: return model.add_cell(CellShape::kQuadrilateral, 1, nodes);
    case 10: return model.add_cell(CellShape::kTetrahedron, 1, nodes);
    case 22:
    case 34: return model.add_cell(CellShape::kTriangle, 2, nodes);
    case 23:
    case 28: return model.add_cell(CellShape::kQuadrilateral, 2, nodes);
    case 24: return model.add_cell(CellShape::kTetrahedron, 2, nodes);
    case 69: return add_lagrange(CellShape::kTriangle);
    case 70: return add_lagrange(CellShape::kQuadrilateral);
    case 71: return add_lagrange(CellShape::kTetrahedron);
    default: refuse_cells("cells of type " + std::to_string(type));
  }
}

}  // namespace

const BinaryType& vtk_number_type(std::string_view name) {
  struct Named {
    BinaryType type;
    std::array<std::string_view, 4> names;
  };
  static constexpr Named kTypes[] = {
      {kBinaryType<float>, {"float32", "float"}},
      {kBinaryType<double>, {"float64", "double"}},
      {kBinaryType<std::int8_t>, {"int8", "char"}},
      {kBinaryType<std::uint8_t>, {"uint8", "unsigned_char"}},
      {kBinaryType<std::int16_t>, {"int16", "short"}},
      {kBinaryType<std::uint16_t>, {"uint16", "unsigned_short"}},
      {kBinaryType<std::int32_t>, {"int32", "int", "vtktypeint32", "vtkidtype"}},
      {kBinaryType<std::uint32_t>, {"uint32", "unsigned_int", "vtktypeuint32"}},
      {kBinaryType<std::int64_t>, {"int64", "vtktypeint64"}},
      {kBinaryType<std::uint64_t>, {"uint64", "vtktypeuint64"}}};
  for (const auto& [type, names] : kTypes) {
    for (const std::string_view known : names) {
      if (!known.empty() && is_keyword(name, known)) return type;
    }
  }
  throw Error("binary numbers of the type " + in_quotes(name) + " are not read");
}

std::size_t vtk_whole(double value, std::size_t most, const char* what) {
  if (!(value >= 0 && value <= static_cast<double>(most)) || value != std::floor(value))
    throw Error(std::string(what) + " is out of range");
  return static_cast<std::size_t>(value);
}

void add_vtk_points(TetModel& model, std::span<const double> coordinates) {
  for (std::size_t i = 0; i + 2 < coordinates.size(); i += 3)
    model.add_vertex({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
}

void add_vtk_cells(TetModel& model, const VtkCells& cells, std::span<const double> types,
                   std::size_t base) {
  if (types.size() != cells.ends.size()) throw Error("its cells and their types differ in number");
  std::vector<std::int32_t> nodes;
  std::size_t next = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::size_t end = vtk_whole(cells.ends[i], cells.nodes.size(), "an offset");
    if (end < next) throw Error("the offsets are not in order");
    for (nodes.clear(); next < end; ++next) {
      const auto index =
          static_cast<std::int64_t>(vtk_whole(cells.nodes[next], INT32_MAX, "a vertex index"));
      nodes.push_back(static_cast<std::int32_t>(base) +
                      checked_index(index, model.vertices.size() - base));
    }
    add_vtk_cell(model, vtk_whole(types[i], UINT8_MAX, "a cell's type"), nodes);
  }
}

}  // namespace abut::detail
