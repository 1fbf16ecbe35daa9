// Walks a character over hills, along a wall, and up a flight of steps. The controller itself is in
// character.hpp.
// Usage: example_character [FOLDER], which gets a page of its trail.
#include "character.hpp"
#include "pages.hpp"

#include <iostream>

namespace {

using Vec = abut::Vec3<double>;

/// Rolling ground from -20 to 20 along x and y, which is level where x is positive.
abut::Mesh hills() {
  constexpr int kSide = 81;
  std::vector<Vec> vertices;
  std::vector<abut::Corners> triangles;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const double x = column * 0.5 - 20;
      const double y = row * 0.5 - 20;
      vertices.push_back({x, y, x < 0 ? 0.8 * std::sin(0.6 * x) * std::cos(0.5 * y) : 0});
      const int corner = row * kSide + column;
      if (row + 1 == kSide || column + 1 == kSide) continue;
      triangles.push_back({corner, corner + 1, corner + kSide + 1});
      triangles.push_back({corner, corner + kSide + 1, corner + kSide});
    }
  }
  return {vertices, triangles};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1) example::page_folder = argv[1];
  abut::World world;
  const auto add_block = [&](const Vec& low, const Vec& high) {
    world.add({.shape = abut::Aabb<double>{low, high}, .is_static = true});
  };
  world.add({.shape = hills(), .is_static = true});
  // A wall of six blocks stands between the second goal and the third.
  for (int k = 0; k < 6; ++k) add_block({3, k - 6.0, 0}, {3.5, k - 5.0, 2.5});
  // Eight steps lead up to a landing.
  for (int k = 0; k < 8; ++k) add_block({8 + 0.4 * k, 4, 0.25 * k}, {14, 7, 0.25 * (k + 1)});

  example::Character character(world, {-15, -12, 3});
  const Vec goals[] = {{-12, 9}, {1, -5}, {6, 3}, {6, 5.5}, {13, 5.5}, {17, 0}};
  constexpr double kStep = 1.0 / 60;
  constexpr double kSpeed = 4;
  int reached = 0;
  std::vector<abut::Part> trail;
  const abut::Shape mark = abut::Capsule<double>{{0, 0, 0.4}, {0, 0, 1.5}, 0.3};
  for (const Vec& goal : goals) {
    for (int frame = 0; frame < 1200; ++frame) {
      const Vec way = {goal.x - character.feet().x, goal.y - character.feet().y, 0};
      if (norm(way) < 0.1 && character.is_on_ground()) {
        std::cout << "at goal " << ++reached << " after " << frame << " frames, at the height "
                  << character.feet().z << "\n";
        break;
      }
      character.walk(abut::normalized(way) * kSpeed, kStep);
      if (frame % 20 == 19)
        trail.push_back({"trail", at(mark, abut::Pose<double>{character.feet()})});
    }
  }
  example::write_page("walk", {trail, &world});
  std::cout << "reached " << reached << " of " << std::size(goals) << " goals\n";
}
