// The controller of examples/character.hpp, against distances that owe nothing to the library.
#include "../../examples/character.hpp"

#include "support/meshes.hpp"

namespace abut::test::walking {
namespace {

using example::Character;

double to_segment(const V& point, const V& from, const V& to) {
  const V along = to - from;
  return norm(from + along * std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) -
              point);
}

double to_triangle(const V& point, const Triangle<double>& t) {
  const V normal = cross(t.b - t.a, t.c - t.a);
  double least = kInf;
  bool is_over = true;
  for (int k = 0; k < 3; ++k) {
    least = std::min(least, to_segment(point, t[k], t[(k + 1) % 3]));
    is_over = is_over && dot(cross(t[(k + 1) % 3] - t[k], point - t[k]), normal) >= 0;
  }
  return is_over ? std::abs(dot(point - t.a, normal)) / norm(normal) : least;
}

/// A world, and all its surfaces as triangles.
class Level {
 public:
  World world;

  void add_mesh(const Soup& soup) {
    world.add({.shape = soup.mesh(), .is_static = true});
    record(soup);
  }

  Shape block(const V& center, const V& half, const Mat3<double>& axes = {}) {
    record(cube(1).moved({center, {axes.x * half.x, axes.y * half.y, axes.z * half.z}}));
    return Box<double>{center, half, axes};
  }

  void add(const Shape& shape) { world.add({.shape = shape, .is_static = true}); }

  /// From the capsule to the nearest surface, or 0.1 if that is farther.
  double clearance(const V& feet) const {
    double least = Character::kRadius + 0.1;
    for (const Triangle<double>& t : triangles_) {
      const Aabb<double> box = bounds(t);
      if (feet.x < box.min.x - least || feet.x > box.max.x + least || feet.y < box.min.y - least ||
          feet.y > box.max.y + least)
        continue;
      // The distance is convex along the capsule's axis.
      const auto at_height = [&](double z) { return to_triangle(feet + V{0, 0, z}, t); };
      double low = Character::kRadius;
      double high = Character::kHeight - Character::kRadius;
      if (at_height(low + 1e-7) > at_height(low)) high = low;
      while (high - low > 1e-8) {
        const double third = (high - low) / 3;
        at_height(low + third) < at_height(high - third) ? high -= third : low += third;
      }
      least = std::min(least, at_height(low));
    }
    return least - Character::kRadius;
  }

  double least_clearance(const V& from, const V& to) const {
    const int samples = 2 + static_cast<int>(norm(to - from) / 0.03);
    double least = kInf;
    for (int k = 1; k <= samples; ++k)
      least = std::min(least, clearance(from + (to - from) * (1.0 * k / samples)));
    return least;
  }

 private:
  void record(const Soup& soup) {
    for (std::size_t i = 0; i < soup.triangles.size(); ++i) triangles_.push_back(soup.triangle(i));
  }

  std::vector<Triangle<double>> triangles_;
};

/// A yard from -6 to 6, with walls of blocks around it and hills where x is negative.
void build_yard(Level& level) {
  Soup ground = sheet(16).scaled(14).moved(shift(-7, -7, 0));
  for (V& p : ground.vertices) p.z = p.x < 0 ? 0.5 * std::sin(p.x) * std::cos(0.9 * p.y) : 0;
  level.add_mesh(ground);
  for (int k = 0; k < 7; ++k) {
    for (const double side : {-6.5, 6.5}) {
      level.add(level.block({side, 2.0 * k - 6, 4}, {0.5, 1, 5}));
      level.add(level.block({2.0 * k - 6, side, 4}, {1, 0.5, 5}));
    }
  }
}

/// Five steps of 0.25 that lead up along x from 2, to a landing at the wall.
void build_stairs(Level& level) {
  std::vector<Shape> steps;
  steps.reserve(5);
  for (int k = 0; k < 5; ++k)
    steps.push_back(level.block({4 + 0.2 * k, 4.5, 0.125 + 0.25 * k}, {2 - 0.2 * k, 1.5, 0.125}));
  level.add(Compound(steps));
}

constexpr double kFrame = 1.0 / 60;

void walk_for(Character& character, const V& velocity, int frames) {
  for (int frame = 0; frame < frames; ++frame) character.walk(velocity, kFrame);
}

TEST(Character, KeepsItsPaceAlongAWallAndStopsInTheCorner) {
  Level level;
  build_yard(level);
  constexpr double kLimit = 6 - Character::kRadius - Character::kSkin;
  Character character(level.world, {5, -5, 0.5});
  walk_for(character, {}, 60);
  walk_for(character, {3, 3, 0}, 180);
  EXPECT_CLOSE(character.feet(), (V{kLimit, 4, Character::kSkin}), 1e-5);
  walk_for(character, {3, 3, 0}, 5000);
  EXPECT_CLOSE(character.feet(), (V{kLimit, kLimit, Character::kSkin}), 1e-5);
  walk_for(character, {-3, 0, 0}, 60);
  EXPECT_CLOSE(character.feet(), (V{kLimit - 3, kLimit, Character::kSkin}), 1e-5);
}

TEST(Character, ClimbsStepsButNotALedge) {
  Level level;
  build_yard(level);
  build_stairs(level);
  Character climber(level.world, {1, 4.5, 0.1});
  walk_for(climber, {2, 0, 0}, 180);
  EXPECT_NEAR(climber.feet().z, 1.25 + Character::kSkin, 1e-5);
  Character beside(level.world, {4.5, 1, 0.1});
  walk_for(beside, {0, 2, 0}, 180);
  EXPECT_CLOSE(beside.feet(), (V{4.5, 3 - Character::kRadius - Character::kSkin, Character::kSkin}),
               1e-5);
}

TEST(Character, NeitherSticksNorEntersAnythingOnLongWalks) {
  for (int seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Level level;
    build_yard(level);
    build_stairs(level);
    for (int k = 0; k < 10; ++k) {
      const V place = {random.uniform(-5, 5), random.uniform(-5, 2), random.uniform(0, 0.4)};
      const Mat3<double> axes = random.pose().rotation;
      k % 2 == 0 ? level.add(level.block(place, V{0.6, 0.5, 0.4} + random.vector(0.3), axes))
                 : level.add_mesh(octahedron().scaled(0.7).moved({place, axes}));
    }
    Character character(level.world, {1, 4, 2});
    V velocity;
    int free_frames = 0;
    int blocked_frames = 0;
    for (int frame = 0; frame < 5000; ++frame) {
      if (frame % 100 == 0)
        velocity = normalized(V{random.uniform(), random.uniform(), 0}) * random.uniform(1, 8);
      if (random.integer(0, 150) == 0) character.jump(4);
      const V start = character.feet();
      const V stride = velocity * kFrame;
      character.walk(velocity, kFrame);
      const std::vector<V>& path = character.path();
      for (std::size_t k = 1; k < path.size(); ++k)
        ASSERT_GT(level.least_clearance(path[k - 1], path[k]), Character::kSkin - 1e-5) << frame;
      ASSERT_GT(character.feet().z, -1) << frame;

      // Whatever stops a stride must be in its way, and the stride must lead into it.
      if (path[1] == start + stride || path[1].z != start.z) {
        ++free_frames;
        continue;
      }
      ++blocked_frames;
      const double stopped = level.clearance(path[1]);
      ASSERT_LT(stopped, Character::kSkin + 1e-5) << frame;
      double ahead = kInf;
      for (double share = 1; share > 1e-4; share /= 2)
        ahead = std::min(ahead, level.clearance(path[1] + stride * share));
      ASSERT_LT(ahead, Character::kSkin) << frame;
      // Up the one slope that is in the way, the character goes on.
      const V end = character.feet();
      if (level.clearance(start + stride + V{0, 0, norm(stride) / 2}) > Character::kSkin &&
          level.clearance(start + V{0, 0, norm(stride) / 2}) > Character::kSkin) {
        ASSERT_GT(dot(end - start, stride), 0.3 * dot(stride, stride)) << frame;
      }
    }
    EXPECT_GT(free_frames, 500);
    EXPECT_GT(blocked_frames, 500);
  }
}

}  // namespace
}  // namespace abut::test::walking
