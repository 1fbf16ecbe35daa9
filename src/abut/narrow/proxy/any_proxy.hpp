#pragma once

#include <abut/narrow/proxy/convex_proxy.hpp>

namespace abut::detail {

/// The bounded proxies, as `Case(name, Proxy)`. Everything that is chosen at run time comes from
/// here.
#define ABUT_BOUNDED_PROXIES(Case)                                                    \
  Case(sphere, Sphere) Case(capsule, Capsule) Case(box, Box) Case(triangle, Triangle) \
      Case(tetrahedron, Tetrahedron) Case(hull, HullProxy) Case(cylinder, Cylinder)   \
          Case(cone, Cone) Case(ellipsoid, Ellipsoid) Case(custom, CustomProxy)

/// Any bounded proxy. The pairs that have no kernel of their own all run on this one type.
template <class Real>
class AnyProxy {
 public:
#define ABUT_CASE(name, Proxy) \
  ABUT_INLINE explicit AnyProxy(const Proxy<Real>& proxy) : kind_(Kind::name), name##_(proxy) {}
  ABUT_BOUNDED_PROXIES(ABUT_CASE)
#undef ABUT_CASE

  template <class Visit>
  ABUT_INLINE auto visit(const Visit& visitor) const {
    switch (kind_) {
#define ABUT_CASE(name, Proxy) \
  case Kind::name: return visitor(name##_);
      ABUT_BOUNDED_PROXIES(ABUT_CASE)
#undef ABUT_CASE
    }
    ABUT_UNREACHABLE();
  }

  template <class Wanted>
  ABUT_INLINE bool holds() const {
    return visit([]<class Proxy>(const Proxy& /*proxy*/) { return std::is_same_v<Proxy, Wanted>; });
  }

  /// The proxy, which must be a `Wanted`.
  template <class Wanted>
  ABUT_INLINE const Wanted& get() const {
#define ABUT_CASE(name, Proxy) \
  if constexpr (std::is_same_v<Wanted, decltype(name##_)>) return name##_;
    ABUT_BOUNDED_PROXIES(ABUT_CASE)
#undef ABUT_CASE
  }

 private:
#define ABUT_CASE(name, Proxy) name,
  enum class Kind : std::uint8_t { ABUT_BOUNDED_PROXIES(ABUT_CASE) };
#undef ABUT_CASE

  Kind kind_;
  union {
#define ABUT_CASE(name, Proxy) Proxy<Real> name##_;
    ABUT_BOUNDED_PROXIES(ABUT_CASE)
#undef ABUT_CASE
  };
};

template <Scalar Real>
struct RealOfShape<AnyProxy<Real>> {
  using Type = Real;
};

template <class Real>
ABUT_OUTLINE AnyProxy<Real> transformed(const AnyProxy<Real>& any, const Pose<Real>& pose) {
  return any.visit([&](const auto& proxy) { return AnyProxy<Real>(transformed(proxy, pose)); });
}

template <class Real>
ABUT_OUTLINE Vec3<Real> anchor(const AnyProxy<Real>& any) {
  return any.visit([](const auto& proxy) { return anchor(proxy); });
}

template <class Real>
ABUT_INLINE Real convex_radius(const AnyProxy<Real>& any) {
  return any.visit([](const auto& proxy) { return convex_radius(proxy); });
}

template <class Real>
ABUT_OUTLINE Real bounding_radius(const AnyProxy<Real>& any) {
  return any.visit([](const auto& proxy) { return bounding_radius(proxy); });
}

template <template <class, int> class L, class Real>
ABUT_OUTLINE Vec3<Real> core_support(const AnyProxy<Real>& any, const Vec3<Real>& direction) {
  return any.visit([&](const auto& proxy) { return core_support<L>(proxy, direction); });
}

template <class Proxy>
ABUT_INLINE bool is_curved(const Proxy& /*proxy*/) {
  return Curved<Proxy>;
}

template <class Real>
ABUT_INLINE bool is_curved(const AnyProxy<Real>& any) {
  return any.visit([](const auto& proxy) { return is_curved(proxy); });
}

}  // namespace abut::detail
