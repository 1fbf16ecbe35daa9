// `abut::cuda`, through its build for the host.
#include "common.hpp"
#include "fields.hpp"

#include <abut/cuda/cuda.hpp>

namespace user {
namespace {

using cuda::DeviceArray;
using cuda::DeviceSpan;

constexpr cuda::Stream kStream = nullptr;

static_assert(std::is_base_of_v<Error, cuda::DeviceError>);
static_assert(std::movable<cuda::BroadPhase> && std::movable<cuda::NarrowPhase> &&
              std::movable<cuda::Scene> && std::movable<cuda::Deformable>);

TEST(Gpu, Structs) {
  EXPECT_FIELDS(DeviceSpan<int>, &T::data, &T::size);
  EXPECT_FIELDS(cuda::TreeOptions, &T::refit);
  EXPECT_FIELDS(cuda::Bodies, &T::poses, &T::shapes);
  EXPECT_FIELDS(cuda::SceneOptions, &T::margin, &T::max_contacts, &T::refit);
  EXPECT_FIELDS(cuda::SceneContacts, &T::pairs, &T::manifolds);
  EXPECT_FIELDS(cuda::FloatBodies, &T::poses, &T::shapes);
  EXPECT_FIELDS(cuda::FloatSceneContacts, &T::pairs, &T::manifolds);
  EXPECT_EQ(cuda::SceneOptions().max_contacts, 8);
  EXPECT_STREQ(cuda::DeviceError("cause").what(), "cause");
}

TEST(Gpu, Arrays) {
  ASSERT_TRUE(cuda::available());
  const std::vector<int> numbers = {1, 2, 3};
  DeviceArray<int> array;
  array.upload(numbers, kStream);
  cuda::synchronize(kStream);
  EXPECT_EQ(array.download(kStream), numbers);
  const DeviceSpan<int> items = array;
  const DeviceSpan<const int> constant = items;
  EXPECT_EQ(download(constant, kStream), numbers);
  EXPECT_EQ(array.span().data, array.data());

  DeviceArray<int> moved(std::move(array));
  moved.reset(2);
  EXPECT_EQ(moved.size(), 2U);
  EXPECT_GE(moved.capacity(), 3U);
  moved = DeviceArray<int>(std::span(numbers), kStream);
  EXPECT_EQ(std::as_const(moved).span().data, std::as_const(moved).data());
  EXPECT_EQ(moved.download(), numbers);
}

TEST(Gpu, BroadPhase) {
  const DeviceArray boxes(std::vector{bounds(kCrate), bounds(at(kBall, lifted(5))), bounds(kBall)});
  cuda::BroadPhase phase(kStream);
  EXPECT_EQ(download(phase.find_pairs(boxes)), (Pairs{{0, 2}}));
  EXPECT_EQ(download(phase.find_pairs(boxes, {.refit = true})), (Pairs{{0, 2}}));
}

TEST(Gpu, ConvexBodies) {
  const std::vector<Shape> shapes = {ConvexHull(crate_corners()), kBall};
  const DeviceArray poses(std::vector{lifted(0), lifted(1.25), lifted(4)});
  const DeviceArray shape_of_body(std::vector{0, 1, 1});
  const DeviceArray pairs(Pairs{{0, 1}, {0, 2}});
  const cuda::Bodies bodies = {.poses = poses, .shapes = shape_of_body};

  cuda::NarrowPhase narrow(shapes, kStream);
  DeviceArray<std::uint8_t> hits(2);
  DeviceArray<Distance<double>> gaps(2);
  DeviceArray<Manifold<double>> manifolds(2);
  narrow.intersects(bodies, pairs, hits, {.margin = 1});
  narrow.distance(bodies, pairs, gaps, {.max_distance = 9});
  narrow.contact(bodies, pairs, manifolds, {.max_contacts = 4});
  EXPECT_EQ(hits.download(), (std::vector<std::uint8_t>{1, 0}));
  EXPECT_CLOSE(gaps.download()[1].distance, 2.5);
  EXPECT_CLOSE(manifolds.download()[0].contacts[0].penetration, -0.25);

  cuda::Scene scene(shapes, kStream);
  const cuda::SceneContacts found = scene.contacts(bodies, {.margin = 0.5});
  EXPECT_EQ(download(found.pairs), (Pairs{{0, 1}}));
  EXPECT_AT(download(found.manifolds).at(0).normal, 0, 0, 1);
}

TEST(Gpu, Deformables) {
  cuda::Deformable body(spike_at(0.5), spike_triangles(), kStream);
  const DeviceArray next(spike_at(-0.5));
  EXPECT_CLOSE(body.first_impact(next, {.thickness = 0.25}).time, 0.25);
  body.update(next, {.refit = true});
  EXPECT_EQ(download(body.self_intersections({.skip_neighbors = true})), (Pairs{{0, 1}}));
}

TEST(Gpu, FloatsAndStreams) {
  const DeviceArray boxes(std::vector(2, Aabb<float>{{0, 0, 0}, {1, 1, 1}}));
  EXPECT_GT(cuda::memory_in_use(), 0U);
  cuda::BroadPhase phase;
  phase.set_stream(kStream);
  EXPECT_EQ(download(phase.find_pairs(boxes)), (Pairs{{0, 1}}));

  const std::vector<Shape> shapes = {kCrate, kBall};
  const DeviceArray poses(std::vector<Pose<float>>{{}, {.position = {0, 0, 1.25F}}});
  const DeviceArray pairs(Pairs{{0, 1}});
  const cuda::FloatBodies bodies = {.poses = poses};
  cuda::NarrowPhase narrow(std::vector<Shape>{kBall});
  narrow.set_stream(kStream);
  narrow.set_shapes(shapes);
  DeviceArray<std::uint8_t> hits(1);
  DeviceArray<Distance<float>> gaps(1);
  DeviceArray<Manifold<float>> manifolds(1);
  narrow.intersects(bodies, pairs, hits);
  narrow.distance(bodies, pairs, gaps);
  narrow.contact(bodies, pairs, manifolds);
  EXPECT_TRUE(hits.download()[0]);
  EXPECT_CLOSE(gaps.download()[0].distance, -0.25);
  EXPECT_AT(manifolds.download()[0].normal, 0, 0, 1);

  cuda::Scene scene(shapes);
  scene.set_stream(kStream);
  const cuda::FloatSceneContacts found = scene.contacts(bodies);
  EXPECT_EQ(download(found.pairs), (Pairs{{0, 1}}));

  cuda::Deformable body(spike_at(-0.5), spike_triangles());
  body.set_stream(kStream);
  EXPECT_EQ(body.self_intersections().size, 1U);
}

}  // namespace
}  // namespace user
