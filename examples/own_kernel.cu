// Calls abut::contact from a kernel of your own: balls at several heights over a crate.
#include <abut/abut.hpp>
#include <abut/cuda/device.hpp>

#include <cstdio>

__global__ void find_depths(abut::Box<float> crate, float* depths) {
  const abut::Sphere<float> ball = {{0, 0, 1 + 0.125F * threadIdx.x}, 0.5F};
  const abut::Manifold<float> manifold = abut::contact(crate, ball);
  depths[threadIdx.x] = manifold ? manifold.contacts[0].penetration : 0;
}

int main() {
  if (!abut::cuda::available()) {
    std::puts("there is no GPU to run on");
    return 0;
  }
  abut::cuda::DeviceArray<float> depths(4);
  find_depths<<<1, 4>>>({.half_extents = {1, 1, 1}}, depths.data());
  if (cudaGetLastError() != cudaSuccess) return 1;
  for (const float depth : depths.download()) std::printf("%g ", depth);
  std::puts("");
}
