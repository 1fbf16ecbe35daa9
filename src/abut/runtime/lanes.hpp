// SIMD lanes over Highway, with the operations of math/scalar.hpp. Private to the library.
#pragma once

#include <abut/math/lane_sets.hpp>

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace abut::detail {

namespace hn = hwy::HWY_NAMESPACE;

/// How `N` values of type `T` are spread over the target's registers: 8 floats fill one register
/// of AVX2 and two of NEON. Data layouts are therefore the same on every target.
template <class T, int N>
struct Registers {
  using Tag = hn::CappedTag<T, N>;
  static constexpr int kStep = static_cast<int>(hn::MaxLanes(Tag{}));
  static constexpr int kCount = N / kStep;
};

/// Builds a `Result` whose register `r` is `expression`.
#define ABUT_PER_REGISTER(Result, expression)                        \
  Result result;                                                     \
  ABUT_UNROLL                                                        \
  for (int r = 0; r < kCount; ++r) result.registers[r] = expression; \
  return result

/// Names a type for `count` values of `T`. The compiler's own vector type is filled with shuffles,
/// and not through memory.
#ifdef ABUT_GNU_EXTENSIONS
#define ABUT_LANE_LIST(Name, count) typedef T Name __attribute__((vector_size((count) * sizeof(T))))
#else
#define ABUT_LANE_LIST(Name, count) typedef T Name[count]
#endif

/// For each set of `N` lanes, its lanes in order.
template <class Index, int N>
constexpr auto packing_orders() {
  std::array<std::array<Index, N>, 1U << N> orders = {};
  for (unsigned set = 0; set < orders.size(); ++set) {
    for (int lane = 0, count = 0; lane < N; ++lane) {
      if ((set >> lane & 1) != 0) orders[set][count++] = lane;
    }
  }
  return orders;
}

/// A truth value for each lane.
template <class T, int N>
struct LaneMask : Registers<T, N> {
  using typename Registers<T, N>::Tag;
  using Registers<T, N>::kCount;
  using Registers<T, N>::kStep;

  hn::Mask<Tag> registers[kCount];

  friend ABUT_INLINE LaneMask both(LaneMask a, LaneMask b) {
    ABUT_PER_REGISTER(LaneMask, hn::And(a.registers[r], b.registers[r]));
  }
  friend ABUT_INLINE LaneMask either(LaneMask a, LaneMask b) {
    ABUT_PER_REGISTER(LaneMask, hn::Or(a.registers[r], b.registers[r]));
  }
  friend ABUT_INLINE LaneMask operator!=(LaneMask a, LaneMask b) {
    ABUT_PER_REGISTER(LaneMask, hn::Xor(a.registers[r], b.registers[r]));
  }
  friend ABUT_INLINE LaneMask operator!(LaneMask a) {
    ABUT_PER_REGISTER(LaneMask, hn::Not(a.registers[r]));
  }

  /// Bit `i` is set where lane `i` is true.
  friend ABUT_INLINE unsigned bits(LaneMask mask) {
    unsigned all = 0;
    ABUT_UNROLL
    for (int r = 0; r < kCount; ++r) {
      std::uint8_t bytes[8];
      hn::StoreMaskBits(Tag{}, mask.registers[r], bytes);
      all |= unsigned{bytes[0]} << (r * kStep);
    }
    return all;
  }
};

/// `N` values of type `T`, worked on together. A plain value converts to all lanes.
template <class T, int N>
struct alignas(N * sizeof(T)) Lanes : Registers<T, N> {
  using typename Registers<T, N>::Tag;
  using Registers<T, N>::kCount;
  using Registers<T, N>::kStep;
  using Value = T;
  using Mask = LaneMask<T, N>;
  static constexpr int kSize = N;

  hn::Vec<Tag> registers[kCount];

  Lanes() = default;
  ABUT_INLINE Lanes(T value) {  // NOLINT(google-explicit-constructor)
    ABUT_UNROLL
    for (int r = 0; r < kCount; ++r) registers[r] = hn::Set(Tag{}, value);
  }

  static ABUT_INLINE Lanes load(const T* values) {
    ABUT_PER_REGISTER(Lanes, hn::LoadU(Tag{}, values + std::ptrdiff_t{r} * kStep));
  }
  /// `at(lane)` in each lane.
  template <class At>
  static ABUT_INLINE Lanes from_each(const At& at)
    requires(N == 8)
  {
    ABUT_LANE_LIST(Eight, 8);
    const Eight values = {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
    return load(reinterpret_cast<const T*>(&values));
  }
  template <class At>
  static ABUT_INLINE Lanes from_each(const At& at)
    requires(N == 4)
  {
    return of(at(0), at(1), at(2), at(3));
  }
  /// The values at `offsets` from `base`. Separate loads beat the gather instruction on many CPUs.
  static ABUT_INLINE Lanes gather(const T* base, Lanes<std::int32_t, N> offsets) {
    return from_each([&](int lane) ABUT_LAMBDA { return base[offsets[lane]]; });
  }
  ABUT_INLINE void store(T* values) const {
    ABUT_UNROLL
    for (int r = 0; r < kCount; ++r) {
      hn::StoreU(registers[r], Tag{}, values + std::ptrdiff_t{r} * kStep);
    }
  }

  static ABUT_INLINE Lanes of(T a, T b, T c, T d)
    requires(N == 4)
  {
    ABUT_LANE_LIST(Four, 4);
    const Four values = {a, b, c, d};
    return load(reinterpret_cast<const T*>(&values));
  }

  /// Two neighbouring values from each of four places: lane `i` of `first` is `rows[i][column]`,
  /// and that of `second` is the value after it.
  static ABUT_INLINE void load_columns(const T* const* rows, int column, Lanes& first,
                                       Lanes& second)
    requires(N == 4 && sizeof(T) == 8)
  {
#if HWY_MAX_BYTES >= 32
    const auto two = [&](int row)
                         ABUT_LAMBDA { return hn::LoadU(hn::Half<Tag>{}, rows[row] + column); };
    const auto even = hn::Combine(Tag{}, two(2), two(0));
    const auto odd = hn::Combine(Tag{}, two(3), two(1));
    first.registers[0] = hn::InterleaveLower(Tag{}, even, odd);
    second.registers[0] = hn::InterleaveUpper(Tag{}, even, odd);
#else
    for (int row = 0; row < N; ++row) {
      first.set(row, rows[row][column]);
      second.set(row, rows[row][column + 1]);
    }
#endif
  }

  /// Lane `i` has the first three of the four values that start at `row(i)`.
  template <class Row>
  static ABUT_INLINE Vec3<Lanes> load_rows(const Row& row) {
    Lanes columns[4];
    transpose([&](int lane) ABUT_LAMBDA { return Lanes<T, 4>::load(row(lane)); }, columns);
    return {columns[0], columns[1], columns[2]};
  }

  /// Lane `i` of each of four `columns` has one of the four doubles of `row(i)`.
  template <class Row>
  static ABUT_INLINE void narrow_rows(const Row& row, Lanes* columns) {
    transpose([&](int lane) ABUT_LAMBDA { return narrowed(row(lane)); }, columns);
  }

  /// Lane `i` of each of four `columns` has one of the four lanes of `row(i)`.
  template <class Row>
  static ABUT_INLINE void transpose(const Row& row, Lanes* columns)
    requires(N == 8 && sizeof(T) == 4)
  {
#if HWY_MAX_BYTES >= 32
    const auto two = [&](int lane) ABUT_LAMBDA {
      return hn::Combine(Tag{}, row(lane + 4).registers[0], row(lane).registers[0]);
    };
    const hn::Vec<Tag> rows[] = {two(0), two(1), two(2), two(3)};
    const auto interleave = [](auto x, auto y, Lanes* out) ABUT_LAMBDA {
      const hn::Repartition<double, Tag> pairs;
      const auto first = hn::BitCast(pairs, x);
      const auto second = hn::BitCast(pairs, y);
      out[0].registers[0] = hn::BitCast(Tag{}, hn::InterleaveLower(pairs, first, second));
      out[1].registers[0] = hn::BitCast(Tag{}, hn::InterleaveUpper(pairs, first, second));
    };
    interleave(hn::InterleaveLower(Tag{}, rows[0], rows[1]),
               hn::InterleaveLower(Tag{}, rows[2], rows[3]), columns);
    interleave(hn::InterleaveUpper(Tag{}, rows[0], rows[1]),
               hn::InterleaveUpper(Tag{}, rows[2], rows[3]), columns + 2);
#else
    for (int k = 0; k < 4; ++k) columns[k] = from_each([&](int lane) { return row(lane)[k]; });
#endif
  }

  /// The reverse of `load_columns`.
  static ABUT_INLINE void store_columns(T* const* rows, int column, Lanes first, Lanes second)
    requires(N == 4 && sizeof(T) == 8)
  {
#if HWY_MAX_BYTES >= 32
    const hn::Half<Tag> half;
    const auto even = hn::InterleaveLower(Tag{}, first.registers[0], second.registers[0]);
    const auto odd = hn::InterleaveUpper(Tag{}, first.registers[0], second.registers[0]);
    hn::StoreU(hn::LowerHalf(half, even), half, rows[0] + column);
    hn::StoreU(hn::LowerHalf(half, odd), half, rows[1] + column);
    hn::StoreU(hn::UpperHalf(half, even), half, rows[2] + column);
    hn::StoreU(hn::UpperHalf(half, odd), half, rows[3] + column);
#else
    for (int row = 0; row < N; ++row) {
      rows[row][column] = first[row];
      rows[row][column + 1] = second[row];
    }
#endif
  }

  /// Lane `i` takes the value of lane `i + kSteps`, round the end.
  template <int kSteps>
  ABUT_INLINE Lanes rotated() const
    requires(N == 4)
  {
    if constexpr (kCount == 1) {
      using Index = hwy::MakeSigned<T>;
      static constexpr Index kOrder[] = {kSteps, kSteps + 1, (kSteps + 2) % 4, (kSteps + 3) % 4};
      Lanes result;
      result.registers[0] = hn::TableLookupLanes(registers[0], hn::SetTableIndices(Tag{}, kOrder));
      return result;
    } else {
      const Lanes& v = *this;
      return of(v[kSteps], v[kSteps + 1], v[(kSteps + 2) % 4], v[(kSteps + 3) % 4]);
    }
  }

  /// 0, 1, 2, ...
  static ABUT_INLINE Lanes indices() {
    static constexpr T kIndices[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load(kIndices);
  }

  /// True in the lanes whose bits are set.
  static ABUT_INLINE Mask from_bits(unsigned set) {
    Mask mask;
    ABUT_UNROLL
    for (int r = 0; r < kCount; ++r) {
      const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(set >> (r * kStep))};
      mask.registers[r] = hn::LoadMaskBits(Tag{}, bytes);
    }
    return mask;
  }

  ABUT_INLINE T operator[](int lane) const {
    T value;
    std::memcpy(&value, reinterpret_cast<const char*>(registers) + lane * sizeof(T), sizeof(T));
    return value;
  }
  ABUT_INLINE void set(int lane, T value) {
    std::memcpy(reinterpret_cast<char*>(registers) + lane * sizeof(T), &value, sizeof(T));
  }

#define ABUT_LANE_OPERATION(Result, name, Highway)                          \
  friend ABUT_INLINE Result name(Lanes a, Lanes b) {                        \
    ABUT_PER_REGISTER(Result, hn::Highway(a.registers[r], b.registers[r])); \
  }
  ABUT_LANE_OPERATION(Lanes, operator+, Add)
  ABUT_LANE_OPERATION(Lanes, operator-, Sub)
  ABUT_LANE_OPERATION(Lanes, operator*, Mul)
  ABUT_LANE_OPERATION(Lanes, operator/, Div)
  ABUT_LANE_OPERATION(Lanes, min, Min)
  ABUT_LANE_OPERATION(Lanes, max, Max)
  ABUT_LANE_OPERATION(Lanes, copy_sign, CopySign)
  ABUT_LANE_OPERATION(Mask, operator<, Lt)
  ABUT_LANE_OPERATION(Mask, operator<=, Le)
  ABUT_LANE_OPERATION(Mask, operator>, Gt)
  ABUT_LANE_OPERATION(Mask, operator>=, Ge)
  ABUT_LANE_OPERATION(Mask, operator==, Eq)
#undef ABUT_LANE_OPERATION

  ABUT_INLINE Lanes& operator+=(Lanes other) { return *this = *this + other; }

  friend ABUT_INLINE Lanes operator-(Lanes a) { ABUT_PER_REGISTER(Lanes, hn::Neg(a.registers[r])); }
  friend ABUT_INLINE Lanes abs(Lanes a) { ABUT_PER_REGISTER(Lanes, hn::Abs(a.registers[r])); }
  friend ABUT_INLINE Lanes sqrt(Lanes a) { ABUT_PER_REGISTER(Lanes, hn::Sqrt(a.registers[r])); }
  friend ABUT_INLINE Lanes select(Mask mask, Lanes yes, Lanes no) {
    ABUT_PER_REGISTER(Lanes, hn::IfThenElse(mask.registers[r], yes.registers[r], no.registers[r]));
  }

  /// The least, greatest or total value of all lanes, in every lane.
#define ABUT_LANE_REDUCTION(name, Pairwise, Across)                                 \
  friend ABUT_INLINE Lanes name(Lanes a) {                                          \
    auto folded = a.registers[0];                                                   \
    for (int r = 1; r < kCount; ++r) folded = hn::Pairwise(folded, a.registers[r]); \
    folded = hn::Across(Tag{}, folded);                                             \
    ABUT_PER_REGISTER(Lanes, folded);                                               \
  }
  ABUT_LANE_REDUCTION(least, Min, MinOfLanes)
  ABUT_LANE_REDUCTION(greatest, Max, MaxOfLanes)
  ABUT_LANE_REDUCTION(total, Add, SumOfLanes)
#undef ABUT_LANE_REDUCTION

  friend ABUT_INLINE Lanes operator&(Lanes a, Lanes b) {
    ABUT_PER_REGISTER(Lanes, hn::And(a.registers[r], b.registers[r]));
  }

  /// Finite floats, with the numbers from `first` in place of their last bits, so that the least or
  /// greatest tells which it is. `count` is a power of two above all those numbers.
  friend ABUT_INLINE Lanes tagged(Lanes a, int first, int count) {
    using Integers = Lanes<std::int32_t, N>;
    const Integers tags = Integers::indices() + first;
    const auto bits_of = [](auto integers) ABUT_LAMBDA { return hn::BitCast(Tag{}, integers); };
    ABUT_PER_REGISTER(Lanes, hn::Or(hn::And(a.registers[r], bits_of(Integers(-count).registers[r])),
                                    bits_of(tags.registers[r])));
  }

  /// The same with one number in all lanes, and for doubles too.
  friend ABUT_INLINE Lanes with_tag(Lanes a, int tag, int count) {
    const auto bits_of = [](int integer) ABUT_LAMBDA {
      return hn::BitCast(Tag{}, hn::Set(hn::RebindToSigned<Tag>{}, integer));
    };
    ABUT_PER_REGISTER(Lanes, hn::Or(hn::And(a.registers[r], bits_of(-count)), bits_of(tag)));
  }

  /// Stores the lanes of `set` one after the other. It may write over all `N` places.
  ABUT_INLINE void store_lanes(unsigned set, T* values) const {
    // Highway's own Compress copies its table to the stack in every call, under GCC.
    static constexpr auto kOrders = packing_orders<hwy::MakeSigned<T>, kStep>();
    ABUT_UNROLL
    for (int r = 0; r < kCount; ++r) {
      const unsigned own = set >> (r * kStep) & lanes_below(kStep);
      hn::StoreU(
          hn::TableLookupLanes(registers[r], hn::SetTableIndices(Tag{}, kOrders[own].data())),
          Tag{}, values);
      values += std::popcount(own);
    }
  }

  /// Each lane rounded towards zero.
  ABUT_INLINE void store_truncated(std::int32_t* values) const
    requires std::is_same_v<T, float>
  {
    const hn::RebindToSigned<Tag> integers;
    for (int r = 0; r < kCount; ++r) {
      hn::StoreU(hn::ConvertTo(integers, registers[r]), integers,
                 values + std::ptrdiff_t{r} * kStep);
    }
  }
};

#undef ABUT_PER_REGISTER
#undef ABUT_LANE_LIST

ABUT_INLINE int tag_of(float tagged, int count) { return std::bit_cast<int>(tagged) & (count - 1); }
ABUT_INLINE int tag_of(double tagged, int count) {
  return static_cast<int>(std::bit_cast<std::int64_t>(tagged) & (count - 1));
}

/// Children in a node, and items in a leaf.
inline constexpr int kWidth = 8;

using Floats = Lanes<float, kWidth>;
using Ints = Lanes<std::int32_t, kWidth>;
using Doubles = Lanes<double, 4>;

template <int N>
ABUT_INLINE Lanes<std::int32_t, N> bits_of(Lanes<float, N> values) {
  Lanes<std::int32_t, N> result;
  for (int r = 0; r < result.kCount; ++r)
    result.registers[r] = hn::BitCast(typename Lanes<std::int32_t, N>::Tag{}, values.registers[r]);
  return result;
}

ABUT_INLINE Lanes<float, 4> narrowed(Doubles values) {
  Lanes<float, 4> result;
#if HWY_MAX_BYTES >= 32
  result.registers[0] = hn::DemoteTo(Lanes<float, 4>::Tag{}, values.registers[0]);
#else
  for (int lane = 0; lane < 4; ++lane) result.set(lane, static_cast<float>(values[lane]));
#endif
  return result;
}

/// -1 in the lanes of `mask`, and `others` elsewhere. It is quicker than `select`.
ABUT_INLINE Ints all_ones_where(Ints::Mask mask, Ints others) {
  for (int r = 0; r < Ints::kCount; ++r)
    others.registers[r] =
        hn::Or(others.registers[r], hn::VecFromMask(Ints::Tag{}, mask.registers[r]));
  return others;
}

/// As `least`, with the lanes taken to have no sign.
ABUT_INLINE Ints least_unsigned(Ints values) {
  using Unsigned = Lanes<std::uint32_t, kWidth>;
  Unsigned same;
  for (int r = 0; r < Ints::kCount; ++r)
    same.registers[r] = hn::BitCast(Unsigned::Tag{}, values.registers[r]);
  same = least(same);
  for (int r = 0; r < Ints::kCount; ++r)
    values.registers[r] = hn::BitCast(Ints::Tag{}, same.registers[r]);
  return values;
}

}  // namespace abut::detail
