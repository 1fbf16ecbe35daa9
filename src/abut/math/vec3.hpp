#pragma once

#include <abut/math/scalar.hpp>

namespace abut {

/// A point or a direction.
template <class Real>
struct Vec3 {
  Real x = 0;
  Real y = 0;
  Real z = 0;

  ABUT_INLINE constexpr Real& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  ABUT_INLINE constexpr const Real& operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  friend ABUT_INLINE constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend ABUT_INLINE constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend ABUT_INLINE constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
  friend ABUT_INLINE constexpr Vec3 operator*(const Vec3& a, Real factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
  }
  friend ABUT_INLINE constexpr Vec3 operator*(Real factor, const Vec3& a) { return a * factor; }
  friend ABUT_INLINE constexpr Vec3 operator/(const Vec3& a, Real divisor) {
    return {a.x / divisor, a.y / divisor, a.z / divisor};
  }
  ABUT_INLINE constexpr Vec3& operator+=(const Vec3& other) { return *this = *this + other; }
  ABUT_INLINE constexpr Vec3& operator-=(const Vec3& other) { return *this = *this - other; }

  friend ABUT_INLINE constexpr bool operator==(const Vec3& a, const Vec3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

/// The scalar product of two vectors.
template <class Real>
ABUT_INLINE constexpr Real dot(const Vec3<Real>& a, const Vec3<Real>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// The right-handed vector product: `cross(x, y)` is z.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> cross(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The squared Euclidean length.
template <class Real>
ABUT_INLINE constexpr Real squared_norm(const Vec3<Real>& a) {
  return dot(a, a);
}

/// The Euclidean length.
template <class Real>
ABUT_INLINE Real norm(const Vec3<Real>& a) {
  using detail::sqrt;
  return sqrt(dot(a, a));
}

/// The vector in another precision, as in `cast<float>(a)`.
template <class To, class From>
ABUT_INLINE constexpr Vec3<To> cast(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

namespace detail {

template <class Real>
ABUT_INLINE constexpr Vec3<Real> uniform(Real value) {
  return {value, value, value};
}

template <class Real>
ABUT_INLINE constexpr Vec3<Real> min(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class Real>
ABUT_INLINE constexpr Vec3<Real> max(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class Real>
ABUT_INLINE constexpr Vec3<Real> min(const Vec3<Real>& a, const Vec3<Real>& b,
                                     const Vec3<Real>& c) {
  return min(min(a, b), c);
}

template <class Real>
ABUT_INLINE constexpr Vec3<Real> max(const Vec3<Real>& a, const Vec3<Real>& b,
                                     const Vec3<Real>& c) {
  return max(max(a, b), c);
}

template <class Real>
ABUT_INLINE Vec3<Real> abs(const Vec3<Real>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}

template <class Real>
ABUT_INLINE Vec3<Real> copy_sign(const Vec3<Real>& magnitude, const Vec3<Real>& sign) {
  return {copy_sign(magnitude.x, sign.x), copy_sign(magnitude.y, sign.y),
          copy_sign(magnitude.z, sign.z)};
}

/// The product, component by component.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> times(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class Mask, class Real>
ABUT_INLINE constexpr Vec3<Real> select(const Mask& condition, const Vec3<Real>& yes,
                                        const Vec3<Real>& no) {
  return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
          select(condition, yes.z, no.z)};
}

template <class Real>
ABUT_INLINE constexpr Real max_component(const Vec3<Real>& a) {
  return max(a.x, a.y, a.z);
}

template <class Real>
ABUT_INLINE constexpr Real min_component(const Vec3<Real>& a) {
  return min(a.x, a.y, a.z);
}

template <class Real>
ABUT_INLINE Real max_norm(const Vec3<Real>& a) {
  return max_component(abs(a));
}

/// The sum of the components' magnitudes, which is at least the length and needs no root.
template <class Real>
ABUT_INLINE Real sum_norm(const Vec3<Real>& a) {
  return abs(a.x) + abs(a.y) + abs(a.z);
}

/// The index of the largest component.
template <Scalar Real>
ABUT_INLINE constexpr int largest_axis(const Vec3<Real>& a) {
  return a.x >= max(a.y, a.z) ? 0 : a.y >= a.z ? 1 : 2;
}

template <Scalar Real>
ABUT_INLINE bool is_finite(const Vec3<Real>& a) {
  return both(is_finite(a.x), is_finite(a.y), is_finite(a.z));
}

/// A unit vector at right angles to the unit vector `a` (Duff et al., "Building an Orthonormal
/// Basis, Revisited", 2017).
template <class Real>
ABUT_INLINE Vec3<Real> perpendicular(const Vec3<Real>& a) {
  const Real sign = copy_sign(Real(1), a.z);
  const Real factor = -a.x / (sign + a.z);
  return {1 + sign * a.x * factor, sign * a.y * factor, -sign * a.x};
}

}  // namespace detail

/// `a` at unit length, however short or long it is. The zero vector gives `fallback`.
template <detail::Scalar Real>
ABUT_INLINE Vec3<Real> normalized(const Vec3<Real>& a, const Vec3<Real>& fallback = {0, 0, 1}) {
  const Real squared = squared_norm(a);
  if (squared > detail::kTiny<Real> / detail::kEpsilon<Real> && squared < detail::kInfinity<Real>) {
    return a * (1 / detail::sqrt(squared));
  }
  const Real largest = detail::max_norm(a);
  if (!(largest > 0)) return fallback;
  const Vec3<Real> scaled = a / largest;
  return scaled / norm(scaled);
}

}  // namespace abut
