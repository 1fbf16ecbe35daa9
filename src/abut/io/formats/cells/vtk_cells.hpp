// What VTK's legacy and XML formats share.
#pragma once

#include <abut/io/formats/cells/cells.hpp>
#include <abut/io/parse/binary.hpp>

namespace abut::detail {

inline constexpr int kVtkTriangleStrip = 6;
inline constexpr int kVtkPolygon = 7;

/// By its name in either format.
const BinaryType& vtk_number_type(std::string_view name);

/// `value`, which is called `what`, as a whole number up to `most`.
std::size_t vtk_whole(double value, std::size_t most, const char* what);

struct VtkCells {
  /// Where in `nodes` each cell ends.
  std::vector<double> ends;
  /// Indices of points.
  std::vector<double> nodes;
};

void add_vtk_points(TetModel& model, std::span<const double> coordinates);

/// The cells count their points from the vertex `base`.
void add_vtk_cells(TetModel& model, const VtkCells& cells, std::span<const double> types,
                   std::size_t base = 0);

}  // namespace abut::detail
