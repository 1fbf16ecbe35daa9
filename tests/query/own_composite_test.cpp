// A composite shape that the library does not know. It is defined and registered here alone, and
// every verb on it must agree with trying each of its pieces.
#include "support/convex.hpp"
#include "support/overlaps.hpp"

namespace abut::test {

/// Upright posts at x = 0, 1, 2 and so on, which are boxes and capsules in turn.
struct Fence {
  int posts = 0;
  /// Counts the pieces that queries look at.
  int* visits = nullptr;
};

class FenceComposite final : public detail::Composite {
 public:
  static constexpr V kHalfPost = {0.2, 0.2, 0.7};

  explicit FenceComposite(const Fence& fence) : fence_(fence) {}

  static auto with_post(int index, const auto& use) {
    const V middle = {1.0 * index, 0, 0};
    return index % 2 == 0 ? use(Box<double>{middle, kHalfPost})
                          : use(Capsule<double>{middle - V{0, 0, 0.5}, middle + V{0, 0, 0.5}, 0.2});
  }

  std::int32_t piece_count() const override { return fence_.posts; }

  void with_piece(std::int32_t index, const P& pose, detail::PieceUse use) const override {
    if (fence_.visits != nullptr) ++*fence_.visits;
    with_post(index, [&](const auto& post) { use({detail::AnyProxy<double>(post), pose}); });
  }

  Aabb<double> local_bounds() const override {
    return fence_.posts > 0 ? Aabb<double>{-kHalfPost, V{fence_.posts - 1.0, 0, 0} + kHalfPost}
                            : Aabb<double>::empty();
  }

  void search_near(const detail::RoundedBox& region, const detail::Collector& collector,
                   detail::CandidateTest test) const override {
    const auto gap = [&](int index) {
      return std::abs(index - region.box.center.x) - width_of(region);
    };
    test_by_rising(gap, collector, test);
  }

  void search_ray(const detail::RoundedRay& region, const detail::Collector& collector,
                  detail::CandidateTest test) const override {
    const auto t = [&](int index) {
      return arrival(index - region.ray.origin.x, region.ray.direction.x,
                     width_of({{}, region.radius}));
    };
    test_by_rising(t, collector, test);
  }

  void search_sweep(const detail::SweptBox& region, const detail::Collector& collector,
                    detail::CandidateTest test) const override {
    const double speed = region.travel.x / (region.to - region.from);
    const auto time = [&](int index) {
      return region.from +
             arrival(index - region.start.box.center.x, speed, width_of(region.start));
    };
    test_by_rising(time, collector, test);
  }

 private:
  /// Along x, a region farther than this from the middle of a post is clear of it.
  static double width_of(const detail::RoundedBox& region) {
    return abut::bounds(Box<double>{{}, region.box.half_extents, region.box.axes}).max.x +
           region.radius + kHalfPost.x + 1e-9;
  }

  /// When something that goes along x at `speed` comes within `width` of a place that is `ahead`.
  static double arrival(double ahead, double speed, double width) {
    if (std::abs(ahead) <= width) return 0;
    return ahead * speed > 0 ? (std::abs(ahead) - width) / std::abs(speed) : kInf;
  }

  void test_by_rising(FunctionRef<double(int)> key, const detail::Collector& collector,
                      detail::CandidateTest test) const {
    std::vector<std::pair<double, int>> order(fence_.posts);
    for (int index = 0; index < fence_.posts; ++index) order[index] = {key(index), index};
    std::ranges::sort(order);
    for (const auto& [value, index] : order) {
      if (value <= collector.bound()) test(index);
    }
  }

  const Fence& fence_;
};

}  // namespace abut::test

template <>
struct abut::detail::ViewOf<abut::test::Fence> {
  using Type = test::FenceComposite;
};

namespace abut::test {
namespace {

struct Unregistered {};
struct WithoutSearches : detail::Composite {
  std::int32_t piece_count() const override;
};
static_assert(detail::ShapeLike<Fence> && !detail::ShapeLike<Unregistered>);
static_assert(std::is_abstract_v<WithoutSearches>, "a view that lacks something cannot be made");

constexpr Fence kFence = {5};
constexpr int kOtherKinds = kConvexKinds + 5;

std::vector<Shape> posts_of(const Fence& fence, const P& pose) {
  std::vector<Shape> posts(fence.posts);
  for (int index = 0; index < fence.posts; ++index)
    FenceComposite::with_post(index, [&](const auto& post) { posts[index] = at(post, pose); });
  return posts;
}

/// Every kind of convex shape, and then every kind of composite.
Shape other_than_a_fence(Random& random, int kind) {
  const Soup ball = blob(1).scaled(0.5);
  switch (kind - kConvexKinds) {
    case 0: return ball.mesh();
    case 1: return cube(3).mesh();  // it may hold whole posts
    case 2: return Deformable(ball.vertices, ball.triangles, {.thickness = 0.05});
    case 3: return Compound({Sphere<double>{{0, 0, 0.5}, 0.3}, ball.mesh(false)});
    case 4: return Fence{2};
    default: return random_shape(random, kind, 0.5);
  }
}

P near_a_fence(Random& random, const P& fence) {
  return fence * shift(random.uniform(-1, 5), 0, 0) * random.pose(1.2);
}

TEST(OwnComposite, PairsAgreeWithEachPost) {
  Random random(1);
  int hits = 0;
  for (int round = 0; round < 12 * kOtherKinds; ++round) {
    SCOPED_TRACE(round);
    const int kind = round % kOtherKinds;
    const P pose = random.pose(9);
    const auto fence = at(kFence, pose);
    const Shape other = at(other_than_a_fence(random, kind), near_a_fence(random, pose));
    const std::vector<Shape> posts = posts_of(kFence, pose);
    double least = kInf;
    for (const Shape& post : posts) least = std::min(least, distance(post, other).distance);
    hits += least <= 0 ? 1 : 0;

    const Distance<double> gap = distance(fence, other);
    if (least > 0 || (kind >= kBoundedKinds && kind < kConvexKinds)) {
      ASSERT_NEAR(gap.distance, least, 1e-9);
      ASSERT_NEAR(distance(posts.at(gap.child_a), other).distance, least, 1e-9);
      ASSERT_NEAR(distance(other, Shape(fence)).distance, least, 1e-6);
    } else {
      const P back = {gap.normal * (gap.distance - 1e-6)};
      ASSERT_LE(gap.distance, least + 1e-6);
      ASSERT_FALSE(intersects(at(fence, back), other));
      ASSERT_TRUE(intersects(at(posts.at(gap.child_a), back), other, {.margin = 2e-6}));
    }
    ASSERT_EQ(intersects(fence, other), least <= 0);
    ASSERT_EQ(intersects(other, fence, {.margin = 0.3}), least <= 0.3);
    ASSERT_EQ(distance(fence, other, {.max_distance = 0.3}).distance == kInf, least > 0.3);
    if (kind == kConvexKinds - 1 || kind == kConvexKinds - 2) {
      EXPECT_REFUSED(contacts(fence, other), "no contact manifold");
      continue;
    }
    const std::vector<Manifold<double>> found = contacts(fence, other, {.margin = 0.1});
    if (least <= 0) {
      ASSERT_LE(deepest_of(found).penetration, 0);
      continue;
    }
    for (int index = 0; index < kFence.posts; ++index) {
      std::vector<Manifold<double>> own = found;
      std::erase_if(own, [&](const Manifold<double>& m) { return m.child_a != index; });
      const auto wanted = contacts(posts[index], other, {.margin = 0.1});
      ASSERT_EQ(own.empty(), wanted.empty());
      if (own.empty()) continue;
      EXPECT_NEAR(deepest_of(own).penetration, deepest_of(wanted).penetration, 1e-9);
      // The two iterate in different frames, and a normal is known to the root of a gap's error.
      const double slack = is_curved_kind(kind) ? 1e-3 : 1e-9;
      EXPECT_CLOSE(deepest_of(own).normal, deepest_of(wanted).normal, slack);
    }
  }
  EXPECT_GT(hits, 3 * kOtherKinds);
  EXPECT_LT(hits, 9 * kOtherKinds);
}

TEST(OwnComposite, RaysAndPointsAgreeWithEachPost) {
  Random random(2);
  int hits = 0;
  for (int round = 0; round < 500; ++round) {
    SCOPED_TRACE(round);
    const P pose = random.pose(9);
    const auto fence = at(kFence, pose);
    const std::vector<Shape> posts = posts_of(kFence, pose);
    const V point = pose * (V{random.uniform(-1, 5), 0, 0} + random.vector(0.5));
    const Ray<double> ray = {
        point, round % 50 == 0 ? V{} : pose * V{random.uniform(0, 4), 0.2, 0} - point};
    RayHit<double> first;
    double to_surface = kInf;
    double least = kInf;
    auto box = Aabb<double>::empty();
    for (int index = 0; index < kFence.posts; ++index) {
      if (const RayHit<double> hit = raycast(posts[index], ray, {.max_t = 2}); hit.t < first.t)
        first = {true, hit.t, hit.normal, kNoIndex, index};
      to_surface = std::min(to_surface, closest_point(posts[index], point).distance);
      least = std::min(least, signed_distance(posts[index], point));
      box = merge(box, bounds(posts[index]));
    }
    hits += first.hit ? 1 : 0;
    const RayHit<double> hit = raycast(fence, ray, {.max_t = 2});
    ASSERT_EQ(std::tie(hit.t, hit.normal, hit.child), std::tie(first.t, first.normal, first.child));
    ASSERT_EQ(closest_point(fence, point).distance, to_surface);
    ASSERT_EQ(signed_distance(fence, point), least);
    ASSERT_EQ(contains(fence, point), least <= 0);
    ASSERT_EQ(std::pair(bounds(fence).min, bounds(fence).max), std::pair(box.min, box.max));
  }
  EXPECT_GT(hits, 150);
}

TEST(OwnComposite, CastsAgreeWithEachPost) {
  Random random(3);
  int later_hits = 0;
  for (int round = 0; round < 6 * kOtherKinds; ++round) {
    SCOPED_TRACE(round);
    const P start = random.pose(9);
    const P end =
        round % 2 == 0 ? start : start * P::from_quaternion(random.vector(), {4, 0, 1, 1});
    const P from = start * shift(0, 5, 0) * random.pose();
    const auto other =
        moving(other_than_a_fence(random, round % kOtherKinds), from, near_a_fence(random, end));
    double earliest = kInf;
    for (const Shape& post : posts_of(kFence, {}))
      earliest = std::min(earliest, time_of_impact(moving(post, start, end), other).time);
    later_hits += earliest > 0 && earliest <= 1 ? 1 : 0;
    for (const Impact<double>& impact : {time_of_impact(moving(kFence, start, end), other),
                                         time_of_impact(other, moving(kFence, start, end))}) {
      ASSERT_EQ(impact.hit, earliest <= 1);
      if (!impact.hit) continue;
      ASSERT_NEAR(impact.time, earliest, 1e-6);
      ASSERT_GE(std::max(impact.child_a, impact.child_b), 0);
    }
  }
  EXPECT_GT(later_hits, 2 * kOtherKinds);
}

TEST(OwnComposite, AWorldAgreesWithEachPost) {
  Random random(4);
  World world({.margin = 0.05});
  const BodyId fence = world.add({.shape = kFence, .layer = 2, .mask = 1});
  std::vector<BodyId> others;
  for (int kind = 0; kind < kOtherKinds; ++kind) {
    const Shape shape = other_than_a_fence(random, kind);
    const bool has_pose = shape.get_if<Deformable>() == nullptr;
    others.push_back(
        world.add({.shape = shape, .pose = has_pose ? random.pose(3) : P{}, .mask = 2}));
  }
  for (int frame = 0; frame < 10; ++frame) {
    SCOPED_TRACE(frame);
    const P pose = random.pose(1);
    const std::vector<Shape> posts = posts_of(kFence, pose);
    world.move(fence, pose);
    world.update();
    std::vector<BodyId> wanted;
    std::ranges::copy_if(others, std::back_inserter(wanted), [&](BodyId id) {
      const Shape body = at(world.body(id).shape, world.body(id).pose);
      return std::ranges::any_of(
          posts, [&](const Shape& post) { return intersects(post, body, {.margin = 0.05}); });
    });
    std::vector<BodyId> touching;
    for (const BodyContact& contact : world.contacts()) touching.push_back(contact.b);
    ASSERT_FALSE(wanted.empty());
    ASSERT_EQ(touching, wanted);
    ASSERT_EQ(world.overlapping(at(kFence, pose), {.margin = 0.05, .mask = 1}), wanted);

    const Ray<double> ray = {pose * V{3, 4, 0}, pose.rotation * V{0, -1, 0}};
    const BodyRayHit hit = world.raycast(ray, {.mask = 2});
    ASSERT_EQ(std::tie(hit.body, hit.child), std::tuple(fence, 3));
    ASSERT_NEAR(hit.t, 3.8, 1e-12);
    const auto ball =
        moving(Sphere<double>{.radius = 0.3}, P{ray.origin}, P{ray.origin + ray.direction * 7.0});
    ASSERT_NEAR(world.cast(ball, {.mask = 2}).time, 0.5, 1e-9);
  }
}

TEST(OwnComposite, TheCollectorsBoundPrunesEachSearch) {
  int visits = 0;
  const Fence fence = {1000, &visits};
  const Sphere<double> ball = {{500, 0.1, 0}, 0.3};
  EXPECT_TRUE(intersects(fence, Box<double>{.half_extents = {2000, 1, 1}}));
  EXPECT_EQ(distance(fence, ball).child_a, 500);
  EXPECT_EQ(closest_point(fence, {300.1, 0.3, 0}).child, 300);
  EXPECT_EQ(raycast(fence, {{99.5, 0, 0}, {1, 0, 0}}).child, 100);
  EXPECT_EQ(time_of_impact(fence, moving(ball, shift(600, 0, 0), shift(-600, 0, 0))).child_a, 999);
  EXPECT_LE(visits, 10);
}

TEST(OwnComposite, CompoundsDeformablesAndTheCheckTakeIt) {
  EXPECT_EQ(raycast(Compound({Fence{}, at(kFence, shift(0, 5, 0))}), {{2, 0, 0}, {0, 1, 0}}).t,
            4.8);

  const Soup cloth = sheet(2).moved(shift(1.5, -0.5, 1.7));
  const std::vector<Shape> obstacles = {kFence};
  const auto fall = [&](double time) { return cloth.moved(shift(0, 0, -2 * time)).vertices; };
  EXPECT_NEAR(
      backtrack(Deformable(cloth.vertices, cloth.triangles), fall, 1, 1e-6, {obstacles}).time, 0.5,
      1e-6);

  const CheckReport report = check(std::vector<Part>{{"fence", kFence},
                                                     {"rail", at(cube(1).mesh(), shift(2, 1.1, 0))},
                                                     {"nail", Sphere<double>{{4, 0, 0}, 0.1}}});
  EXPECT_EQ(report.treatments[0], Treatment::kSolid);
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_EQ(std::tie(report.findings[0].status, report.findings[0].a),
            std::tuple(Status::kInside, 2));
  EXPECT_EQ(report.findings[1].status, Status::kPenetrating);
  EXPECT_NEAR(report.findings[1].overlap.thickness, 0.1, 0.005);
}

}  // namespace
}  // namespace abut::test
