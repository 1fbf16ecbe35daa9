// The order of work on streams. Each input is written late on a non-blocking stream, and each
// result is read at once on the default one.
#include "cuda/batch.hpp"
#include "cuda/streams.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

/// An array that has its values only once a stream has got there.
template <class T>
struct LateArray {
  DeviceArray<T> source;
  DeviceArray<T> items;

  explicit LateArray(const std::vector<T>& values)
      : source(values), items(std::vector<T>(values.size())) {}

  /// Allocating can wait for the whole device, which would hide a fault. So `call` has its buffers
  /// from a first run, on items that are all zero.
  template <class Call>
  auto given_to(cuda::Stream stream, const Call& call) {
    call(items);
    copy_late(items.data(), source.data(), items.size() * sizeof(T), stream);
    auto result = call(items);
    EXPECT_TRUE(is_idle(stream));
    return result;
  }
};

template <class Real>
std::vector<Pose<Real>> in_a_row(int count) {
  std::vector<Pose<Real>> poses;
  while (std::ssize(poses) < count)
    poses.push_back({{0, 0, static_cast<Real>(poses.size()) * Real(1.5)}});
  return poses;
}

const std::vector<Shape>& tall_shapes() {
  static const std::vector<Shape> kShapes = {
      Sphere<double>{.radius = 1}, Box<double>{.half_extents = {1, 1, 1}},
      Box<double>{.half_extents = {2, 2, 1}}, Cylinder<double>{.radius = 1, .half_height = 1}};
  return kShapes;
}

template <class Real>
void expect_pairs_in_order(cuda::NarrowPhase& narrow, cuda::Stream stream) {
  const DeviceArray pairs(std::vector<IndexPair>{{0, 1}, {1, 2}, {2, 3}, {0, 3}});
  DeviceArray<std::uint8_t> hits(4);
  DeviceArray<Distance<Real>> gaps(4);
  DeviceArray<Manifold<Real>> manifolds(4);
  const auto late = [&](auto& out, const auto& verb) {
    return LateArray(in_a_row<Real>(4)).given_to(stream, [&](const auto& poses) {
      verb(poses);
      return out.download();
    });
  };
  EXPECT_EQ(late(hits, [&](const auto& poses) { narrow.intersects({poses}, pairs, hits); }),
            (std::vector<std::uint8_t>{1, 1, 1, 0}));
  const auto found = late(gaps, [&](const auto& poses) { narrow.distance({poses}, pairs, gaps); });
  const auto touching =
      late(manifolds, [&](const auto& poses) { narrow.contact({poses}, pairs, manifolds); });
  for (int k = 0; k < 3; ++k) {
    EXPECT_NEAR(found[k].distance, -0.5, 1e-5);
    EXPECT_NEAR(deepest_of(touching[k]), -0.5, 1e-5);
  }
}

TEST(Pipeline, VerbsFollowTheirStreamAndFinish) {
  const cuda::Stream first = non_blocking_stream();
  const cuda::Stream second = non_blocking_stream();
  cuda::NarrowPhase narrow(tall_shapes(), first);
  expect_pairs_in_order<double>(narrow, first);
  narrow.set_stream(second);
  expect_pairs_in_order<float>(narrow, second);
}

template <class Real>
void expect_scene_in_order(cuda::Scene& scene, cuda::Stream stream) {
  const auto found = LateArray(in_a_row<Real>(4)).given_to(stream, [&](const auto& poses) {
    return scene.contacts({poses});
  });
  EXPECT_EQ(download(found.pairs), (std::vector<IndexPair>{{0, 1}, {1, 2}, {2, 3}}));
  for (const auto& manifold : download(found.manifolds))
    EXPECT_NEAR(deepest_of(manifold), -0.5, 1e-5);
}

TEST(Pipeline, AScenesWorkFollowsItsStreamAndFinishes) {
  const cuda::Stream first = non_blocking_stream();
  const cuda::Stream second = non_blocking_stream();
  cuda::Scene scene(tall_shapes(), first);
  expect_scene_in_order<double>(scene, first);
  scene.set_stream(second);
  expect_scene_in_order<float>(scene, second);
}

TEST(Pipeline, TreesFollowTheirStreamAndFinish) {
  const cuda::Stream stream = non_blocking_stream();
  cuda::BroadPhase broad;
  broad.set_stream(stream);
  LateArray boxes(
      std::vector<Aabb<double>>{{{}, {1, 1, 1}}, {{5, 5, 5}, {6, 6, 6}}, {{1, 1, 1}, {2, 2, 2}}});
  EXPECT_EQ(
      download(boxes.given_to(stream, [&](const auto& items) { return broad.find_pairs(items); })),
      (std::vector<IndexPair>{{0, 2}}));

  const auto spike_at = [](double z) {
    return std::vector<V>{{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}, {0, 0, z}, {1, 0, 2}, {0, 1, 2}};
  };
  cuda::Deformable body(spike_at(1), std::vector<Corners>{{0, 1, 2}, {3, 4, 5}});
  body.set_stream(stream);
  const auto step = [&](const auto& next) { return body.first_impact(next).time; };
  EXPECT_NEAR(LateArray(spike_at(-1)).given_to(stream, step), 0.5, 1e-6);
  const auto crossings = [&](const auto& next) {
    body.update(next);
    return body.self_intersections();
  };
  EXPECT_EQ(download(LateArray(spike_at(-1)).given_to(stream, crossings)),
            (std::vector<IndexPair>{{0, 1}}));
}

}  // namespace
}  // namespace abut::test
