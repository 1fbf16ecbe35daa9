// The walls of a height field, below each edge at which its solid ends.
//
// A wall has no bottom, and one very long triangle would be imprecise all along. So it is made of
// layers, each some times deeper than the last and cut in two triangles. They are numbered after
// those of the top.
#pragma once

#include <abut/bvh/volumes/box_path.hpp>
#include <abut/fields/grid/height_grid.hpp>

namespace abut::detail {

struct Wall {
  /// The solid cell behind it, and the step from that to the open side.
  GridPlace cell;
  GridPlace outward;
};

class Walls {
 public:
  explicit Walls(const HeightGrid& grid);

  /// The wall that a triangle is in, and that triangle, anticlockwise from outside.
  Wall wall_of(std::int32_t index) const;
  Triangle<double> triangle(std::int32_t index) const;

  int layer_count() const { return layers_; }
  /// The first of a layer's two triangles.
  std::int32_t index_of(const Wall& wall, int layer) const;
  /// The height at which a layer ends.
  double bottom(int layer) const {
    return grid_.top_bounds.min.z - std::ldexp(first_depth_, layer * growth_bits_);
  }
  /// The ends of its upper edge, from left to right as seen from outside.
  Segment<double> upper_edge(const Wall& wall) const;

 private:
  const HeightGrid& grid_;
  int layers_;
  double first_depth_;
  int growth_bits_;
};

/// Tests the walls that `path` meets within the collector's bound. That is a time, which runs over
/// `times` as the path's parameter goes from 0 to the length of that span.
void search_walls(const HeightGrid& grid, const BoxPath& path, const TimeSpan& times,
                  const Collector& collector, CandidateTest test);

}  // namespace abut::detail
