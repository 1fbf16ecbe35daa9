#pragma once

#include <abut/math/scalar.hpp>

#include <cstdint>
#include <cstring>

namespace abut::detail {

/// A sum of products of three doubles, with no rounding at all.
///
/// The sum is one long fixed-point integer. Unlike floating-point expansions it cannot underflow or
/// overflow, and no fused multiply-add can change it. It has room for products whose sizes are up
/// to `kRangeBits` powers of two apart.
template <int kRangeBits>
class FixedPointSum {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): digits are cleared only as they come into use.
  ABUT_HOST_DEVICE FixedPointSum() {}

  ABUT_HOST_DEVICE void add_product(double a, double b, double c) {
    if (a == 0 || b == 0 || c == 0) return;
    const Binary x = decompose(a);
    const Binary y = decompose(b);
    const Binary z = decompose(c);
    const int exponent = x.exponent + y.exponent + z.exponent;
    const int first = exponent / kDigitBits;
    cover(first, first + kProductDigits);

    // 53 bits times 53 bits, times the third factor shifted into place: at most 190 bits.
    const Wide xy = multiply(x.mantissa, y.mantissa);
    const Wide bottom = multiply(xy.low, z.mantissa);
    const Wide top = multiply(xy.high, z.mantissa);
    const std::uint64_t middle = bottom.high + top.low;
    const int shift = exponent % kDigitBits;
    const auto shifted = [shift](std::uint64_t word, std::uint64_t below) {
      return word << shift | below >> 1 >> (63 - shift);
    };
    const std::uint64_t words[] = {shifted(bottom.low, 0), shifted(middle, bottom.low),
                                   shifted(top.high + (middle < top.low ? 1 : 0), middle)};
    const std::int64_t sign = ((a < 0) != (b < 0)) != (c < 0) ? -1 : 1;
    ABUT_UNROLL
    for (int k = 0; k < kProductDigits; ++k)
      digits_[place(first + k)] +=
          sign * static_cast<std::uint32_t>(words[k / 2] >> (k % 2 * kDigitBits));
  }

  /// -1, 0 or 1.
  ABUT_HOST_DEVICE int sign() const {
    std::int64_t carry = 0;
    bool any_digit = false;
    for (int k = begin_; k < end_; ++k) {
      carry += digits_[place(k)];
      any_digit |= static_cast<std::uint32_t>(carry) != 0;
      carry >>= kDigitBits;
    }
    if (carry < 0) return -1;
    return carry > 0 || any_digit ? 1 : 0;
  }

 private:
  static constexpr int kDigitBits = 32;
  static constexpr int kProductDigits = 6;
  static constexpr int kDigits = (kRangeBits + kDigitBits - 1) / kDigitBits + kProductDigits;

  /// Where digit `k` is kept. A short sum keeps its digits in a ring.
  static ABUT_INLINE int place(int k) { return kRangeBits < 3 * 2047 ? k % kDigits : k; }

  /// A magnitude of `mantissa * 2^(exponent - 1075)`.
  struct Binary {
    std::uint64_t mantissa;
    int exponent;
  };

  struct Wide {
    std::uint64_t low;
    std::uint64_t high;
  };

  static ABUT_INLINE Wide multiply(std::uint64_t a, std::uint64_t b) {
#if defined(ABUT_GNU_EXTENSIONS) && defined(__SIZEOF_INT128__)
    return {a * b, static_cast<std::uint64_t>(__uint128_t{a} * b >> 64)};
#else
    constexpr std::uint64_t kHalf = 0xffffffff;
    const std::uint64_t first = (a >> 32) * (b & kHalf) + ((a & kHalf) * (b & kHalf) >> 32);
    const std::uint64_t second = (a & kHalf) * (b >> 32) + (first & kHalf);
    return {a * b, (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)};
#endif
  }

  static ABUT_INLINE Binary decompose(double value) {
    constexpr std::uint64_t kLeadingOne = std::uint64_t{1} << 52;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const int exponent = static_cast<int>((bits >> 52) & 0x7ff);
    const std::uint64_t fraction = bits & (kLeadingOne - 1);
    return exponent == 0 ? Binary{fraction, 1} : Binary{fraction | kLeadingOne, exponent};
  }

  ABUT_INLINE void cover(int begin, int end) {
    if (begin_ == end_) begin_ = end_ = begin;
    while (begin_ > begin) digits_[place(--begin_)] = 0;
    while (end_ < end) digits_[place(end_++)] = 0;
  }

  std::int64_t digits_[kDigits];  // each has room for its carries, which sign() passes on
  int begin_ = 0;
  int end_ = 0;
};

/// For any finite factors.
using ExactSum = FixedPointSum<3 * 2047>;

/// For factors that are whole multiples of one grid's step, and less than 2^100 steps long. It
/// takes a twelfth of the stack.
using GridSum = FixedPointSum<320>;

}  // namespace abut::detail
