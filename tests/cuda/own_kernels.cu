// A user's kernels on curved shapes. resources.py reads their stacks.
#include <abut/abut.hpp>

using namespace abut;

struct Pebble {
  double radius;
};

__host__ __device__ inline Vec3<double> support(const Pebble& pebble,
                                                const Vec3<double>& direction) {
  return normalized(direction) * pebble.radius;
}

template <class Real, class A, class B>
struct OwnPair {
  A a;
  B b;
  Pose<Real> poses[2];
  Manifold<Real> manifold;
  Real numbers[4];
};

template <class Pair>
__global__ void own_kernel(Pair* pairs) {
  auto& [a, b, poses, manifold, numbers] = pairs[threadIdx.x];
  manifold = contact(a, at(b, poses[0]));
  numbers[0] = distance(a, at(b, poses[0])).distance;
  numbers[1] = intersects(a, at(b, poses[1]));
  numbers[2] = closest_point(a, poses[0].position).distance;
}

template <class Pair>
__global__ void own_kernel_in_motion(Pair* pairs) {
  auto& [a, b, poses, manifold, numbers] = pairs[threadIdx.x];
  const ImpactOptions options = {.skip_separating = manifold.count > 0};
  numbers[3] = time_of_impact(a, moving(b, poses[0], poses[1]), options).time;
}

template __global__ void own_kernel(OwnPair<double, Pebble, Cylinder<double>>*);
template __global__ void own_kernel(OwnPair<float, Cone<float>, Ellipsoid<float>>*);
template __global__ void own_kernel_in_motion(OwnPair<double, Pebble, Pebble>*);
