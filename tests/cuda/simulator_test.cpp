// What only the simulated device can show: waits, launches, allocations, and a caller's mistakes.
#include "cuda/batch.hpp"
#include "cuda/streams.hpp"

#include <abut/cuda/device/simulator.hpp>

namespace abut::test {
namespace {

namespace simulator = detail::gpu::simulator;

/// What a later run of `call` asks of `stream`. It must allocate nothing, and use no other stream.
simulator::Ledger cost_of(cuda::Stream stream, const std::function<void()>& call) {
  call();
  call();  // by now it knows how many pairs it defers
  const std::size_t allocations = simulator::allocation_count();
  const simulator::Ledger before = simulator::ledger(stream);
  const simulator::Ledger other = simulator::ledger(nullptr);
  call();
  const simulator::Ledger after = simulator::ledger(stream);
  EXPECT_EQ(simulator::allocation_count(), allocations);
  EXPECT_EQ(simulator::ledger(nullptr).launches + simulator::ledger(nullptr).waits,
            other.launches + other.waits);
  EXPECT_TRUE(is_idle(nullptr));
  return {after.launches - before.launches, after.waits - before.waits};
}

TEST(Simulated, AStreamRunsOnlyWhenItIsWaitedFor) {
  const cuda::Stream stream = non_blocking_stream();
  const DeviceArray from(std::vector{1});
  DeviceArray to(std::vector{0});
  copy_late(to.data(), from.data(), sizeof(int), stream);
  EXPECT_EQ(to.download()[0], 0);
  EXPECT_FALSE(is_idle(stream));
  EXPECT_EQ(to.download(stream)[0], 1);
}

TEST(Simulated, CallsWaitSeldomAndLaunchFewKernelsWhateverTheKinds) {
  Random random(1);
  const cuda::Stream stream = non_blocking_stream();
  const std::vector<Shape> shapes = device_shapes(random, kConvexKinds, 100);
  std::vector<P> places;
  while (places.size() < 100) places.push_back(random.pose(1));
  const DeviceArray poses(places);
  cuda::Scene scene(shapes, stream);
  const simulator::Ledger step = cost_of(stream, [&] { scene.contacts({poses}); });
  EXPECT_EQ(step.waits, 2);
  EXPECT_LE(step.launches, 19);

  const DeviceArray pairs(download(scene.contacts({poses}).pairs));
  DeviceArray<Manifold<double>> out(pairs.size());
  cuda::NarrowPhase narrow(shapes, stream);
  const simulator::Ledger batch = cost_of(stream, [&] { narrow.contact({poses}, pairs, out); });
  EXPECT_EQ(batch.waits, 1);
  EXPECT_LE(batch.launches, 10);

  const DeviceArray boxes(std::vector<Aabb<float>>(100));
  cuda::BroadPhase broad(stream);
  EXPECT_EQ(cost_of(stream, [&] { broad.find_pairs(boxes); }).waits, 2);
}

TEST(Simulated, MemoryIsCountedAndGivenBack) {
  const std::size_t before = cuda::memory_in_use();
  {
    const DeviceArray<double> numbers(1000);
    EXPECT_EQ(cuda::memory_in_use(), before + 8000);
    Batch<double> batch({Cone<double>{}, Cone<double>{}}, {{}, {}}, {{0, 1}});
    batch.contact();
    EXPECT_LT(cuda::memory_in_use(), before + 2'000'000);
  }
  EXPECT_EQ(cuda::memory_in_use(), before);
}

TEST(Simulated, TheBufferForLargePairsGrowsOnlyIfTheyCome) {
  const auto growth = [](const Shape& shape) {
    Batch<double> batch({shape, shape}, {{}, shift(0, 0.1, 1.9)},
                        std::vector<IndexPair>(2000, {0, 1}));
    batch.contact();
    const std::size_t before = cuda::memory_in_use();
    batch.contact();
    return cuda::memory_in_use() - before;
  };
  EXPECT_EQ(growth(ConvexHull({{0, 0, 1}, {1, 0, -1}, {-1, 1, -1}, {-1, -1, -1}})), 0);
  EXPECT_GT(growth(Cylinder<double>{.radius = 1, .half_height = 1}), 10'000'000);
}

TEST(Simulated, SpansThatTheDeviceCannotReachAreRefused) {
  const std::vector<Shape> two(2);
  std::vector<P> on_host(2);
  std::vector<IndexPair> host_pairs = {{0, 1}};
  std::uint8_t host_flag = 0;
  const DeviceArray poses(on_host);
  const DeviceArray pairs(host_pairs);
  DeviceArray<std::uint8_t> flags(1);
  cuda::NarrowPhase narrow(two);
  const char* const words = "must lie wholly in the memory of GPU 0";
  EXPECT_REFUSED(narrow.intersects({{on_host.data(), 2}}, pairs, flags), "poses", words);
  EXPECT_REFUSED(narrow.intersects({poses}, {host_pairs.data(), 1}, flags), "pairs", words);
  EXPECT_REFUSED(narrow.intersects({poses}, pairs, {&host_flag, 1}), "out", words);
  EXPECT_REFUSED(narrow.intersects({poses, {&host_pairs[0].a, 2}}, pairs, flags), "shapes", words);
  EXPECT_REFUSED(cuda::Scene(two).contacts({{poses.data() + 1, 2}}), "poses", words);
  const Aabb<float> box;
  EXPECT_REFUSED(cuda::BroadPhase().find_pairs({&box, 1}), "boxes", words);
  const std::vector<V> points(3);
  EXPECT_REFUSED(cuda::Deformable(points, {}).update({points.data(), 3}), "vertices", words);
  const auto* const askew =
      reinterpret_cast<const IndexPair*>(reinterpret_cast<const char*>(poses.data()) + 1);
  EXPECT_REFUSED(narrow.intersects({poses}, {askew, 1}, flags), "pairs", "aligned");
}

TEST(Simulated, ACallersErrorIsNamedAsSuchAndOnlyOnce) {
  Batch<double> batch({Shape(), Shape()}, {{}, {}}, {{0, 1}});
  simulator::leave_error("out of memory");
  EXPECT_REFUSED(batch.intersects(), "before abut was called", "out of memory");
  EXPECT_EQ(batch.intersects()[0], 1);
}

TEST(Simulated, AnObjectStaysOnItsDevice) {
  Batch<double> batch({Shape(), Shape()}, {{}, {}}, {{0, 1}});
  simulator::set_device(1);
  EXPECT_REFUSED(batch.intersects(), "made on GPU 0", "current one is 1");
  simulator::set_device(0);
}

TEST(Simulated, WorkThatARefusalLeftBehindEndsBeforeAnotherStreamStarts) {
  const cuda::Stream first = non_blocking_stream();
  cuda::BroadPhase broad(first);
  const DeviceArray boxes(std::vector<Aabb<double>>(2));
  broad.find_pairs(boxes);
  const Aabb<double> on_host;
  EXPECT_REFUSED(broad.find_pairs({&on_host, 1}), "boxes");
  ASSERT_FALSE(is_idle(first));
  broad.set_stream(non_blocking_stream());
  EXPECT_EQ(broad.find_pairs(boxes).size, 1);
  EXPECT_TRUE(is_idle(first));
}

}  // namespace
}  // namespace abut::test
