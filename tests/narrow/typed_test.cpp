// The typed verbs: in float, on plain lanes, and without allocating.
#include "support/convex.hpp"

#include <abut/math/plain_lanes.hpp>
#include <abut/narrow/dispatch/kernels.hpp>

#include <atomic>

namespace {
std::atomic<long> allocations = 0;
}  // namespace

// These replace the allocator of the whole test program. Out of line, so that they stay a pair.
ABUT_NEVER_INLINE void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size + 1);
}
ABUT_NEVER_INLINE void* operator new(std::size_t size) {
  if (void* const memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
ABUT_NEVER_INLINE void operator delete(void* memory) noexcept { std::free(memory); }
ABUT_NEVER_INLINE void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace abut::test {
namespace {

TEST(Typed, ConvexQueriesDoNotAllocate) {
  Random random(1);
  std::vector<Shape> shapes(kBoundedKinds + 1);
  const long at_start = allocations;
  for (int kind = 0; kind <= kBoundedKinds; ++kind) shapes[kind] = random_shape(random, kind);
  const long before = allocations;
  ASSERT_GT(before, at_start);
  int hits = 0;
  for (const Shape& a : shapes) {
    for (int kind = 0; kind < kBoundedKinds; ++kind) {
      const auto b = at(shapes[kind], random.pose(0.5));
      hits += int{intersects(a, b)} + int{distance(a, b).distance <= 0} + contact(a, b).count;
    }
  }
  EXPECT_EQ(allocations, before);
  EXPECT_GT(hits, 100);
}

/// Calls `use` with a few shapes in float.
template <class Use>
void with_float_shapes(Random& random, const Use& use) {
  const auto v = [&](double size) { return cast<float>(random.vector(size)); };
  const Vec3<float> size = detail::abs(v(0.5)) + Vec3<float>{0.2F, 0.2F, 0.2F};
  use(Sphere<float>{v(0.2), size.x});
  use(Capsule<float>{v(0.6), v(0.6), size.y / 2});
  use(Box<float>{v(0.2), size});
  use(Tetrahedron<float>{v(1), v(1), v(1), v(1)});
  use(Cylinder<float>{v(0.2), size.x, size.z});
}

// This is the accuracy that docs/conventions.md states for float.
TEST(Typed, FloatIsWithinATenThousandthOfTheSize) {
  Random random(2);
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    with_float_shapes(random, [&](const auto& a) {
      with_float_shapes(random, [&](const auto& b) {
        P pose = random.pose(0.8);
        if (round % 2 == 0) {  // near contact
          const Distance<double> gap = distance(Shape(a), at(b, pose));
          pose.position -=
              gap.normal * (gap.distance + random.uniform() * std::pow(10, -random.integer(2, 8)));
        }
        SCOPED_TRACE(std::string(typeid(a).name()) + typeid(b).name());
        const auto placed = at(b, cast<float>(pose));
        const Distance<float> single = distance(a, placed);
        const double exact = distance(Shape(a), Shape(placed)).distance;
        ASSERT_NEAR(single.distance, exact, 1e-4) << round;
        ASSERT_TRUE(intersects(a, placed) || exact > 0) << round;
        ASSERT_TRUE(contact(a, placed).count > 0 || exact > 0) << round;
      });
    });
  }
}

template <class A, class B>
void expect_same_on_plain_lanes(const A& a, const B& b, const P& pose) {
  using Plain = detail::Kernels<detail::PlainLanes, A, B>;
  const detail::PosedProxies<A, B> proxies = {a, {}, b, pose};
  const double expected = detail::Compiled<A, B>::distance(proxies, kInf, nullptr).distance;
  ASSERT_NEAR(Plain{}.distance(proxies, kInf, nullptr).distance, expected, 1e-7);
  ASSERT_EQ(Plain::intersects(proxies, 0, nullptr), expected <= 0);
  Manifold<double> plain;
  Manifold<double> compiled;
  Plain{}.contact(proxies, {}, plain);
  detail::Compiled<A, B>::contact(proxies, {}, compiled);
  ASSERT_EQ(plain.count, compiled.count);
  using Own = detail::StackWorkspace<detail::kMaxCornersWithoutHulls>;
  Manifold<double> in_own_kernel;
  detail::Kernels<detail::PlainLanes, A, B, Own>{}.contact(proxies, {}, in_own_kernel);
  ASSERT_EQ(in_own_kernel.count, compiled.count);
}

// Device code runs the kernels on plain lanes.
TEST(Typed, PlainLanesAgreeWithSimd) {
  Random random(3);
  for (int i = 0; i < 500; ++i) {
    const Shape a = random_shape(random, i % kBoundedKinds);
    const Shape b = random_shape(random, i / kBoundedKinds % kBoundedKinds);
    expect_same_on_plain_lanes(a.ref().proxy(), b.ref().proxy(), random.pose(0.7));
    const Tetrahedron<double> t = {random.vector(), random.vector(), random.vector(),
                                   random.vector()};
    expect_same_on_plain_lanes(Box<double>{.half_extents = {0.3, 0.4, 0.5}}, t, random.pose(0.7));
  }
}

}  // namespace
}  // namespace abut::test
