// Meshes for the examples, made from formulas.
#pragma once

#include <abut/abut.hpp>

#include <cmath>
#include <numbers>

namespace example {

struct Model {
  std::vector<abut::Vec3<double>> vertices;
  std::vector<abut::Corners> triangles;

  abut::Mesh mesh() const { return {vertices, triangles}; }

  /// Adds a grid of points `place(i, j)`, for `i` up to `columns` and `j` up to `rows`.
  template <class Place>
  Model& add_grid(int columns, int rows, const Place& place) {
    const auto first = static_cast<std::int32_t>(vertices.size());
    for (int j = 0; j <= rows; ++j) {
      for (int i = 0; i <= columns; ++i) {
        vertices.push_back(place(i, j));
        if (i == columns || j == rows) continue;
        const std::int32_t low = first + j * (columns + 1) + i;
        const std::int32_t high = low + columns + 1;
        triangles.insert(triangles.end(), {{low, low + 1, high + 1}, {low, high + 1, high}});
      }
    }
    return *this;
  }

  /// Adds a closed box, with `cuts` squares along each edge.
  Model& add_box(const abut::Vec3<double>& center, const abut::Vec3<double>& half, int cuts = 1) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {-1, 1}) {
        add_grid(cuts, cuts, [&](int i, int j) {
          abut::Vec3<double> point = center;
          point[axis] += half[axis] * side;
          point[(axis + 1) % 3] += half[(axis + 1) % 3] * (side * (2 * i - cuts)) / cuts;
          point[(axis + 2) % 3] += half[(axis + 2) % 3] * (2 * j - cuts) / cuts;
          return point;
        });
      }
    }
    return *this;
  }
};

/// The solid that a closed outline of (radius, height) sweeps about the z axis, in `steps`.
inline Model lathe(const std::vector<std::array<double, 2>>& outline, int steps) {
  const auto count = static_cast<int>(outline.size());
  return Model().add_grid(steps, count, [&](int i, int j) {
    const auto [radius, height] = outline[j % count];
    const double angle = 2 * std::numbers::pi * (i % steps) / steps;
    return abut::Vec3<double>{radius * std::cos(angle), radius * std::sin(angle), height};
  });
}

inline Model torus(double radius, double tube, int steps, int tube_steps) {
  std::vector<std::array<double, 2>> outline;
  for (int k = 0; k < tube_steps; ++k) {
    const double angle = 2 * std::numbers::pi * k / tube_steps;
    outline.push_back({radius + tube * std::cos(angle), tube * std::sin(angle)});
  }
  return lathe(outline, steps);
}

/// Half of a hollow ball about the origin, open at the top.
inline Model bowl(double radius, double wall) {
  constexpr int kSteps = 12;
  std::vector<std::array<double, 2>> outline;
  for (int k = 0; k <= 2 * kSteps + 1; ++k) {
    const bool is_outside = k <= kSteps;
    const double angle = std::numbers::pi / 2 * (is_outside ? k : 2 * kSteps + 1 - k) / kSteps;
    const double reach = is_outside ? radius + wall : radius;
    outline.push_back({reach * std::sin(angle), -reach * std::cos(angle)});
  }
  return lathe(outline, 32);
}

inline double hill_height(double x, double y) {
  return 0.4 * std::sin(x) * std::cos(0.8 * y) + 0.08 * std::sin(4 * x + 1) * std::sin(3 * y);
}

/// A sheet of hills, from `-half` to `half` along x and y, with five squares to a unit.
inline Model terrain(int half) {
  return Model().add_grid(10 * half, 10 * half, [&](int i, int j) {
    const double x = i / 5.0 - half;
    const double y = j / 5.0 - half;
    return abut::Vec3<double>{x, y, hill_height(x, y)};
  });
}

}  // namespace example
