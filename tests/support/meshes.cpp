#include "support/meshes.hpp"

namespace abut::test {

Soup& Soup::add(const Triangle<double>& triangle) {
  const auto base = static_cast<std::int32_t>(vertices.size());
  vertices.insert(vertices.end(), {triangle.a, triangle.b, triangle.c});
  triangles.push_back({base, base + 1, base + 2});
  return *this;
}

Soup Soup::operator+(const Soup& other) const {
  Soup sum = *this;
  for (std::size_t i = 0; i < other.triangles.size(); ++i) sum.add(other.triangle(i));
  return sum;
}

Soup Soup::beside(const Soup& other) const {
  Soup sum = *this;
  const auto base = static_cast<std::int32_t>(vertices.size());
  sum.vertices.insert(sum.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto [a, b, c] : other.triangles)
    sum.triangles.push_back({base + a, base + b, base + c});
  return sum;
}

Soup Soup::moved(const P& pose) const {
  Soup copy = *this;
  for (V& vertex : copy.vertices) vertex = to_world(pose, vertex);
  return copy;
}

Soup Soup::scaled(double factor) const {
  return moved({.rotation = {{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}});
}

Soup Soup::flipped() const {
  Soup copy = *this;
  for (Corners& corners : copy.triangles) std::swap(corners[1], corners[2]);
  return copy;
}

Soup Soup::subdivided() const {
  Soup finer;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto [a, b, c] = triangle(i);
    const V ab = (a + b) / 2;
    const V bc = (b + c) / 2;
    const V ca = (c + a) / 2;
    finer.add({a, ab, ca}).add({ab, b, bc}).add({ca, bc, c}).add({ab, bc, ca});
  }
  return finer;
}

Soup Soup::rounded_to_float() const {
  Soup copy = *this;
  for (V& vertex : copy.vertices) vertex = cast<double>(cast<float>(vertex));
  return copy;
}

Triangle<double> Soup::triangle(std::size_t index, const P& pose) const {
  const auto [a, b, c] = triangles[index];
  return {to_world(pose, vertices[a]), to_world(pose, vertices[b]), to_world(pose, vertices[c])};
}

Soup cube(double half) {
  Soup soup;
  for (const double z : {-half, half}) {
    for (const double y : {-half, half}) {
      for (const double x : {-half, half}) soup.vertices.push_back({x, y, z});
    }
  }
  soup.triangles = {{0, 2, 1}, {1, 2, 3}, {0, 1, 4}, {1, 5, 4}, {2, 6, 3}, {3, 6, 7},
                    {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}, {4, 5, 6}, {5, 7, 6}};
  return soup;
}

Soup sheet(int side) {
  Soup grid;
  for (int y = 0; y <= side; ++y) {
    for (int x = 0; x <= side; ++x) {
      const int i = y * (side + 1) + x;
      grid.vertices.push_back({1.0 * x / side, 1.0 * y / side, 0});
      if (x == side || y == side) continue;
      grid.triangles.push_back({i, i + 1, i + side + 2});
      grid.triangles.push_back({i, i + side + 2, i + side + 1});
    }
  }
  return grid;
}

Soup octahedron() {
  return {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
          {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
}

Soup blob(int subdivisions) {
  Soup soup = octahedron();
  for (int level = 0; level < subdivisions; ++level) soup = soup.subdivided();
  for (V& vertex : soup.vertices) {
    const V unit = normalized(vertex);
    vertex = unit * (1 + 0.25 * std::sin(5 * unit.x) * std::cos(4 * unit.y + 3 * unit.z));
  }
  return soup;
}

Soup scattered(Random& random, int count) {
  Soup soup;
  for (int i = 0; i < count; ++i) {
    const double size = std::pow(10, random.uniform(-2.5, 0));
    const V a = random.vector();
    const V b = a + random.vector(size);
    const V sliver = a + (b - a) * 0.3 + random.vector(size * 1e-9);
    soup.add({a, b, i % 7 == 0 ? sliver : i % 11 == 0 ? b : a + random.vector(size)});
  }
  return soup;
}

Soup on_lattice(Random& random, int count, int reach) {
  Soup soup;
  for (int i = 0; i < count; ++i) {
    const V a = random.lattice(reach);
    soup.add({a, a + random.lattice(1), a + random.lattice(1)});
  }
  return soup;
}

}  // namespace abut::test
