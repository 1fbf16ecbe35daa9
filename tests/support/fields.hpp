// Height fields, clouds and voxels beside the plain shapes that are the same solids.
#pragma once

#include "support/convex.hpp"
#include "support/overlaps.hpp"

namespace abut::test {

/// The samples of a height field, kept plainly.
struct Terrain {
  int rows;
  int columns;
  std::array<double, 2> spacing = {1, 1};
  std::vector<double> heights = std::vector<double>(std::size_t{1} * rows * columns);
  std::vector<std::uint8_t> holes =
      std::vector<std::uint8_t>(std::size_t{1} * (rows - 1) * (columns - 1));

  /// Hills with noise of up to `roughness`, and that share of the cells as holes.
  static Terrain draw(Random& random, int rows, int columns, double roughness, double holes = 0);

  V corner(int row, int column) const {
    return {column * spacing[0], row * spacing[1], heights[row * columns + column]};
  }
  bool is_solid(int row, int column) const;
  /// A sample that is at least `inset` from the border, moved aside by up to a cell.
  V some_place(Random& random, int inset = 0) const;

  HeightField field() const {
    return {heights, std::size_t(rows), std::size_t(columns), {spacing, holes}};
  }
  /// The same solid down to the height `floor`. The top's triangles come first, in order.
  Mesh closed_mesh(double floor) const;
};

/// Points on a wavy sheet and in a few clumps, within about 2 of the origin.
std::vector<V> scan_points(Random& random, int count);
Compound balls_of(const PointCloud& cloud);
Compound cubes_of(const Voxels& voxels);

/// The bounded convex kinds of `random_shape`, and then one of each composite.
inline constexpr int kPartnerKinds = kBoundedKinds + 6;
Shape random_partner(Random& random, int kind, double scale);

/// Passes if `own` and `twin` give the same yes or no, gap and times of impact for `other`.
testing::AssertionResult meet_alike(const Shape& own, const Shape& twin, const Shape& other,
                                    Random& random);

}  // namespace abut::test
