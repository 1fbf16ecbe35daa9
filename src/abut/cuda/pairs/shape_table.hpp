// Convex shapes as the device holds them.
#pragma once

#include <abut/cuda/device/queue.hpp>
#include <abut/cuda/narrow_phase.hpp>

namespace abut::detail::gpu {

template <template <class> class... Proxy>
struct ProxyList {
  static constexpr int kSize = sizeof...(Proxy);

  template <class Wanted>
  static constexpr int place_of() {
    int place = 0;
    (void)((OneOf<Wanted, Proxy> || (++place, false)) || ...);
    return place;
  }
};

/// In the order of `kRank`. A shape's kind is the place of its proxy here.
using DeviceProxies = ProxyList<HalfSpace, Plane, Line, Ray, Sphere, Capsule, Box, Triangle,
                                Tetrahedron, HullProxy, Cylinder, Cone, Ellipsoid>;
inline constexpr int kKinds = DeviceProxies::kSize;

/// `kKinds` for a proxy that the device does not take.
template <class Proxy>
inline constexpr int kKindOfProxy = DeviceProxies::place_of<Proxy>();
template <template <class> class Proxy>
inline constexpr int kKindOf = kKindOfProxy<Proxy<double>>;

template <class Real>
struct DeviceShape {
  int kind = 0;

  AnyProxy<Real> bounded = AnyProxy<Real>(Sphere<Real>{});
  /// The point and the direction of an unbounded proxy.
  Vec3<Real> vectors[2] = {};
  Pose<Real> pose = {};

  /// `Proxy` must be its own, or `AnyProxy` if it is bounded.
  template <class Proxy>
  ABUT_INLINE decltype(auto) proxy() const {
    if constexpr (Unbounded<Proxy>) {
      return Proxy{vectors[0], vectors[1]};
    } else if constexpr (OneOf<Proxy, AnyProxy>) {
      return (bounded);
    } else {
      return bounded.template get<Proxy>();
    }
  }
};

template <class Real>
struct BodyView {
  const DeviceShape<Real>* table;
  const std::int32_t* shapes;
  /// The poses include the shapes' own.
  const Pose<Real>* poses;
  std::size_t count;
  /// A bit for each kind in the table.
  unsigned kinds;

  ABUT_INLINE const DeviceShape<Real>& shape(std::int32_t body) const {
    return table[shapes != nullptr ? shapes[body] : body];
  }
};

class ShapeTable {
 public:
  /// Throws `Error`, and changes nothing, for a shape that the device cannot hold.
  void assign(std::span<const Shape> shapes, Stream stream);

  /// Queues the check that each body has a rigid pose and one of these shapes.
  BodyView<double> checked(Queue& queue, const cuda::Bodies& bodies);
  BodyView<float> checked(Queue& queue, const cuda::FloatBodies& bodies);

 private:
  DeviceArray<DeviceShape<double>> shapes_;
  DeviceArray<char> hulls_;
  unsigned kinds_ = 0;
  bool has_poses_ = false;
  DeviceArray<Pose<double>> joined_poses_;
  /// Made by the first call in `float`. Their poses are applied to their proxies.
  DeviceArray<DeviceShape<float>> float_shapes_;
  bool has_float_shapes_ = false;
};

}  // namespace abut::detail::gpu
