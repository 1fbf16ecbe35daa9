// Bodies dropped on floors, on terrain, on voxels and on each other. Each scene must come to rest
// with no body sunk or lost. Then a box slides over tiles, and must not catch on their seams.
// Usage: example_settling [FOLDER], which gets a page of each scene at rest.
#include "models.hpp"
#include "pages.hpp"
#include "solver.hpp"

#include <cstdio>

namespace example {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;
constexpr abut::Box<double> kFloor = {{0, 0, -0.5}, {50, 50, 0.5}};

/// A turn by up to `most` that differs for each number.
Quat some_turn(int number, double most) {
  return Quat::from_axis_angle({std::sin(2.3 * number), std::cos(2.3 * number), std::sin(number)},
                               most * std::sin(1.7 * number + 1));
}

/// Runs a scene, and prints how it ended. `is_in_place(body)` tells whether a body is not lost.
template <class IsInPlace>
bool settles(const char* name, Solver& solver, double seconds, const IsInPlace& is_in_place) {
  for (int step = 0; step < seconds / Solver::kStep; ++step) solver.step();
  write_page(name, {.world = &solver.world()});
  double speed = 0;
  int lost = 0;
  for (const RigidBody& body : solver.bodies) {
    speed = std::max(speed, norm(body.velocity.linear));
    lost += int{!body.is_static() && !is_in_place(body)};
  }
  std::size_t points = 0;
  for (const abut::BodyContact& pair : solver.world().contacts()) {
    for (const abut::Manifold<double>& manifold : pair.manifolds) points += manifold.count;
  }
  const double depth = std::max(-solver.world().closest_pair().distance, 0.0);
  std::printf("%-28s %4zu points, deepest %.4f, fastest %.4f, %d lost\n", name, points, depth,
              speed, lost);
  return depth < 5 * Solver::kSlop && speed < 0.02 && lost == 0;
}

double lowest(const RigidBody& body) { return bounds(body.placed()).min.z; }

bool tori_on_a_floor() {
  Solver solver;
  solver.add(kFloor);
  const abut::Mesh ring = torus(0.8, 0.25, 24, 12).mesh();
  for (int k = 0; k < 10; ++k)
    solver.add(ring, {9 + 1.3 * (k % 3), 4 + 1.4 * (k % 2), 1.1 + 1.2 * k}, some_turn(k, 0.8), 0.7);
  return settles("ten tori on a box", solver, 10,
                 [](const RigidBody& body) { return lowest(body) > -0.005 && lowest(body) < 3; });
}

bool tori_on_a_peg() {
  Solver solver;
  solver.add(kFloor);
  solver.add(lathe({{0, 0}, {0.4, 0}, {0.4, 5}, {0, 5}}, 24).mesh());
  const abut::Mesh ring = torus(0.8, 0.25, 32, 16).mesh();
  for (int k = 0; k < 4; ++k)
    solver.add(ring, {0.02 * k, -0.01 * k, 0.6 + 1.1 * k}, some_turn(k, 0.25), 0.7);
  return settles("four tori on a peg", solver, 5, [](const RigidBody& body) {
    return std::hypot(body.position.x, body.position.y) < 0.2 && lowest(body) > -0.005 &&
           body.position.z < 1.8;
  });
}

bool planks_and_poles() {
  Solver solver;
  const abut::Mesh ground = terrain(16).mesh();
  solver.add(ground);
  const abut::Shape plank = abut::Box<double>{.half_extents = {2, 0.2, 0.05}};
  const abut::Shape pole = abut::Capsule<double>{{-1.5, 0, 0}, {1.5, 0, 0}, 0.06};
  for (int k = 0; k < 36; ++k) {
    const int row = k / 6;
    solver.add(k % 2 == 0 ? plank : pole, {4.4 * (k % 6) - 11, 4.4 * row - 11, 1},
               Quat::from_axis_angle({0, 0, 1}, k) * some_turn(k, 0.2), 0.9);
  }
  return settles("planks and poles on terrain", solver, 8, [&](const RigidBody& body) {
    const auto is_above = [&](double along) {
      return raycast(ground, {body.pose() * Vec3{along, 0, 0}, {0, 0, -1}}).hit;
    };
    return is_above(-1.5) && is_above(0) && is_above(1.5);
  });
}

/// Drops some of each kind of body within 3 of the z axis. Each must end on top of the ground.
bool bodies_on(const char* name, const std::vector<abut::Shape>& grounds) {
  Solver solver;
  solver.damping = 1.5;
  for (const abut::Shape& ground : grounds) solver.add(ground);
  const abut::Shape shapes[] = {
      abut::Box<double>{.half_extents = {0.4, 0.3, 0.2}}, abut::Sphere<double>{.radius = 0.3},
      abut::Capsule<double>{{-0.4, 0, 0}, {0.4, 0, 0}, 0.15},
      abut::Cylinder<double>{.radius = 0.35, .half_height = 0.1}, torus(0.3, 0.1, 12, 6).mesh()};
  for (int k = 0; k < 25; ++k) {
    const int row = k / 5;
    solver.add(shapes[(k + row) % 5], {1.2 * (k % 5) - 2.4, 1.2 * row - 2.4, 1.2}, some_turn(k, 1),
               0.25);
  }
  const abut::Compound all(grounds);
  return settles(name, solver, 20, [&](const RigidBody& body) {
    return !contains(all, body.position) && distance(all, body.placed()).distance < 0.5;
  });
}

bool bodies_on_height_fields() {
  constexpr std::size_t kSide = 31;
  std::vector<abut::Shape> tiles;
  for (const Vec3 corner : {Vec3{-6, -6, 0}, {0, -6, 0}, {-6, 0, 0}, {0, 0, 0}}) {
    std::vector<double> heights;
    for (std::size_t j = 0; j < kSide; ++j) {
      for (std::size_t i = 0; i < kSide; ++i)
        heights.push_back(hill_height(corner.x + 0.2 * i, corner.y + 0.2 * j));
    }
    const abut::HeightField tile(heights, kSide, kSide, {.spacing = {0.2, 0.2}});
    tiles.emplace_back(at(tile, abut::Pose<double>{corner}));
  }
  return bodies_on("bodies on four height fields", tiles);
}

bool bodies_on_voxels() {
  std::vector<Vec3> points;
  for (const Vec3& top : terrain(6).vertices) {
    for (int below = 0; below < 3; ++below) points.push_back(top + Vec3{0.1, 0.1, -0.2 * below});
  }
  return bodies_on("bodies on voxels", {abut::Voxels(points, 0.2)});
}

bool stack_of_cubes() {
  Solver solver;
  solver.add(kFloor);
  const abut::Mesh cube = Model().add_box({}, {0.5, 0.5, 0.5}, 2).mesh();
  for (int k = 0; k < 10; ++k)
    solver.add(cube, {k % 4 == 3 ? 0.02 : 0, 0, 0.5 + 1.005 * k}, {}, 0.41);
  return settles("a stack of ten cube meshes", solver, 8, [&](const RigidBody& body) {
    const auto level = static_cast<double>(&body - &solver.bodies[1]);
    return norm(body.position - Vec3{0, 0, 0.5 + level}) < 0.05;
  });
}

bool chain() {
  Solver solver;
  solver.damping = 1.5;
  const abut::Mesh link = torus(0.5, 0.12, 24, 10).mesh();
  // It starts out sideways, and swings down.
  for (int k = 0; k < 6; ++k) {
    solver.add(link, {0.7 * k, 0, 0},
               Quat::from_axis_angle({1, 0, 0}, kQuarterTurn * ((k + 1) % 2)), k == 0 ? 0 : 0.45);
  }
  return settles("a chain", solver, 12, [](const RigidBody& body) {
    const RigidBody& above = *(&body - 1);
    return norm(body.position - above.position) < 0.77 && body.position.z < above.position.z - 0.6;
  });
}

bool star_in_a_bowl() {
  Solver solver;
  solver.add(bowl(2, 0.05).mesh());
  Model star;
  star.add_box({}, {0.7, 0.15, 0.15}).add_box({}, {0.15, 0.7, 0.14}).add_box({}, {0.14, 0.14, 0.7});
  solver.add(star.mesh(), {0.9, 0.2, 0}, some_turn(1, 2), 0.4);
  solver.add(torus(0.5, 0.15, 24, 10).mesh(), {-0.8, 0, 0.6}, some_turn(2, 2), 0.45);
  return settles("concave meshes in a bowl", solver, 8, [](const RigidBody& body) {
    return norm(body.position) < 2 && body.position.z < -0.5;
  });
}

/// A box with no friction must keep its speed, and its height, from tile to tile.
bool slides(const char* name, const std::vector<abut::Shape>& ground) {
  Solver solver;
  solver.friction = solver.damping = 0;
  for (const abut::Shape& shape : ground) solver.add(shape);
  solver.add(abut::Box<double>{.half_extents = {0.3, 0.3, 0.3}}, {0, 0.1, 0.2995}, {}, 0.25);
  RigidBody& box = solver.bodies.back();
  const Vec3 velocity = {3, 0.4, 0};
  box.velocity.linear = velocity;
  double change = 0;
  for (int step = 0; step < 2 / Solver::kStep; ++step) {
    solver.step();
    change = std::max(change, norm(box.velocity.linear - velocity));
  }
  std::printf("%-28s the velocity changed by %.6f\n", name, change);
  return change < 1e-3;
}

bool tiles() {
  Model blocks;
  std::vector<abut::Shape> boxes;
  std::vector<abut::Shape> fields;
  std::vector<Vec3> cells;
  const abut::HeightField flat(std::vector<double>(25), 5, 5, {.spacing = {0.25, 0.25}});
  for (int k = 0; k < 16; ++k) {
    const int column = k / 2;
    const abut::Box<double> tile = {{1.0 * column, 1.0 * (k % 2), -0.5}, {0.5, 0.5, 0.5}};
    blocks.add_box(tile.center, tile.half_extents);
    boxes.emplace_back(tile);
    fields.emplace_back(at(flat, abut::Pose<double>{tile.center + Vec3{-0.5, -0.5, 0.5}}));
    cells.push_back(tile.center + Vec3{0.5, 0.5, 0});
  }
  const bool results[] = {
      slides("tiles as one mesh", {blocks.mesh()}),
      slides("tiles as a compound", {abut::Compound(boxes)}),
      slides("tiles as static bodies", boxes), slides("tiles as height fields", fields),
      slides("tiles as voxels", {at(abut::Voxels(cells, 1), abut::Pose<double>{{-0.5, -0.5, 0}})})};
  return std::ranges::count(results, false) == 0;
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) {
  using namespace example;
  if (argc > 1) page_folder = argv[1];
  const bool results[] = {
      tori_on_a_floor(), tori_on_a_peg(),           planks_and_poles(), stack_of_cubes(), chain(),
      star_in_a_bowl(),  bodies_on_height_fields(), bodies_on_voxels(), tiles()};
  const auto failures = std::ranges::count(results, false);
  std::puts(failures == 0 ? "every scene ended as it should" : "some scenes went wrong");
  return failures == 0 ? 0 : 1;
}
