#include "support/fields.hpp"

namespace abut::test {

Terrain Terrain::draw(Random& random, int rows, int columns, double roughness, double holes) {
  Terrain terrain = {rows, columns, {random.uniform(0.2, 0.6), random.uniform(0.2, 0.6)}};
  for (int i = 0; i < rows * columns; ++i) {
    const V place = terrain.corner(i / columns, i % columns);
    terrain.heights[i] =
        0.4 * std::sin(place.x) * std::cos(0.7 * place.y) + roughness * random.uniform();
  }
  for (std::uint8_t& hole : terrain.holes) hole = random.uniform(0, 1) < holes ? 1 : 0;
  return terrain;
}

bool Terrain::is_solid(int row, int column) const {
  return row >= 0 && column >= 0 && row < rows - 1 && column < columns - 1 &&
         holes[row * (columns - 1) + column] == 0;
}

V Terrain::some_place(Random& random, int inset) const {
  const int row = random.integer(inset, rows - 1 - inset);
  return corner(row, random.integer(inset, columns - 1 - inset)) +
         V{spacing[0] * random.uniform(), spacing[1] * random.uniform(), 0};
}

Mesh Terrain::closed_mesh(double floor) const {
  Soup top;
  Soup rest;
  const auto below = [&](const V& p) { return V{p.x, p.y, floor}; };
  for (int j = 0; j < rows - 1; ++j) {
    for (int i = 0; i < columns - 1; ++i) {
      if (!is_solid(j, i)) continue;
      const V p[] = {corner(j, i), corner(j, i + 1), corner(j + 1, i + 1), corner(j + 1, i)};
      const bool is_open[] = {!is_solid(j - 1, i), !is_solid(j, i + 1), !is_solid(j + 1, i),
                              !is_solid(j, i - 1)};
      for (int k = 1; k < 3; ++k) {
        top.add({p[0], p[k], p[k + 1]});
        rest.add({below(p[0]), below(p[k + 1]), below(p[k])});
      }
      for (int k = 0; k < 4; ++k) {
        const V& next = p[(k + 1) % 4];
        if (is_open[k]) rest.add({p[k], below(p[k]), next}).add({next, below(p[k]), below(next)});
      }
    }
  }
  return (top + rest).mesh();
}

std::vector<V> scan_points(Random& random, int count) {
  std::vector<V> points(count);
  const V clumps[] = {random.vector(), random.vector()};
  for (int i = 0; i < count; ++i) {
    const V p = random.vector(2);
    points[i] = i % 4 < 2 ? clumps[i % 2] + p * 0.15 : V{p.x, p.y, 0.2 * std::sin(2 * p.x + p.y)};
  }
  return points;
}

Compound balls_of(const PointCloud& cloud) {
  std::vector<Shape> balls;
  for (const V& point : cloud.points()) balls.emplace_back(Sphere<double>{point, cloud.radius()});
  return Compound(balls);
}

Compound cubes_of(const Voxels& voxels) {
  std::vector<Shape> cubes;
  for (std::size_t i = 0; i < voxels.cell_count(); ++i) {
    const auto [x, y, z] = voxels.cell(i);
    const V first = cast<double>(Vec3<std::int64_t>{x, y, z});
    cubes.emplace_back(Aabb<double>{first * voxels.size(), (first + V{1, 1, 1}) * voxels.size()});
  }
  return Compound(cubes);
}

Shape random_partner(Random& random, int kind, double scale) {
  const Soup soup = blob(1).scaled(scale / 2);
  switch (kind - kBoundedKinds) {
    case 0: return soup.mesh();
    case 1: return soup.mesh(false);
    case 2: return Deformable(soup.vertices, soup.triangles, {.thickness = scale / 50});
    case 3:
      return Compound({soup.mesh(), at(random_shape(random, 5, scale), random.pose(scale / 2))});
    case 4: return PointCloud(soup.vertices, scale / 20);
    case 5: return Voxels(soup.vertices, scale / 3);
    default: return random_shape(random, kind, scale);
  }
}

testing::AssertionResult meet_alike(const Shape& own, const Shape& twin, const Shape& other,
                                    Random& random) {
  constexpr double kTolerance = 2e-6;
  const auto fault = [&](const char* what) {
    return testing::AssertionFailure() << what << " differs at " << other.pose() << ": ";
  };
  const double gap = distance(twin, other, {.depth = false}).distance;
  for (const double found :
       {distance(own, other, {.depth = false}).distance,
        distance(other, own, {.max_distance = gap + 0.1, .depth = false}).distance}) {
    if (!(std::abs(found - gap) <= kTolerance)) return fault("the gap") << found << " for " << gap;
  }
  const double margin = random.uniform(0, 0.1);
  if (intersects(own, other) != (gap == 0) || intersects(other, own, {margin}) != (gap <= margin))
    return fault("yes or no") << "the gap is " << gap;
  if (contacts(other, own, {.margin = margin}).empty() && gap == 0) return fault("having contacts");

  // It ends where it is now.
  for (const bool turns : {false, true}) {
    const V start = other.pose().position + random.vector(1.5);
    const P from = {start, turns ? random.pose().rotation : other.pose().rotation};
    const auto path = moving(at(other, inverse(other.pose())), from, other.pose());
    const Impact<double> wanted = time_of_impact(twin, path, {.margin = margin});
    const Impact<double> found = time_of_impact(own, path, {.margin = margin});
    if (found.hit != wanted.hit || (found && std::abs(found.time - wanted.time) > 1e-4))
      return fault("the time of impact") << found.time << " for " << wanted.time;
  }
  return testing::AssertionSuccess();
}

}  // namespace abut::test
