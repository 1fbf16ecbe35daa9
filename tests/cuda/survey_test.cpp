// `cuda::available`, against a stand-in for the driver's management library.
#include "fake_nvml.hpp"

#include <abut/cuda/device.hpp>
#include <abut/cuda/device/driver_survey.hpp>

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdlib>

namespace abut::test {
namespace {

std::optional<bool> survey(const FakeNvml& machine, const char* visible = nullptr) {
  fake_nvml() = machine;
  unsetenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr) setenv("CUDA_VISIBLE_DEVICES", visible, 1);
  const int architectures[] = {750, 800, 900};
  const std::optional<bool> answer = detail::gpu::survey_driver({architectures, 13010});
  EXPECT_EQ(fake_nvml().users, 0);
  return answer;
}

TEST(Survey, AskingDoesNotLoadCuda) {
  survey({.capabilities = {990}});
  EXPECT_TRUE(cuda::available());
  EXPECT_EQ(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

TEST(Survey, AGpuNeedsCodeThatItsDriverCanRun) {
  EXPECT_EQ(survey({13000, {89}}), true);
  EXPECT_EQ(survey({13000, {61, 90}}), true);
  EXPECT_EQ(survey({13000, {70}}), false);
  EXPECT_EQ(survey({12080, {90}}), false);
  EXPECT_EQ(survey({13000, {120}}), false);  // only PTX would do
  EXPECT_EQ(survey({13010, {120}}), true);
  EXPECT_EQ(survey({13010, {}}), false);
  EXPECT_EQ(survey({.starts = false}), std::nullopt);
}

TEST(Survey, HiddenGpusDoNotCount) {
  for (const char* visible : {"0", "1,0", " 1", "0,-1", "GPU-8932f937", "MIG-1"})
    EXPECT_EQ(survey({.capabilities = {80, 80}}, visible), true) << visible;
  for (const char* visible : {"", "-1", "2", "-1,0", "none"})
    EXPECT_EQ(survey({.capabilities = {80, 80}}, visible), false) << visible;
}

}  // namespace
}  // namespace abut::test
