// The one-lane type: the operations of runtime/lanes.hpp on a plain float or double.
// A kernel that calls these unqualified runs on one value, on SIMD lanes and on a GPU.
#pragma once

#include <abut/math/config.hpp>

#include <cfloat>
#include <cmath>
#include <type_traits>

namespace abut::detail {

template <class T>
concept Scalar = std::is_same_v<T, float> || std::is_same_v<T, double>;

/// A parameter that takes its type from another one, so that a literal converts to it.
template <class T>
using Like = std::type_identity_t<T>;

template <class Real>
struct ScalarTraits {
  using Type = typename Real::Value;
};
template <Scalar Real>
struct ScalarTraits<Real> {
  using Type = Real;
};
/// The type of one lane of `Real`.
template <class Real>
using ScalarOf = typename ScalarTraits<Real>::Type;

/// Picks a constant by the precision of `Real`.
template <class Real>
ABUT_INLINE constexpr ScalarOf<Real> by_precision(float in_float, double in_double) {
  if constexpr (std::is_same_v<ScalarOf<Real>, float>) {
    return in_float;
  } else {
    return in_double;
  }
}

template <class Real>
inline constexpr ScalarOf<Real> kEpsilon = by_precision<Real>(FLT_EPSILON, DBL_EPSILON);
/// The smallest normal number: a divisor that stands in for zero.
template <class Real>
inline constexpr ScalarOf<Real> kTiny = by_precision<Real>(FLT_MIN, DBL_MIN);
template <class Real>
inline constexpr ScalarOf<Real> kInfinity = by_precision<Real>(HUGE_VALF, HUGE_VAL);
template <class Real>
inline constexpr ScalarOf<Real> kPi = by_precision<Real>(3.14159265F, 3.141592653589793);

template <class T>
  requires std::is_arithmetic_v<T>
ABUT_INLINE constexpr T min(T a, Like<T> b) {
  return b < a ? b : a;
}

template <class T>
  requires std::is_arithmetic_v<T>
ABUT_INLINE constexpr T max(T a, Like<T> b) {
  return a < b ? b : a;
}

template <Scalar Real>
ABUT_INLINE Real abs(Real x) {
  return std::fabs(x);
}

template <Scalar Real>
ABUT_INLINE Real sqrt(Real x) {
  return std::sqrt(x);
}

/// `magnitude` with the sign of `sign`.
template <Scalar Real>
ABUT_INLINE Real copy_sign(Real magnitude, Like<Real> sign) {
  return std::copysign(magnitude, sign);
}

template <class T>
  requires std::is_arithmetic_v<T>
ABUT_INLINE constexpr T select(bool condition, T yes, Like<T> no) {
  return condition ? yes : no;
}

/// `&&` and `||` without a branch, which is the only form that lanes have.
ABUT_INLINE constexpr bool both(bool a, bool b) { return (int{a} & int{b}) != 0; }
ABUT_INLINE constexpr bool either(bool a, bool b) { return (int{a} | int{b}) != 0; }

template <class Mask>
ABUT_INLINE constexpr Mask both(Mask a, Mask b, Mask c) {
  return both(both(a, b), c);
}

template <class Real>
ABUT_INLINE constexpr Real min(Real a, Real b, Real c) {
  return min(min(a, b), c);
}

template <class Real>
ABUT_INLINE constexpr Real max(Real a, Real b, Real c) {
  return max(max(a, b), c);
}

template <class Real>
ABUT_INLINE constexpr Real clamp(Real x, Like<Real> low, Like<Real> high) {
  return min(max(x, low), high);
}

template <class Real>
ABUT_INLINE constexpr Real square(Real x) {
  return x * x;
}

/// `1 / x` for `x >= 0`. It stays finite at zero, so that a zero numerator gives zero.
template <class Real>
ABUT_INLINE constexpr Real reciprocal(Real x) {
  return Real(1) / max(x, Real(kTiny<Real>));
}

/// 0 if `x` is within `noise` of it.
template <class Real>
ABUT_INLINE Real snapped(Real x, Like<Real> noise) {
  return select(abs(x) <= noise, Real(0), x);
}

template <Scalar Real>
ABUT_INLINE bool is_finite(Real x) {
  return abs(x) < kInfinity<Real>;
}

template <class T>
ABUT_INLINE constexpr void exchange(T& a, T& b) {
  const T kept = a;
  a = b;
  b = kept;
}

/// `a * b`, rounded on its own: no compiler setting can fuse it with a following sum.
template <Scalar Real>
ABUT_INLINE Real rounded_product(Real a, Real b) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<Real, float>) {
    return __fmul_rn(a, b);
  } else {
    return __dmul_rn(a, b);
  }
#elif defined(ABUT_GNU_EXTENSIONS) && defined(__x86_64__)
  Real product = a * b;
  asm("" : "+x"(product));
  return product;
#elif defined(ABUT_GNU_EXTENSIONS) && defined(__aarch64__)
  Real product = a * b;
  asm("" : "+w"(product));
  return product;
#else
  const volatile Real product = a * b;
  return product;
#endif
}

}  // namespace abut::detail
