// The classes of terrain and sensor data.
#include "module.hpp"
#include "runtime/threads.hpp"
#include "shapes/shapes.hpp"

namespace abut::python {
namespace {

using PyField = PyTyped<HeightField>;
using PyCloud = PyTyped<PointCloud>;
using PyVoxels = PyTyped<Voxels>;

/// Refuses an array of too many items before it is converted.
nb::handle within_limit(nb::handle value, std::size_t numbers_in_an_item, const char* what) {
  if (is_array(value))
    detail::require_count(nb::cast<std::size_t>(value.attr("size")) / numbers_in_an_item,
                          limits::kSamples, what);
  return value;
}

/// A 2D array, and where it goes in a field.
template <class T>
struct GridValues {
  Items<T> items;
  GridRectangle part;

  GridValues(nb::handle value, const char* name, std::int64_t row = 0, std::int64_t column = 0)
      : items(within_limit(value, 1, name), name) {
    if (items.dims.size() != 2)
      throw Error(std::string(name) + " must have the shape (rows, columns), not " +
                  to_text(items.dims));
    if (row < 0 || column < 0) throw Error("the row and the column must not be negative");
    part = {static_cast<std::size_t>(row), static_cast<std::size_t>(column),
            static_cast<std::size_t>(items.dims[0]), static_cast<std::size_t>(items.dims[1])};
  }
};

std::span<const std::uint8_t> as_bytes(const GridValues<bool>& flags) {
  return {reinterpret_cast<const std::uint8_t*>(flags.items.array.data), flags.items.all().size()};
}

HeightField make_field(nb::handle heights, nb::handle spacing, nb::handle holes, Threads threads) {
  const GridValues<double> samples(heights, "heights");
  const Items<double> steps(spacing, "spacing");
  if (!steps.dims.empty() && steps.dims != Dims{2})
    throw Error("spacing must be one number or two, not of the shape " + to_text(steps.dims));
  HeightFieldOptions options = {{steps.all().front(), steps.all().back()}};
  std::optional<GridValues<bool>> cells;
  if (!holes.is_none()) {
    options.holes = as_bytes(cells.emplace(holes, "holes"));
    const Dims wanted = {samples.items.dims[0] - 1, samples.items.dims[1] - 1};
    if (cells->items.dims != wanted) {
      throw Error("holes must have an entry for each cell, so the shape " + to_text(wanted) +
                  ", not " + to_text(cells->items.dims));
    }
  }
  return without_gil(threads, [&](Executor* executor) {
    options.executor = executor;
    return HeightField(samples.items.all(), samples.part.rows, samples.part.columns, options);
  });
}

/// A new read-only array of `at(row, column)`.
template <class At>
nb::object grid_array(std::size_t rows, std::size_t columns, const At& at) {
  using T = decltype(at(0, 0));
  const Array array =
      new_array_of<T>({static_cast<Py_ssize_t>(rows), static_cast<Py_ssize_t>(columns)});
  T* out = reinterpret_cast<T*>(array.data);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) *out++ = at(row, column);
  }
  freeze(array.object);
  return array.object;
}

nb::object heights_of(const PyField& self) {
  const HeightField& field = self.value();
  return grid_array(field.rows(), field.columns(),
                    [&](std::size_t row, std::size_t column) { return field.height(row, column); });
}

nb::object holes_of(const PyField& self) {
  const HeightField& field = self.value();
  if (!field.has_holes()) return nb::none();
  return grid_array(
      field.rows() - 1, field.columns() - 1,
      [&](std::size_t row, std::size_t column) { return field.is_hole(row, column); });
}

void bind_height_field(nb::module_& module) {
  nb::class_<PyField, PyShape> type(module, "HeightField", R"(Terrain, solid all the way down.

`heights[j, i]` is at x = i * dx and y = j * dy, where `spacing` is (dx, dy) or one number. `holes`
is true for each cell that is left out, and has one row and one column fewer. Results name a cell as
`child`, counted row by row.

>>> ramp = abut.HeightField([[0, 1, 2], [0, 1, 2]], spacing=(2, 5))
>>> abut.raycast(ramp, abut.Ray((3, 1, 10), (0, 0, -1))).t
8.5
)");
  type.def(
          "__init__",
          [](PyField* self, nb::handle heights, nb::handle spacing, nb::handle holes,
             Threads threads) { new (self) PyField(make_field(heights, spacing, holes, threads)); },
          "heights"_a, "spacing"_a = nb::make_tuple(1.0, 1.0), "holes"_a = nb::none(),
          nb::kw_only(), "threads"_a = nb::none())
      .def(
          "with_heights",
          [](const PyField& self, nb::handle heights, std::int64_t row, std::int64_t column) {
            const GridValues<double> samples(heights, "heights", row, column);
            return PyField(without_gil(1, [&](Executor*) {
              return self.value().with_heights(samples.part, samples.items.all());
            }));
          },
          "heights"_a, "row"_a = 0, "column"_a = 0,
          R"(A field in which a 2D array of `heights` replaces those from `row` and `column` on.

It shares the rest of its memory with this one.
)")
      .def(
          "with_holes",
          [](const PyField& self, nb::handle holes, std::int64_t row, std::int64_t column) {
            const GridValues<bool> cells(holes, "holes", row, column);
            return PyField(without_gil(1, [&](Executor*) {
              return self.value().with_holes(cells.part, as_bytes(cells));
            }));
          },
          "holes"_a, "row"_a = 0, "column"_a = 0,
          R"(A field in which a 2D array of `holes` replaces those from `row` and `column` on.

It shares the rest of its memory with this one.
)")
      .def_prop_ro("heights", heights_of, "A read-only (rows, columns) copy of the heights.")
      .def_prop_ro("holes", holes_of,
                   "A read-only copy of the cells' hole flags, or None if there are no holes.")
      .def_prop_ro(
          "spacing",
          [](const PyField& self) {
            const auto [dx, dy] = self.value().spacing();
            return nb::make_tuple(dx, dy);
          },
          "The distances (dx, dy) from one column to the next, and from one row to the next.")
      .def_prop_ro(
          "memory", [](const PyField& self) { return self.value().memory(); },
          "The memory that the field holds or shares, in bytes.");
  describe(type, {"heights", "spacing", "holes"});
}

/// Points under any number of axes, as in an image.
Items<Vec> read_sensed(nb::handle points) { return {within_limit(points, 3, "points"), "points"}; }

void bind_point_cloud(nb::module_& module) {
  nb::class_<PyCloud, PyShape> type(module, "PointCloud", R"(A ball of `radius` around each point.

The points are (n, 3), or (rows, columns, 3) as in an image. Those that are NaN or infinite are an
error, unless `drop_nan` is set. Results name a point as `child`, by its place in the flattened
array, in which the dropped points still count.

>>> scan = abut.PointCloud([[np.nan] * 3, [0, 0, 0], [4, 0, 0]], radius=0.5, drop_nan=True)
>>> abut.closest_point(scan, (6, 0, 0)).child
2
)");
  type.def(
          "__init__",
          [](PyCloud* self, nb::handle points, double radius, bool drop_nan, Threads threads) {
            std::vector<Vec> copy = read_sensed(points).copy();
            new (self) PyCloud(without_gil(threads, [&](Executor* executor) {
              return PointCloud(std::move(copy), radius, {drop_nan, executor});
            }));
          },
          "points"_a, "radius"_a = 0.0, nb::kw_only(), "drop_nan"_a = false,
          "threads"_a = nb::none())
      .def_prop_ro(
          "points", rows(&PointCloud::points),
          "The (n, 3) points as they were given, including those that `drop_nan` left out.")
      .def_prop_ro(
          "radius", [](const PyCloud& self) { return self.value().radius(); },
          "The radius of the ball around each point.")
      .def_prop_ro(
          "dropped", [](const PyCloud& self) { return self.value().dropped(); },
          "The number of points that `drop_nan` left out.")
      .def_prop_ro("_drop_nan", [](const PyCloud& self) { return self.value().dropped() > 0; })
      .def_prop_ro(
          "memory", [](const PyCloud& self) { return self.value().memory(); },
          "The memory that the cloud holds, in bytes.");
  describe(type, {"points", "radius", "_drop_nan"});
}

void bind_voxels(nb::module_& module) {
  nb::class_<PyVoxels, PyShape> type(module, "Voxels",
                                     R"(One solid of the cubes of a grid that hold some point.

A point is in the cell `floor(point / size)`. The points and `drop_nan` are as for a PointCloud.
Results name a cell as `child`, by its row in `cells`.

>>> abut.Voxels([[0.7, 0, 0], [0.1, 0, -0.2], [0.6, 0.1, 0]], size=0.5).cells
array([[ 0,  0, -1],
       [ 1,  0,  0]])
)");
  const auto each_cell = [](const auto& coordinate) {
    return [coordinate](const PyVoxels& self) {
      const Voxels& voxels = self.value();
      return grid_array(voxels.cell_count(), 3, [&](std::size_t cell, std::size_t axis) {
        return coordinate(voxels.cell(cell)[axis], voxels.size());
      });
    };
  };
  type.def(
          "__init__",
          [](PyVoxels* self, nb::handle points, double size, bool drop_nan, Threads threads) {
            // A copy, since the points are read twice and must not change in between.
            const std::vector<Vec> copy = read_sensed(points).copy();
            new (self) PyVoxels(without_gil(threads, [&](Executor* executor) {
              return Voxels(copy, size, {drop_nan, executor});
            }));
          },
          "points"_a, "size"_a, nb::kw_only(), "drop_nan"_a = false, "threads"_a = nb::none())
      .def_prop_ro("cells", each_cell([](std::int64_t place, double /*size*/) { return place; }),
                   "The (n, 3) grid coordinates of the filled cells, sorted by x, then y, then z.")
      .def_prop_ro("points",
                   each_cell([](std::int64_t place, double size) { return (place + 0.5) * size; }),
                   "The (n, 3) centres of the filled cells.")
      .def_prop_ro(
          "size", [](const PyVoxels& self) { return self.value().size(); }, "The side of a cell.")
      .def_prop_ro(
          "memory", [](const PyVoxels& self) { return self.value().memory(); },
          "The memory that the voxels hold, in bytes.");
  describe(type, {"points", "size"});
}

}  // namespace

void bind_fields(nb::module_& module) {
  bind_height_field(module);
  bind_point_cloud(module);
  bind_voxels(module);
}

}  // namespace abut::python
