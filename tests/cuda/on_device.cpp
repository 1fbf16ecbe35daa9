#include "support/common.hpp"

#include <abut/cuda/cuda.hpp>

namespace abut::test {
namespace {

TEST(NoDevice, EveryEntrySaysSo) {
  const std::vector<Shape> shapes(1);
  EXPECT_THROW(cuda::DeviceArray<int>(1), cuda::DeviceError);
  EXPECT_REFUSED(cuda::BroadPhase(), "no CUDA device is available");
  EXPECT_REFUSED(cuda::NarrowPhase(shapes), "no CUDA device is available");
  EXPECT_REFUSED(cuda::Scene(shapes), "no CUDA device is available");
  EXPECT_REFUSED(cuda::Deformable({}, {}), "no CUDA device is available");
}

}  // namespace
}  // namespace abut::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(filter, abut::cuda::available() ? "Pipeline.*" : "NoDevice.*");
  return RUN_ALL_TESTS();
}
