// Sets of lanes as bits, and vectors in four lanes, for any lane type.
#pragma once

#include <abut/math/vec3.hpp>

#include <bit>

namespace abut::detail {

/// The lowest of a set of lanes, which must not be empty.
ABUT_INLINE int first_lane(unsigned set) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(set)) - 1;
#elif defined(ABUT_GNU_EXTENSIONS)
  return __builtin_ctz(set);  // it has no case for an empty set
#else
  return std::countr_zero(set);
#endif
}

/// The lanes below `count`.
ABUT_INLINE constexpr unsigned lanes_below(int count) { return (1U << count) - 1; }

/// Lets a range-for visit the lanes of a set, lowest first.
class LanesOf {
 public:
  ABUT_INLINE explicit LanesOf(unsigned set) : set_(set) {}

  ABUT_INLINE LanesOf begin() const { return *this; }
  static ABUT_INLINE LanesOf end() { return LanesOf(0); }
  ABUT_INLINE int operator*() const { return first_lane(set_); }
  ABUT_INLINE void operator++() { set_ &= set_ - 1; }
  ABUT_INLINE bool operator!=(LanesOf other) const { return set_ != other.set_; }

 private:
  unsigned set_;
};

/// The first lane that holds the least value. Some lane is returned even if all are NaN.
template <class Wide>
ABUT_INLINE int least_lane(const Wide& values) {
  return first_lane(bits(values == least(values)) | (1U << (Wide::kSize - 1)));
}

template <class Wide, class Real>
ABUT_INLINE Vec3<Wide> in_lanes(const Vec3<Real>& a, const Vec3<Real>& b, const Vec3<Real>& c,
                                const Vec3<Real>& d) {
  return {Wide::of(a.x, b.x, c.x, d.x), Wide::of(a.y, b.y, c.y, d.y), Wide::of(a.z, b.z, c.z, d.z)};
}

template <class Wide, class Real>
ABUT_INLINE Vec3<Wide> in_all_lanes(const Vec3<Real>& v) {
  return {v.x, v.y, v.z};
}

template <class Wide>
ABUT_INLINE Vec3<ScalarOf<Wide>> lane_of(const Vec3<Wide>& v, int lane) {
  return {v.x[lane], v.y[lane], v.z[lane]};
}

/// Lane `i` takes the vector of lane `i + kSteps`, round the end.
template <int kSteps, class Wide>
ABUT_INLINE Vec3<Wide> rotated(const Vec3<Wide>& v) {
  return {v.x.template rotated<kSteps>(), v.y.template rotated<kSteps>(),
          v.z.template rotated<kSteps>()};
}

/// An array of plain data that starts out unwritten, whatever its elements' defaults.
template <class T, int kCount>
union Scratch {
  ABUT_INLINE Scratch() {}  // NOLINT(modernize-use-equals-default): that one would be deleted
  ABUT_INLINE T& operator[](int index) { return items[index]; }
  ABUT_INLINE const T& operator[](int index) const { return items[index]; }

  T items[kCount];
};

}  // namespace abut::detail
