// A thick cloth at rest, on a table, and driven at obstacles and at itself.
#include "deform/feature_oracle.hpp"
#include "support/convex.hpp"

namespace abut::test::thick_cloth {
namespace {

constexpr WorldStepOptions kSeparating = {.skip_separating = true};

/// Each has its top at z = 0, out to 3 from the axis.
std::vector<Shape> tables() {
  const Soup top = sheet(5).scaled(6).moved(shift(-3, -3, 0));
  return {
      HalfSpace<double>{},
      Plane<double>{},
      Box<double>{{0, 0, -0.01}, {3, 3, 0.01}},
      Cylinder<double>{.center = {0, 0, -1}, .radius = 3, .half_height = 1},
      top.mesh(),
      cube(3).subdivided().moved(shift(0, 0, -3)).mesh(),
      Compound({Box<double>{{-1.4, 0, -1}, {1.6, 3, 1}}, Box<double>{{1.6, 0, -1}, {1.4, 3, 1}}}),
      Deformable(top.vertices, top.triangles)};
}

/// A cloth in a world, which goes only where the searches let it.
struct Driven {
  Driven(const Shape& obstacle, Soup start, double thickness) : cloth(std::move(start)) {
    world.add({.shape = obstacle, .is_static = true});
    id = world.add({Deformable(cloth.vertices, cloth.triangles,
                               {.thickness = thickness, .rest_vertices = cloth.vertices})});
  }

  BodyFeatureImpact first_impact(const std::vector<V>& next) const {
    const BodyDeformation step = {id, next};
    return world.first_impact({.deformations = {&step, 1}}, kSeparating);
  }

  /// As far as the first impact.
  void advance(const std::vector<V>& next) {
    cloth.vertices = between(cloth.vertices, next, std::min(first_impact(next).time, 1.0));
    world.deform(id, cloth.vertices);
  }

  /// The vertices of each impact stay where they are. Returns the number of searches.
  int hold_back(std::vector<V> next) {
    const BodyDeformation step = {id, next};
    for (int calls = 1;; ++calls) {
      const BodyFeatureImpacts hits = world.impacts({.deformations = {&step, 1}}, kSeparating);
      bool has_held = false;
      for (std::size_t row = 0; row < hits.size(); ++row) {
        for (int k = 0; k < 4; ++k) {
          const int vertex = hits.vertices[row][k];
          const bool is_first = hits.kinds[row] == FeatureKind::kRigid ||
                                k < (hits.kinds[row] == FeatureKind::kVertexFace ? 1 : 2);
          if (vertex < 0 || (is_first ? hits.bodies[row].a : hits.bodies[row].b) != id) continue;
          has_held = has_held || next[vertex] != cloth.vertices[vertex];
          next[vertex] = cloth.vertices[vertex];
        }
      }
      EXPECT_EQ(has_held, hits.size() > 0);
      if (has_held) continue;
      world.deform(id, cloth.vertices = next);
      return calls;
    }
  }

  World world;
  Soup cloth;
  BodyId id;
};

TEST(ThickCloth, IsFreeAtRestHoweverThick) {
  const Soup soup = sheet(10).moved(Random(1).pose(3));
  // At 0.05, the thickness of a pair is an edge's length to within rounding.
  for (const double thickness : {0.04, 0.05, 0.1, 0.3}) {
    const Deformable plain(soup.vertices, soup.triangles, {.thickness = thickness});
    const Deformable body(soup.vertices, soup.triangles,
                          {.thickness = thickness, .rest_vertices = soup.vertices});
    EXPECT_GT(proximities(plain, 0).size(), 0);
    EXPECT_EQ(proximities(body, 0).size(), 0);
    EXPECT_FALSE(first_impact(body, soup.moved(shift(1, 2, 3)).vertices));
    EXPECT_FALSE(first_impact(body, soup.vertices, {.thickness = 0.123}));
  }
  EXPECT_REFUSED(Deformable(soup.vertices, soup.triangles, {.rest_vertices = {V{}}}),
                 "1 rows in rest_vertices");
  EXPECT_REFUSED(Deformable({V{}}, {}, {.rest_vertices = {{kInf, 0, 0}}}), "rest_vertices (row 0)");
}

TEST(ThickCloth, LiftsOffAndSlidesButDoesNotSink) {
  for (int index = 0; const Shape& table : tables()) {
    for (const double height : {0.08, 0.03, 1e-4}) {
      SCOPED_TRACE(testing::Message() << "table " << index << ", height " << height);
      const Soup start = sheet(6).moved(shift(-0.5, -0.5, height));
      const Driven scene(table, start, 0.08);
      const auto hit = [&](const V& move) {
        return scene.first_impact(start.moved({move}).vertices);
      };
      EXPECT_FALSE(hit({}));
      EXPECT_FALSE(hit({0.2, 0, 1}));
      EXPECT_FALSE(hit({1.3, -0.9, 0}));
      EXPECT_LE(hit({0.1, 0, -5}).time, 1e-6);
      // One side peels off.
      std::vector<V> peeled = start.vertices;
      for (V& vertex : peeled) vertex.z += std::max(vertex.x, 0.0) * 0.2;
      EXPECT_FALSE(scene.first_impact(peeled));
    }
    ++index;
  }
}

TEST(ThickCloth, IsNeverDrivenThroughATable) {
  Random random(1);
  for (int index = 0; const Shape& table : tables()) {
    for (const double height : {0.1, 0.03, 1e-4}) {
      SCOPED_TRACE(testing::Message() << "table " << index << ", height " << height);
      Driven scene(table, sheet(3).moved(shift(-0.5, -0.5, height)), 0.08);
      for (int frame = 0; frame < trial_count(30); ++frame) {
        std::vector<V> next = scene.cloth.vertices;
        const double push = std::pow(10, random.uniform(-9, 1));
        const V slide = random.vector(0.05);
        for (V& vertex : next) vertex += V{slide.x, slide.y, -push * random.uniform(-0.2, 1)};
        frame % 2 == 0 ? scene.advance(next) : void(scene.hold_back(next));
        for (const V& vertex : scene.cloth.vertices)
          ASSERT_GT(vertex.z, std::min(height, 0.08) - 1e-5) << frame;
      }
    }
    ++index;
  }
}

TEST(ThickCloth, IsNeverDrivenThroughACornerOrABall) {
  Random random(2);
  const Soup spike = octahedron().scaled(0.3);
  for (const Shape& obstacle :
       std::vector<Shape>{Sphere<double>{.radius = 0.3}, ConvexHull(spike.vertices),
                          spike.mesh(false), Segment<double>{{-2, 0.1, 0.3}, {2, 0, 0.3}}}) {
    Driven scene(obstacle, sheet(4).moved(shift(-0.43, -0.46, 0.32)), 0.03);
    for (int frame = 0; frame < trial_count(40); ++frame) {
      const std::vector<V> before = scene.cloth.vertices;
      const std::vector<V> next =
          shaken(random, scene.cloth.moved(shift(0, 0, -0.03)).vertices, 0.02);
      frame % 3 == 0 ? scene.advance(next) : void(scene.hold_back(next));
      for (const double time : {0.25, 0.5, 0.75, 1.0}) {
        const Mesh now(between(before, scene.cloth.vertices, time), scene.cloth.triangles);
        ASSERT_GT(distance(now, obstacle).distance, 0.02 - 1e-5) << frame;
      }
    }
    EXPECT_LT(bounds(scene.cloth.mesh()).min.z, 0.1);
  }
}

TEST(ThickCloth, SlidesOnItselfAndIsNeverDrivenThrough) {
  Random random(3);
  // Two layers start within their thickness, which is near an edge's length. At rest they are
  // apart.
  const Soup lower = sheet(8);
  const Soup both = lower.beside(sheet(5).scaled(0.6).moved(shift(0.1, 0.13, 0.05)));
  std::vector<V> rest = both.vertices;
  for (std::size_t i = lower.vertices.size(); i < rest.size(); ++i) rest[i].z += 1;
  const auto upper_moved = [&](const V& move) {
    std::vector<V> next = both.vertices;
    for (std::size_t i = lower.vertices.size(); i < next.size(); ++i) next[i] += move;
    return next;
  };
  Driven scene(Point<double>{{9, 9, 9}}, both, 0);
  scene.world.replace(scene.id, {Deformable(both.vertices, both.triangles,
                                            {.thickness = 0.05, .rest_vertices = rest})});
  EXPECT_FALSE(scene.first_impact(upper_moved({0, 0, 1})));
  EXPECT_FALSE(scene.first_impact(upper_moved({0.25, 0.1, 0})));
  EXPECT_LE(scene.first_impact(upper_moved({0.1, 0, -1})).time, 1e-6);

  for (int frame = 0; frame < trial_count(60); ++frame) {
    std::vector<V> next = shaken(random, scene.cloth.vertices, 0.002);
    for (std::size_t i = 0; i < next.size(); ++i)
      next[i].z += (i < lower.vertices.size() ? 1 : -1) * std::pow(10, random.uniform(-9, 0));
    frame % 2 == 0 ? scene.advance(next) : void(scene.hold_back(next));
    const auto layer = [&](int which) {
      const auto split = both.triangles.begin() + std::ssize(lower.triangles);
      return Mesh(scene.cloth.vertices, which == 0 ? std::vector(both.triangles.begin(), split)
                                                   : std::vector(split, both.triangles.end()));
    };
    ASSERT_GT(distance(layer(0), layer(1)).distance, 0.05 - 1e-7) << frame;
  }
}

TEST(ThickCloth, IsNeverCrumpledThroughItsOwnNeighbours) {
  Random random(6);
  for (const double thickness : {0.02, 0.12, 1.0}) {
    Driven scene(Point<double>{{99, 9, 9}}, sheet(5), thickness);
    int blocked = 0;
    for (int frame = 0; frame < trial_count(60); ++frame) {
      const std::vector<V> next =
          shaken(random, scene.cloth.scaled(0.9).vertices, random.uniform(0, 0.2));
      blocked += scene.first_impact(next) ? 1 : 0;
      frame % 4 == 0 ? scene.advance(next) : void(scene.hold_back(next));
      ASSERT_EQ(self_intersections(scene.cloth.mesh()).size(), 0) << thickness << ", " << frame;
    }
    EXPECT_GT(blocked, 20);
  }
}

TEST(ThickCloth, PairsAtRestCountOnlyToKeepThemFromCrossing) {
  // The last particle is a seam: at rest it touches the face.
  const std::vector<V> rest = {{0, 0, 0}, {9, 0, 0}, {0, 9, 0}, {1, 1, 0.1}, {4, 4, 0}};
  const auto body = Deformable::from_elements(rest, {.triangles = {{0, 1, 2}}, .particles = {3, 4}},
                                              {.thickness = 0.1, .rest_vertices = rest});
  std::vector<V> next = rest;
  next[4].z = -1;
  next[3].z = 0.01;
  EXPECT_FALSE(first_impact(body, next, {.skip_separating = true}));
  next[3].z = -0.1;
  const Candidates found = candidates(body, next, 0.01);
  EXPECT_NEAR(first_impact(body, next, {.skip_separating = true}).time, 0.495, 1e-9);
  EXPECT_NEAR(found.first_impact(1, {.skip_separating = true}).time, 0.495, 1e-9);
  EXPECT_FALSE(first_impact(body, next));
  EXPECT_FALSE(found.first_impact());
  EXPECT_EQ(found.proximities(0.5).size(), 0);
  EXPECT_NEAR(backtrack(
                  body, [&](double time) { return between(rest, next, time); }, 1, 1e-3)
                  .time,
              0.495, 1e-9);
}

/// The first impact of two particles, of which only the second moves, to the height `goal`.
double second_particle_time(const Shape& obstacle, const std::vector<V>& start,
                            const std::vector<double>& thickness, double goal) {
  World world;
  world.add({obstacle});
  std::vector<V> next = start;
  next[1].z = goal;
  const BodyDeformation step = {
      world.add({Deformable::from_elements(start, {.particles = {0, 1}},
                                           {.vertex_thickness = thickness})}),
      next};
  const double time = world.first_impact({.deformations = {&step, 1}}, kSeparating).time;
  const BodyFeatureImpacts all = world.impacts({.deformations = {&step, 1}}, kSeparating);
  EXPECT_EQ(all.times, std::vector(time <= 1 ? 1 : 0, time));
  return time;
}

TEST(ThickCloth, OnePartThatRestsLetsNoOtherThrough) {
  const Shape plate = sheet(2).scaled(10).moved(shift(-5, -5, 0)).mesh();
  EXPECT_NEAR(second_particle_time(plate, {{0, 0, 0.1}, {2, 0, -0.05}}, {0.1, 0.01}, 0.05), 0.4,
              1e-9);
  EXPECT_NEAR(second_particle_time(plate, {{0, 0, 0.05}, {2, 0, -0.05}}, {0.1, 0.01}, 0.03), 0.5,
              1e-9);
  EXPECT_NEAR(
      second_particle_time(HalfSpace<double>{}, {{0, 0, 0.01}, {2, 0, 0.52}}, {0.01, 0.1}, 0.02),
      0.84, 1e-9);
  // The first is buried in a block, and the second is above a shelf.
  const Compound shelved(
      {Box<double>{{0, 0, -1}, {1, 1, 1}}, Box<double>{{3, 0, 0.1}, {1, 1, 0.005}}});
  EXPECT_NEAR(second_particle_time(shelved, {{0, 0, -0.2}, {3, 0, 0.2}}, {0.01, 0.01}, 0), 0.425,
              1e-9);
  EXPECT_EQ(second_particle_time(shelved, {{0, 0, -0.2}, {0.5, 0, -0.1}}, {0.01, 0.01}, 1), kInf);
}

TEST(ThickCloth, AnUnevenOneSlidesAndIsNeverDrivenThroughATable) {
  Random random(7);
  for (int index = 0; const Shape& table : tables()) {
    SCOPED_TRACE(index++);
    const Soup start = sheet(4).moved(shift(-0.5, -0.5, 0.01));
    DeformableOptions options;
    for (std::size_t i = 0; i < start.vertices.size(); ++i)
      options.vertex_thickness.push_back(std::pow(10, random.uniform(-3, -1.2)));
    Driven scene(table, start, 0);
    scene.world.replace(scene.id, {Deformable(start.vertices, start.triangles, options)});
    EXPECT_FALSE(scene.first_impact(start.moved(shift(1.1, 0.3, 0)).vertices));
    for (int frame = 0; frame < trial_count(30); ++frame) {
      std::vector<V> next = scene.cloth.vertices;
      const double push = std::pow(10, random.uniform(-4, 0));
      for (V& vertex : next) vertex.z -= push * random.uniform(-0.2, 1);
      frame % 2 == 0 ? scene.advance(next) : void(scene.hold_back(next));
      for (const V& vertex : scene.cloth.vertices) ASSERT_GT(vertex.z, 1e-4) << frame;
    }
  }
}

TEST(ThickCloth, APairWithAGapMayStayWhateverItsNeighboursAre) {
  // The first particle is deeper in its thickness than the second has any, or has no gap at all.
  for (const double height : {0.05, 0.0}) {
    const std::vector<V> x = {
        {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.2, 0.2, height}, {0.6, 0.2, 0.009}};
    const auto body =
        Deformable::from_elements(x, {.triangles = {{0, 1, 2}}, .particles = {3, 4}},
                                  {.vertex_thickness = {0.005, 0.005, 0.005, 0.1, 0.005}});
    EXPECT_EQ(impacts(body, x, {.skip_separating = true}).vertex_face,
              std::vector<FeatureVertices>(height == 0 ? 1 : 0, {3, 0, 1, 2}));
  }
}

TEST(WorldImpacts, ListEachVertexThatLandsAndTheFacesOverACorner) {
  Random random(4);
  World world;
  const Soup soup = sheet(6).moved(shift(-0.48, -0.47, 1));
  const std::vector<V> start = shaken(random, soup.vertices, 0.01);
  const BodyId floor = world.add({.shape = HalfSpace<double>{}, .is_static = true});
  const BodyId spike = world.add({.shape = ConvexHull(octahedron().scaled(0.01).vertices),
                                  .pose = shift(0.1, 0.07, 0.5),
                                  .is_static = true});
  const BodyId cloth = world.add({Deformable(start, soup.triangles, {.thickness = 0.001})});
  const BodyId ball = world.add({Sphere<double>{.radius = 1}, shift(5, 0, 2)});
  const std::vector<V> next = Soup{start, {}}.moved(shift(0, 0, -2)).vertices;
  const BodyDeformation fall = {cloth, next};
  const BodyMove drop = {ball, shift(5, 0, 0)};
  const BodyFeatureImpacts all = world.impacts({{&drop, 1}, {&fall, 1}});

  using enum FeatureType;
  std::map<BodyId, int> counts;
  for (std::size_t row = 0; row < all.size(); ++row) {
    const auto [a, b] = all.bodies[row];
    ++counts[a == cloth ? b : ball];
    EXPECT_NEAR(all.distances[row], 0, 1e-9);
    EXPECT_EQ(all.features(row), (NearestFeatures{a != cloth   ? kRigid
                                                  : b == spike ? kFace
                                                               : kVertex,
                                                  kRigid}));
    if (a != cloth) {
      EXPECT_NEAR(all.times[row], 0.5, 1e-9);
    } else if (b == floor) {
      EXPECT_NEAR(all.times[row], (start[all.vertices[row][0]].z - 0.001) / 2, 1e-9);
    }
  }
  EXPECT_EQ(counts, (std::map<BodyId, int>{{floor, 49}, {spike, 1}, {ball, 1}}));
}

TEST(WorldImpacts, AClothThatLandsFlatHasOneRowForEachVertex) {
  std::vector<Shape> rigid = tables();
  rigid.pop_back();
  for (const Shape& table : rigid) {
    for (const double height : {0.5, 0.03}) {
      const Driven scene(table, sheet(4).moved(shift(-0.4, -0.3, height)), 0.08);
      const std::vector<V> next = scene.cloth.moved(shift(0, 0, -1)).vertices;
      const BodyDeformation step = {scene.id, next};
      const BodyFeatureImpacts all = scene.world.impacts({.deformations = {&step, 1}}, kSeparating);
      ASSERT_EQ(all.size(), 25) << &table - rigid.data() << ", " << height;
      EXPECT_NEAR(std::ranges::max(all.times), std::max(height - 0.08, 0.0), 1e-6);
      EXPECT_NEAR(all.distances[0], std::min(height - 0.08, 0.0), 1e-6);
    }
  }
}

TEST(WorldImpacts, HoldEveryContactThatSamplingFinds) {
  Random random(5);
  std::size_t rows = 0;
  for (int trial = 0; trial < trial_count(2 * kConvexKinds + 2); ++trial) {
    SCOPED_TRACE(trial);
    const int kind = trial % (kConvexKinds + 1);
    const Shape rigid =
        kind < kConvexKinds ? random_shape(random, kind, 0.5) : Shape(blob(1).scaled(0.4).mesh());
    const Soup soup = sheet(3).moved(shift(-0.5, -0.5, 0.6));
    const std::vector<V> next = shaken(random, soup.moved(shift(0, 0, -0.6)).vertices, 0.1);
    DeformableOptions options = {.thickness = 0.01};
    for (std::size_t i = 0; i < next.size() && trial > kConvexKinds; ++i)
      options.vertex_thickness.push_back(random.uniform(0, 0.05));
    World world;
    world.add({rigid});
    const BodyDeformation step = {world.add({Deformable(soup.vertices, soup.triangles, options)}),
                                  next};
    const BodyFeatureImpacts all = world.impacts({.deformations = {&step, 1}});
    const BodyFeatureImpact first = world.first_impact({.deformations = {&step, 1}});
    ASSERT_EQ(all.size() == 0 ? kInf : std::ranges::min(all.times), first.time);
    rows += all.size();

    // Whether some row that is no later than `time` has only these vertices.
    const auto is_listed = [&](const Corners& corners, double time) {
      for (std::size_t row = 0; row < all.size(); ++row) {
        if (all.times[row] <= time && std::ranges::all_of(all.vertices[row], [&](int vertex) {
              return vertex < 0 || std::ranges::count(corners, vertex) > 0;
            }))
          return true;
      }
      return false;
    };
    for (int k = 0; k <= 10; ++k) {
      const std::vector<V> x = between(soup.vertices, next, k / 10.0);
      for (const auto& [a, b, c] : soup.triangles) {
        for (const Corners& part :
             {Corners{a, b, c}, {a, b, b}, {b, c, c}, {c, a, a}, {a, a, a}, {b, b, b}, {c, c, c}}) {
          const Triangle<double> feature = {x[part[0]], x[part[1]], x[part[2]]};
          EXPECT_TRUE(!intersects(feature, rigid, {0.01}) || is_listed(part, k / 10.0));
        }
      }
      // The proximities hold the least distance, whichever feature has it.
      world.deform(step.id, x);
      const double least = distance(world.body(step.id).shape, rigid, {.depth = false}).distance;
      const BodyProximities near = world.proximities(0.1);
      double nearest = 0.1;
      for (std::size_t row = 0; row < near.size(); ++row) {
        if (near.kinds[row] == FeatureKind::kRigid)
          nearest = std::min(nearest, near.distances[row]);
      }
      if (least > 0) {
        EXPECT_NEAR(nearest, std::min(least, 0.1), 1e-7);
      }
    }
  }
  EXPECT_GT(rows, 200);
}

}  // namespace
}  // namespace abut::test::thick_cloth
