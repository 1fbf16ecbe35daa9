// An update keeps records, lists and manifolds from earlier ones. A fresh world is the oracle.
#include "support/convex.hpp"
#include "support/interrupts.hpp"
#include "support/meshes.hpp"
#include "support/threads.hpp"

#include <abut/world/snapshot.hpp>

#include <numbers>

namespace abut::test {
namespace {

using PairList = std::vector<BodyPair>;

P turned(const V& axis, double angle, const V& position = {}) {
  return P::from_quaternion(position, Quat<double>::from_axis_angle(axis, angle));
}

Shape placed(const World& world, BodyId id) {
  return at(world.body(id).shape, world.body(id).pose);
}

PairList pairs_of(const World& world) {
  PairList pairs;
  for (const BodyContact& contact : world.contacts()) pairs.push_back({contact.a, contact.b});
  return pairs;
}

PairList missing_from(const PairList& a, const PairList& b) {
  PairList rest;
  std::ranges::set_difference(a, b, std::back_inserter(rest));
  return rest;
}

PairList sorted(std::span<const BodyPair> pairs) {
  PairList copy(pairs.begin(), pairs.end());
  std::ranges::sort(copy);
  return copy;
}

double deepest(std::span<const Manifold<double>> manifolds) {
  double least = kInf;
  for (const Manifold<double>& manifold : manifolds) {
    for (const Contact<double>& contact : manifold) least = std::min(least, contact.penetration);
  }
  return least;
}

/// The same bodies, with every pair tested where it is now.
World fresh_copy(const World& world) {
  detail::WorldSnapshot snapshot = detail::take_snapshot(world);
  snapshot.options.reuse_distance = 0;
  snapshot.reused.clear();
  snapshot.is_current = true;
  ThreadPool one(1);
  return restore_world(snapshot, &one);
}

void expect_same_manifolds(const World& a, const World& b, double tolerance) {
  ASSERT_EQ(pairs_of(a), pairs_of(b));
  for (std::size_t i = 0; i < a.contacts().size(); ++i) {
    const auto first = a.contacts()[i].manifolds;
    const auto second = b.contacts()[i].manifolds;
    ASSERT_EQ(first.size(), second.size()) << i;
    for (std::size_t k = 0; k < first.size(); ++k) {
      ASSERT_EQ(first[k].count, second[k].count) << i;
      EXPECT_CLOSE(first[k].normal, second[k].normal, tolerance);
      for (int n = 0; n < first[k].count; ++n) {
        EXPECT_EQ(first[k].contacts[n].id, second[k].contacts[n].id);
        EXPECT_CLOSE(first[k].contacts[n].position, second[k].contacts[n].position, tolerance);
        EXPECT_NEAR(first[k].contacts[n].penetration, second[k].contacts[n].penetration, tolerance);
      }
    }
  }
}

/// Worlds that get the same random edits. Most rounds change so few bodies that an update follows
/// their lists, and some so many that it merges.
class History {
 public:
  std::vector<World> worlds;

  History(const WorldOptions& options, int count, int seed) : random_(seed) {
    for (int k = 0; k < count; ++k) worlds.emplace_back(options);
    const Body floor = {.shape = HalfSpace<double>{}, .pose = shift(0, 0, -3.5), .is_static = true};
    for (World& world : worlds) world.add(floor);
    for (int k = 0; k < 250; ++k) add();
  }

  void play(int round) {
    const int edits = round % 40 == 39 ? 60 : random_.integer(0, 8);
    for (int k = 0; k < edits; ++k) edit();
    if (round % 25 > 20) std::ranges::for_each(worlds[0].ids(), [&](BodyId id) { nudge(id); });
  }

 private:
  void apply(const auto& change) { std::ranges::for_each(worlds, change); }

  void add() {
    const Body body = random_body();
    apply([&](World& world) { world.add(body); });
  }

  void move(BodyId id, const P& pose) {
    apply([&](World& world) { world.move(id, pose); });
  }

  /// Each body drifts its own way, so that small steps add up.
  void nudge(BodyId id) {
    Random own(id.value);
    const V step = own.vector(0.004) + random_.vector(0.001);
    move(id, worlds[0].body(id).pose * turned(own.direction(), own.uniform() * 0.003, step));
  }

  void edit() {
    const std::vector<BodyId> ids = worlds[0].ids();
    const BodyId id = ids[random_.integer(0, static_cast<int>(ids.size()) - 1)];
    const std::vector<BodyId> near = worlds[0].overlapping(placed(worlds[0], id));
    Body body = worlds[0].body(id);
    const int action = id == ids[0] ? 9 : random_.integer(0, 9);
    if (action == 0) add();
    if (action == 1) apply([&](World& world) { world.remove(id); });
    if (action == 2) body.shape = random_body().shape;
    if (action == 3) body.is_static = !body.is_static;
    if (action == 2 || action == 3) apply([&](World& world) { world.replace(id, body); });
    if (action == 4 && near.back() != id) {
      const auto flip = worlds[0].is_excluded(id, near.back()) ? &World::include : &World::exclude;
      apply([&](World& world) { (world.*flip)(id, near.back()); });
    }
    if (action == 5 || action == 6) move(id, random_.pose(4));
    if (action > 6) nudge(id);
  }

  /// Its pairs do not iterate, so that their results do not depend on a cache.
  Body random_body() {
    const Box<double> box = {.half_extents = V{0.4, 0.4, 0.4} + random_.vector(0.2)};
    const Capsule<double> capsule = {{}, random_.vector(0.7), 0.2};
    const int kind = random_.integer(0, 19);
    const Shape shape = kind == 0   ? Shape(cube(0.3).mesh())
                        : kind == 1 ? Shape(Compound({box, capsule}))
                        : kind < 5  ? Shape(Sphere<double>{random_.vector(0.2), 0.4})
                        : kind < 9  ? Shape(at(capsule, random_.pose(0.3)))
                                    : Shape(box);
    return {.shape = shape, .pose = random_.pose(4), .is_static = random_.integer(0, 3) == 0};
  }

  Random random_;
};

void expect_events(const World& world, const PairList& before, const PairList& now) {
  EXPECT_EQ(PairList(world.began().begin(), world.began().end()), missing_from(now, before));
  EXPECT_EQ(sorted(world.ended()), missing_from(before, now));
}

void expect_lists(const World& world, const PairList& before, const PairList& now) {
  ASSERT_EQ(pairs_of(world), now);
  EXPECT_EQ(PairList(world.persisted().begin(), world.persisted().end()),
            missing_from(now, missing_from(now, before)));
}

TEST(WorldUpdates, AgreeWithAFreshWorldThoughSomeAreInterrupted) {
  for (const bool reduce : {false, true}) {
    History history({.margin = 0.02, .reduce = reduce}, 1, int{reduce});
    World& world = history.worlds[0];
    ThreadPool one(1);
    PairList before;
    int interrupted = 0;
    for (int round = 0; round < 120 && !HasFailure(); ++round) {
      SCOPED_TRACE(round);
      history.play(round);
      const auto update = [&] { world.update({&one}); };
      if (is_interrupted_after(round % 7 == 3 ? round / 7 : INT64_MAX, update)) {
        EXPECT_TRUE(world.contacts().empty() && world.persisted().empty() && world.ended().empty());
        ++interrupted;
        continue;
      }
      const PairList now = world.colliding_pairs({.margin = 0.02, .executor = &one});
      expect_events(world, before, now);
      // Lists that nobody asks for must keep up all the same.
      if (round % 5 < 3) expect_lists(world, before, now);
      if (round % 5 == 0) expect_same_manifolds(world, fresh_copy(world), 0);
      before = now;
    }
    EXPECT_GT(before.size(), 100);
    EXPECT_GT(interrupted, 3);
  }
}

TEST(WorldReuseThreads, NoContactIsHiddenByMoreThanTheDistance) {
  constexpr double kMargin = 0.03;
  constexpr double kReuse = 0.02;
  for (const bool reduce : {false, true}) {
    History history({kMargin, reduce ? 4 : 1, reduce, kReuse}, 2, 2 + int{reduce});
    World& world = history.worlds[0];
    ThreadPool one(1);
    PlainThreads two;
    PairList before;
    int stale_depths = 0;
    for (int round = 0; round < 80 && !HasFailure(); ++round) {
      SCOPED_TRACE(round);
      history.play(round);
      world.update({&one});
      history.worlds[1].update({&two});
      expect_same_manifolds(world, history.worlds[1], 0);

      const PairList now = sorted(pairs_of(world));
      expect_events(world, before, now);
      expect_lists(world, before, now);
      before = now;
      const auto within = [&](double gap) {
        return world.colliding_pairs({.margin = gap, .executor = &one});
      };
      EXPECT_EQ(missing_from(within(kMargin - kReuse), now), PairList{});
      EXPECT_EQ(missing_from(now, within(kMargin + kReuse)), PairList{});
      for (const auto& [a, b, manifolds] : world.contacts()) {
        const Shape first = placed(world, a);
        const Shape second = placed(world, b);
        const bool is_joined = reduce && (world.body(a).is_static || world.body(b).is_static);
        if (is_joined || !first.ref().is_convex() || !second.ref().is_convex()) continue;
        const double error = deepest(manifolds) - distance(first, second).distance;
        EXPECT_LE(std::abs(error), kReuse + 1e-4);
        stale_depths += int{std::abs(error) > 1e-4};
        for (const Contact<double>& contact : manifolds[0])
          EXPECT_NEAR(signed_distance(second, contact.position), 0, 2e-3);
      }
    }
    EXPECT_GT(stale_depths, 0) << "nothing was reused";
  }
}

TEST(WorldReuse, ARestoredWorldGoesOnAsTheOriginal) {
  History history({.margin = 0.01, .reduce = true, .reuse_distance = 0.02}, 2, 4);
  World& world = history.worlds[0];
  World& twin = history.worlds[1];
  for (int round = 0; round < 50 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const auto restore = [&] { twin = restore_world(detail::take_snapshot(world), nullptr); };
    history.play(round);
    if (round % 6 == 1) restore();
    world.update();
    round % 6 == 4 ? restore() : twin.update();
    expect_same_manifolds(world, twin, 1e-12);
    EXPECT_TRUE(std::ranges::equal(world.began(), twin.began()));
    EXPECT_TRUE(std::ranges::equal(world.ended(), twin.ended()));
  }
  detail::WorldSnapshot damaged = detail::take_snapshot(world);
  damaged.reused.pop_back();
  EXPECT_REFUSED(restore_world(damaged, nullptr), "damaged");
}

/// A cube of side 1 that counts the calls of its support function.
struct CountedCube {
  int* calls;
};

V support(const CountedCube& shape, const V& direction) {
  ++*shape.calls;
  return {std::copysign(0.5, direction.x), std::copysign(0.5, direction.y),
          std::copysign(0.5, direction.z)};
}

/// A counted cube that rests on the ground, which is the first body or the second.
struct Resting {
  int calls = 0;
  World world{{.margin = 0.01, .reuse_distance = 1e-3}};
  BodyId ground;
  BodyId cube;

  Resting(const Shape& shape, const V& place, bool ground_is_first) {
    if (ground_is_first) ground = world.add({shape});
    cube = world.add({CountedCube{&calls}, {place}});
    if (!ground_is_first) ground = world.add({shape});
    world.update();
  }

  bool is_tested_at(const P& ground_pose, const P& cube_pose) {
    world.move(ground, ground_pose);
    world.move(cube, cube_pose);
    return is_tested();
  }

  bool is_tested() {
    calls = 0;
    world.update();
    return calls > 0;
  }
};

TEST(WorldReuse, MotionIsRelativeAndIsMeasuredAtTheSmallerBody) {
  const Box<double> slab = {{0, 0, -1}, {1e4, 1e4, 1}};
  const V far = {5e3, 0, 0.5};
  for (const Shape& ground : {Shape(slab), Shape(HalfSpace<double>{}), Shape(Compound({slab}))}) {
    for (const bool ground_is_first : {true, false}) {
      Resting pair(ground, far, ground_is_first);
      const P both = turned({1, 2, 3}, 1, {7, 8, 9});
      ASSERT_FALSE(pair.is_tested_at(both, both * P{far + V{4e-4, 0, -5e-4}}));
      const Manifold<double>& manifold = pair.world.contacts()[0].manifolds[0];
      EXPECT_CLOSE(manifold.normal, both.rotation.z * (ground_is_first ? 1.0 : -1.0), 1e-6);
      EXPECT_NEAR(deepest({&manifold, 1}), -5e-4, 1e-5);
      EXPECT_FALSE(pair.is_tested_at({}, turned({0, 1, 0}, 4e-4, far)));
      EXPECT_NEAR(deepest(pair.world.contacts()[0].manifolds), -2e-4, 1e-5);
      // A tiny turn of the ground is a long way at the cube.
      EXPECT_TRUE(pair.is_tested_at(turned({0, 1, 0}, -3e-7), {far}));
      EXPECT_TRUE(pair.is_tested_at(turned({0, 1, 0}, -3e-7), turned({0, 0, 1}, 2e-3, far)));
    }
  }
}

TEST(WorldReuse, SmallStepsAddUp) {
  Resting pair(Sphere<double>{{-1, -1, -1}, 1}, {0.09, 0.09, 0.09}, true);
  ASSERT_TRUE(pair.world.contacts().empty());
  int tests = 0;
  for (int step = 1; step <= 100; ++step) {
    const double place = 0.09 - step * 2e-4;
    tests += int{pair.is_tested_at({}, shift(place, place, place))};
    const double gap = (place + 0.5) * std::numbers::sqrt3 - 1;
    if (std::abs(gap - 0.01) > 1e-3) {
      EXPECT_EQ(pair.world.contacts().empty(), gap > 0.01) << step;
    }
  }
  EXPECT_EQ(tests, 33);
}

TEST(WorldReuse, ANewShapeIsAlwaysTested) {
  const Soup square = sheet(1).scaled(4).moved(shift(-2, -2, 0));
  Resting pair(Deformable(square.vertices, square.triangles), {0, 0, 0.5}, true);
  EXPECT_FALSE(pair.is_tested_at({}, shift(0, 0, 0.5001)));
  pair.world.deform(pair.ground, square.moved(shift(0, 0, 0.005)).vertices);
  EXPECT_TRUE(pair.is_tested());
  EXPECT_NEAR(deepest(pair.world.contacts()[0].manifolds), -0.0049, 1e-5);
  pair.world.replace(pair.ground, {Sphere<double>{{0.9, 0.9, 0}, 0.5}});
  EXPECT_TRUE(pair.is_tested());
  EXPECT_TRUE(pair.world.contacts().empty());
  EXPECT_REFUSED(World({.reuse_distance = -1}), "reuse_distance");
}

TEST(WorldReuse, TwoUnboundedBodiesAreAlwaysTested) {
  World world({.reuse_distance = 1});
  world.add({HalfSpace<double>{}});
  const BodyId plane = world.add({Plane<double>{}, shift(0, 0, 100)});
  world.update();
  EXPECT_TRUE(world.contacts().empty());
  world.move(plane, turned({1, 0, 0}, 1e-4, {0, 0, 100}));
  world.update();
  EXPECT_EQ(world.contacts().size(), 1);
}

TEST(WorldReuse, ABoxSlidesOverTheSeamsOfStaticBodies) {
  for (const double margin : {0.0, 0.02}) {
    World world({.margin = margin, .reduce = true, .reuse_distance = 0.01});
    for (const double x : {0, 1, 2})
      world.add({.shape = Box<double>{{x, 0, -0.5}, {0.5, 0.5, 0.5}}, .is_static = true});
    const BodyId box = world.add({Box<double>{.half_extents = {0.3, 0.3, 0.3}}});
    for (int step = 0; step < 700; ++step) {
      world.move(box, shift(step * 0.003, 0, 0.28));
      world.update();
      double depth = kInf;
      for (const BodyContact& contact : world.contacts()) {
        depth = std::min(depth, deepest(contact.manifolds));
        for (const Manifold<double>& manifold : contact.manifolds)
          ASSERT_GT(manifold.normal.z, 0.999) << step;
      }
      ASSERT_NEAR(depth, -0.02, 1e-5) << step;
    }
  }
}

}  // namespace
}  // namespace abut::test
