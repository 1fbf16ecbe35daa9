// A vector, and a matrix by its columns, in the plane across an axis.
#pragma once

#include <abut/math/scalar.hpp>

namespace abut::detail {

struct Across {
  double x = 0;
  double y = 0;

  friend Across operator+(Across a, Across b) { return {a.x + b.x, a.y + b.y}; }
  friend Across operator-(Across a, Across b) { return {a.x - b.x, a.y - b.y}; }
  friend Across operator*(Across a, double factor) { return {a.x * factor, a.y * factor}; }
  friend double dot(Across a, Across b) { return a.x * b.x + a.y * b.y; }
  friend double cross(Across a, Across b) { return a.x * b.y - a.y * b.x; }
};

struct AcrossMap {
  Across x;
  Across y;

  static AcrossMap outer(Across v) { return {v * v.x, v * v.y}; }
  friend AcrossMap operator+(AcrossMap a, AcrossMap b) { return {a.x + b.x, a.y + b.y}; }
  friend AcrossMap operator-(AcrossMap a, AcrossMap b) { return {a.x - b.x, a.y - b.y}; }
  friend AcrossMap operator*(AcrossMap m, double factor) { return {m.x * factor, m.y * factor}; }
  friend Across operator*(AcrossMap m, Across v) { return m.x * v.x + m.y * v.y; }

  /// Of a symmetric one.
  double least_eigenvalue() const {
    return (x.x + y.y) / 2 - sqrt(square((x.x - y.y) / 2) + square(x.y));
  }
};

}  // namespace abut::detail
