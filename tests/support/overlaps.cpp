#include "support/overlaps.hpp"

#include <numbers>

namespace abut::test {
namespace {

constexpr double kSlack = 1e-6;
constexpr double kTurn = 2 * std::numbers::pi;

/// `sheet(side)`, with each point (u, v) at `place(u, v)`.
template <class Place>
Soup patch(int side, const Place& place) {
  Soup soup = sheet(side);
  for (V& vertex : soup.vertices) vertex = place(vertex.x, vertex.y);
  return soup;
}

Soup wrapped(const std::vector<V>& points) {
  const ConvexHull hull(points);
  return {{hull.vertices().begin(), hull.vertices().end()},
          {hull.triangles().begin(), hull.triangles().end()}};
}

Soup prism() {
  std::vector<V> points;
  for (int k = 0; k < 24; ++k) {
    for (const double z : {-1, 1})
      points.push_back({std::cos(kTurn * k / 24), std::sin(kTurn * k / 24), z});
  }
  return wrapped(points);
}

Soup ball() {
  Random random(1);
  std::vector<V> points(200);
  for (V& point : points) point = random.direction();
  return wrapped(points);
}

Soup stairs() {
  constexpr double kOutline[8][2] = {{1, -1},     {1, 1},       {0.3, 1},   {0.3, 0.3},
                                     {-0.3, 0.3}, {-0.3, -0.3}, {-1, -0.3}, {-1, -1}};
  Soup soup;
  for (const double y : {-1, 1}) {
    for (const auto& [x, z] : kOutline) soup.vertices.push_back({x, y, z});
  }
  for (int k = 0; k < 8; ++k) {
    const int next = (k + 1) % 8;
    soup.triangles.insert(soup.triangles.end(), {{next, k, k + 8}, {next, k + 8, next + 8}});
    if (k > 0 && next > 0)
      soup.triangles.insert(soup.triangles.end(), {{0, k, next}, {next + 8, k + 8, 8}});
  }
  return soup;
}

Soup terrain() {
  return patch(60, [](double u, double v) {
    const double x = 12 * u - 6;
    const double y = 12 * v - 6;
    return V{x, y,
             0.4 * std::sin(x) * std::cos(0.8 * y) + 0.08 * std::sin(4 * x + 1) * std::sin(3 * y)};
  });
}

testing::AssertionResult fault(const Overlap& overlap, const char* what) {
  return testing::AssertionFailure() << what << ", for " << overlap;
}

/// Whether no short move frees a pair that has been pushed by `move`.
bool is_stuck(const Overlap& overlap, const V& move, std::span<const Manifold<double>> manifolds) {
  const auto frees = [&](const V& way) {
    return !intersects(overlap.first(), overlap.second(move + way * (overlap.length / 4)));
  };
  if (std::ranges::any_of(manifolds, frees, &Manifold<double>::normal)) return false;
  Random random(0);
  for (int k = 0; k < 200; ++k) {
    if (frees(random.direction())) return false;
  }
  return true;
}

}  // namespace

Soup cuboid(const V& half, int cuts) {
  Soup soup;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1, 1}) {
      soup = soup + patch(cuts, [&](double u, double v) {
               const auto across = [&](double share) {
                 return (2 * std::round(share * cuts) - cuts) / cuts;
               };
               V point;
               point[axis] = side;
               point[(axis + 1) % 3] = side * across(u);
               point[(axis + 2) % 3] = across(v);
               return V{point.x * half.x, point.y * half.y, point.z * half.z};
             });
    }
  }
  return soup;
}

Soup torus(double radius, double tube, int steps) {
  return patch(steps, [&](double u, double v) {
    const auto angle = [&](double share) {
      return kTurn * static_cast<double>(std::lround(share * steps) % steps) / steps;
    };
    const double reach = radius + tube * std::cos(angle(v));
    return V{reach * std::cos(angle(u)), reach * std::sin(angle(u)), tube * std::sin(angle(v))};
  });
}

std::optional<double> Overlap::exact_distance() const {
  if (!a.convex || !b.convex) return {};
  return distance(at(*a.convex, pose_a), at(*b.convex, pose_b)).distance;
}

std::ostream& operator<<(std::ostream& out, const Overlap& overlap) {
  return out << overlap.a.name << " at " << overlap.pose_a << " and " << overlap.b.name << " at "
             << overlap.pose_b << ", " << overlap.length << " beyond first touch";
}

OverlapFamilies::OverlapFamilies(double scale, const V& place) : scale_(scale), place_(place) {
  const auto add_convex_mesh = [&](const char* name, const Soup& soup) {
    const Soup scaled = soup.scaled(scale);
    specimens_.push_back({name, scaled.mesh(), ConvexHull(scaled.vertices)});
  };
  const auto add_primitive = [&](const char* name, const Shape& shape) {
    specimens_.push_back({name, shape, shape});
  };
  specimens_.push_back({"terrain", terrain().scaled(scale).mesh(), {}, true});
  specimens_.push_back({"torus", torus(0.8, 0.25, 24).scaled(scale).mesh(), {}});
  specimens_.push_back({"stairs", stairs().scaled(scale).mesh(), {}});
  add_convex_mesh("cube", cuboid({1, 1, 1}));
  add_convex_mesh("fine cube", cuboid({1, 1, 1}, 8));
  add_convex_mesh("plate", cuboid({1.5, 1, 0.05}, 3));
  add_convex_mesh("prism", prism());
  add_convex_mesh("ball", ball());
  add_primitive("sphere", Sphere<double>{.radius = 0.4 * scale});
  add_primitive("box", Box<double>{{}, V{1, 1, 1} * scale});
  add_primitive("plank", Box<double>{{}, V{2, 0.2, 0.05} * scale});
  add_primitive("floor", Box<double>{V{9, 4, 0} * scale, V{50, 50, 0.5} * scale});
  add_primitive("pole", Capsule<double>{{0, 0, -1.5 * scale}, {0, 0, 1.5 * scale}, 0.06 * scale});
  add_primitive("cylinder", Cylinder<double>{.radius = 0.4 * scale, .half_height = 0.5 * scale});
  add_primitive("cone", Cone<double>{.radius = 0.5 * scale, .half_height = 0.5 * scale});
}

std::optional<Overlap> OverlapFamilies::approach(int mesh, int partner, P target, const V& back,
                                                 double length) const {
  const Specimen& a = specimens_[mesh];
  const Specimen& b = specimens_[partner + 1];
  target.position = target.position * scale_;
  const V run = back * (150 * scale_);
  const auto impact = time_of_impact(a.shape, moving(b.shape, P{run} * target, target));
  if (!impact || !impact.converged || impact.time == 0) return {};
  const P pose = P{run * (1 - impact.time) - back * (length * scale_)} * target;
  const Overlap overlap = {a, b, P{place_}, P{place_} * pose, length * scale_, scale_};
  return intersects(overlap.first(), overlap.second()) ? std::optional(overlap) : std::nullopt;
}

Overlap OverlapFamilies::draw(Random& random) const {
  constexpr double kLengths[] = {1e-3, 1e-2, 0.03, 0.7};
  constexpr double kOffsets[] = {0, 0, 1e-4, 0.3, 1};
  for (;;) {
    const int mesh = random.integer(0, kMeshes - 1);
    const int partner = random.integer(0, kPartners - 1);
    const bool is_convex = specimens_[mesh].convex && specimens_[partner + 1].convex;
    const double length = kLengths[random.integer(0, is_convex ? 3 : 2)];
    V back = {0, 0, 1};
    P target = {{kOffsets[random.integer(0, 4)], kOffsets[random.integer(0, 4)], -2}};
    if (random.integer(0, 2) > 0) {
      if (!specimens_[mesh].is_ground) back = random.direction();
      target = P{back * -2.0} * random.pose(0.7);
    }
    if (const auto overlap = approach(mesh, partner, target, back, length)) return *overlap;
  }
}

testing::AssertionResult has_right_distance(const Overlap& overlap) {
  const double slack = kSlack * overlap.scale;
  const Distance<double> gap = distance(overlap.first(), overlap.second());
  if (std::abs(gap.distance - overlap.exact_distance().value_or(gap.distance)) > 10 * slack)
    return fault(overlap, "the distance is not that of the same solids as convex shapes");
  if (gap.distance < -1.1 * overlap.length - slack || gap.distance > slack)
    return fault(overlap, "the distance is out of range");
  if (-gap.distance - gap.error_bound > overlap.length + slack)
    return fault(overlap, "the error bound hides a shorter way out");
  if (intersects(overlap.first(), overlap.second(gap.normal * (10 * slack - 1.001 * gap.distance))))
    return fault(overlap, "moving by the depth does not part them");
  if (std::abs(signed_distance(overlap.first(), gap.point_a)) > 10 * slack ||
      std::abs(signed_distance(overlap.second(), gap.point_b)) > 10 * slack)
    return fault(overlap, "a witness point is off its surface");
  return testing::AssertionSuccess();
}

testing::AssertionResult has_right_contacts(const Overlap& overlap, const ContactOptions& options) {
  V move;
  double path = 0;
  std::vector<Manifold<double>> found;
  for (int turn = 0; turn < 20; ++turn) {
    found = contacts(overlap.first(), overlap.second(move), options);
    if (found.empty()) {
      return intersects(overlap.first(), overlap.second(move))
                 ? fault(overlap, "no contacts") << " after " << move
                 : testing::AssertionSuccess();
    }
    const auto [normal, penetration] = deepest_of(found);
    if (turn == 0 && -penetration > 2 * overlap.length + kSlack * overlap.scale)
      return fault(overlap, "a contact is too deep");
    if (-penetration < 0.01 * overlap.length) break;
    move -= normal * penetration;
    path -= penetration;
  }
  if (path > 4 * overlap.length) return fault(overlap, "the contacts push it far away");
  if (is_stuck(overlap, move, found)) return fault(overlap, "the contacts leave it overlapping");
  return testing::AssertionSuccess();
}

Push deepest_of(std::span<const Manifold<double>> manifolds) {
  Push deepest;
  for (const Manifold<double>& manifold : manifolds) {
    for (const Contact<double>& point : manifold) {
      if (point.penetration < deepest.penetration) deepest = {manifold.normal, point.penetration};
    }
  }
  return deepest;
}

}  // namespace abut::test
