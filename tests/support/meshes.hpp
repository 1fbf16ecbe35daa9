// Small meshes to test with.
#pragma once

#include "support/common.hpp"

namespace abut::test {

struct Soup {
  std::vector<V> vertices;
  std::vector<Corners> triangles;

  Soup& add(const Triangle<double>& triangle);
  /// The other's triangles share no vertices by index in the sum. With `beside`, they still do.
  Soup operator+(const Soup& other) const;
  Soup beside(const Soup& other) const;
  /// `pose` may be any affine map.
  Soup moved(const P& pose) const;
  Soup scaled(double factor) const;
  Soup flipped() const;
  /// Each triangle as four, with no vertices shared by index.
  Soup subdivided() const;
  Soup rounded_to_float() const;

  Triangle<double> triangle(std::size_t index, const P& pose = {}) const;
  Mesh mesh(std::optional<bool> solid = {}) const {
    return {vertices, triangles, {.solid = solid}};
  }
};

/// [-half, half]³. Its last two triangles are the top.
Soup cube(double half);
Soup octahedron();
/// The unit square at z = 0, as a grid with `side` squares along each axis.
Soup sheet(int side);
/// A closed, bumpy ball of about radius 1.
Soup blob(int subdivisions);
/// Triangles of mixed sizes, some of them slivers or of zero area.
Soup scattered(Random& random, int count);
/// Triangles on a few whole-numbered points, so that they touch and coincide in every way.
Soup on_lattice(Random& random, int count, int reach);

}  // namespace abut::test
