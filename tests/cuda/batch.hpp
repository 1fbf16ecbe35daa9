#pragma once

#include "support/convex.hpp"

#include <abut/cuda/cuda.hpp>

namespace abut::test {

using cuda::DeviceArray;

template <class Real>
double deepest_of(const Manifold<Real>& manifold) {
  double depth = kInf;
  for (const Contact<Real>& point : manifold) depth = std::min<double>(depth, point.penetration);
  return depth;
}

/// All three verbs on the same pairs.
template <class Real>
struct Batch {
  cuda::NarrowPhase narrow;
  std::vector<Shape> bodies;
  DeviceArray<Pose<Real>> poses;
  DeviceArray<IndexPair> pairs;

  Batch(const std::vector<Shape>& shapes, const std::vector<P>& places,
        const std::vector<IndexPair>& listed)
      : narrow(shapes), bodies(shapes), pairs(listed) {
    std::vector<Pose<Real>> rounded;
    rounded.reserve(places.size());
    for (const P& place : places) rounded.push_back(cast<Real>(place));
    poses.upload(rounded);
  }

  /// The shapes at the poses that the device has.
  std::vector<Shape> placed() const {
    std::vector<Shape> all;
    for (const Pose<Real>& pose : poses.download())
      all.emplace_back(at(bodies[all.size()], cast<double>(pose)));
    return all;
  }

  std::vector<std::uint8_t> intersects(double margin = 0) {
    DeviceArray<std::uint8_t> out(pairs.size());
    narrow.intersects({poses}, pairs, out, {.margin = margin});
    return out.download();
  }
  std::vector<Distance<Real>> distance(double max_distance = kInf) {
    DeviceArray<Distance<Real>> out(pairs.size());
    narrow.distance({poses}, pairs, out, {.max_distance = max_distance});
    return out.download();
  }
  std::vector<Manifold<Real>> contact(double margin = 0) {
    DeviceArray<Manifold<Real>> out(pairs.size());
    narrow.contact({poses}, pairs, out, {.margin = margin});
    return out.download();
  }
};

/// Those of `random_shape` that are not known only by a support function.
inline std::vector<Shape> device_shapes(Random& random, int kinds, int count) {
  std::vector<Shape> shapes;
  for (int i = 0; std::ssize(shapes) < count; ++i) {
    const Shape shape = random_shape(random, i % kinds);
    const auto* const proxy = std::get_if<detail::AnyProxy<double>>(&shape.ref().shape);
    if (proxy == nullptr || !proxy->holds<detail::CustomProxy<double>>())
      shapes.push_back(i % 3 == 0 ? shape : at(shape, random.pose(0.2)));
  }
  return shapes;
}

}  // namespace abut::test
