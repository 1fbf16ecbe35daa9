// Bytes become small numbers with tiny nudges, which makes for ties and near ties.
#pragma once

#include "support/common.hpp"

#include <iostream>
#include <sstream>

#define REQUIRE(condition) ((condition) ? void() : fail(#condition, story.str()))

namespace abut::fuzz {

using test::P;
using test::V;

[[noreturn]] inline void fail(const char* condition, const std::string& story) {
  std::cerr << "Not so: " << condition << "\nfor " << story << '\n';
  std::abort();
}

inline Executor* one_thread() {
  static ThreadPool pool(1);
  return &pool;
}

class Source {
 public:
  explicit Source(std::string_view bytes) : bytes_(bytes) {}

  int byte() {
    const int value = bytes_.empty() ? 0 : static_cast<unsigned char>(bytes_[0]);
    bytes_.remove_prefix(bytes_.empty() ? 0 : 1);
    return value;
  }

  /// From about -1 to 1.
  double number() {
    const int coarse = byte();
    const int fine = byte();
    return (coarse % 9 - 4) / 4.0 +
           (fine < 128 ? 0 : std::ldexp(coarse % 2 == 0 ? 0.7 : -0.9, -1 - fine % 56));
  }
  double size() { return std::abs(number()); }
  V vector() { return {number(), number(), number()}; }
  Triangle<double> triangle() { return {vector(), vector(), vector()}; }

  P pose() {
    const V position = vector();
    return P::from_quaternion(position, {size() + 0.25, number(), number(), number()});
  }

  /// Its kind is below 10; from 7 it is curved.
  Shape shape(int kind) {
    switch (kind) {
      case 0: return Sphere<double>{.radius = size()};
      case 1: return Capsule<double>{vector(), vector(), size()};
      case 2: return Box<double>{.half_extents = {size(), size(), size()}};
      case 3: return triangle();
      case 4: return Tetrahedron<double>{vector(), vector(), vector(), vector()};
      case 5: return Segment<double>{vector(), vector()};
      case 6: {
        std::vector<V> points(1 + byte() % 60);
        for (V& point : points) point = points.size() > 30 ? normalized(vector()) : vector();
        return ConvexHull(points);
      }
      case 7: return Cylinder<double>{.radius = size(), .half_height = size()};
      case 8: return Cone<double>{.radius = size(), .half_height = size()};
      default: return Ellipsoid<double>{.radii = {size(), size(), size()}};
    }
  }

  /// A convex shape, a compound of two, or a strip of triangles.
  Shape bounded_shape() {
    const int kind = byte() % 12;
    if (kind < 10) return shape(kind);
    if (kind == 10) return Compound({shape(byte() % 10), at(shape(byte() % 10), pose())});
    return Mesh(points(5), {{0, 1, 2}, {1, 2, 3}, {2, 3, 4}, {3, 4, 0}}, {false, one_thread()});
  }

  std::vector<V> points(int count) {
    std::vector<V> all(count);
    for (V& point : all) point = vector();
    return all;
  }

 private:
  std::string_view bytes_;
};

}  // namespace abut::fuzz
