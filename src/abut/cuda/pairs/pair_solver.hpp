// The verbs on a list of pairs.
//
// Pairs are sorted by the kinds of their shapes, so that the threads of a warp run the same code.
// Each family of kinds is then one launch. A single kernel for all would give each pair the
// registers of the worst.
#pragma once

#include <abut/cuda/pairs/shape_table.hpp>

namespace abut::detail::gpu {

enum class Family : std::uint8_t {
  kClosedForm,  ///< a sphere with a primitive, or two unbounded shapes
  kCapsulesAndBoxes,
  kBoxWithSimplex,
  kSimplices,
  kGeneral,  ///< by support functions: GJK and EPA
};

ABUT_INLINE constexpr Family family_of(int lesser, int greater) {
  if (greater < kKindOf<Sphere> || (lesser == kKindOf<Sphere> && greater != kKindOf<HullProxy>))
    return Family::kClosedForm;
  if (lesser >= kKindOf<Capsule> && greater <= kKindOf<Box>) return Family::kCapsulesAndBoxes;
  if (lesser < kKindOf<Box> || greater > kKindOf<Tetrahedron>) return Family::kGeneral;
  return lesser == kKindOf<Box> ? Family::kBoxWithSimplex : Family::kSimplices;
}

template <class Real>
struct SortedPairs {
  BodyView<Real> bodies;
  const IndexPair* pairs;
  /// For each place in the order: `lesser_kind * kKinds + greater_kind`, and the row among `pairs`.
  /// With one kind of shape there are no `rows`, and the order is that of `pairs`.
  const std::uint8_t* keys;
  const std::int32_t* rows;
  std::size_t count;
};

/// For the pairs that need more room than a thread's stack has.
struct Overflow {
  /// Two lists: for the second launch, and for the third.
  DeviceArray<std::int32_t> rows;
  DeviceArray<char> slots;
};

enum class Pairing : std::uint8_t { kAny, kWithManifolds };

class PairSolver {
 public:
  /// Queues the check that each pair names two bodies that suit `pairing`, and then the sort. The
  /// result is valid until the next call.
  template <class Real>
  SortedPairs<Real> sort(Queue& queue, const BodyView<Real>& bodies,
                         DeviceSpan<const IndexPair> pairs, Pairing pairing);

  // Each queues its verb. Pairs that have no manifold get an empty one.
  template <class Real>
  void intersects(Queue& queue, const SortedPairs<Real>& pairs, double margin, std::uint8_t* out);
  template <class Real>
  void distance(Queue& queue, const SortedPairs<Real>& pairs, double max_distance, bool depth,
                Distance<Real>* out);
  template <class Real>
  void contact(Queue& queue, const SortedPairs<Real>& pairs, double margin, int max_contacts,
               Manifold<Real>* out);

 private:
  DeviceArray<std::uint8_t> keys_;
  DeviceArray<std::int32_t> rows_;
  Overflow overflow_;
};

}  // namespace abut::detail::gpu
