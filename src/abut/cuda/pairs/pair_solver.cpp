#include <abut/cuda/device/algorithms.hpp>
#include <abut/cuda/device/launch.hpp>
#include <abut/cuda/pairs/pair_solver.hpp>

#include <bit>

namespace abut::detail::gpu {
namespace {

ABUT_INLINE bool names_bodies(const IndexPair& pair, std::size_t body_count) {
  return static_cast<std::size_t>(pair.a) < body_count &&
         static_cast<std::size_t>(pair.b) < body_count;
}

/// Writes a pair's key, and says whether the pair is sound.
template <class Real>
struct KeyPair {
  BodyView<Real> bodies;
  const IndexPair* pairs;
  Pairing pairing;
  std::uint8_t* keys;

  ABUT_INLINE bool operator()(std::int32_t row) const {
    const IndexPair pair = pairs[row];
    if (!names_bodies(pair, bodies.count)) return false;
    const int a = bodies.shape(pair.a).kind;
    const int b = bodies.shape(pair.b).kind;
    const int lesser = min(a, b);
    keys[row] = static_cast<std::uint8_t>(lesser * kKinds + max(a, b));
    return pairing == Pairing::kAny ||
           (max(a, b) >= kKindOf<Sphere> && lesser != kKindOf<Line> && lesser != kKindOf<Ray>);
  }
};

}  // namespace

template <class Real>
SortedPairs<Real> PairSolver::sort(Queue& queue, const BodyView<Real>& bodies,
                                   DeviceSpan<const IndexPair> pairs, Pairing pairing) {
  require_count(pairs.size, limits::kPairs, "pairs");
  keys_.reset(pairs.size);
  const auto refuse = [&queue, pairs, body_count = bodies.count](std::size_t row) {
    const IndexPair pair = queue.read(pairs.data + row);
    if (names_bodies(pair, body_count)) throw Error(in_row("pairs", row) + ": " + kNoManifold);
    throw Error(in_row("pairs", row) + " is (" + std::to_string(pair.a) + ", " +
                std::to_string(pair.b) + "), and there are " + std::to_string(body_count) +
                " bodies");
  };
  inspect_rows(queue, pairs.size, KeyPair<Real>{bodies, pairs.data, pairing, keys_.data()}, refuse);
  const bool is_mixed = std::popcount(bodies.kinds) > 1 && pairs.size > 0;
  if (is_mixed) sort_keys(queue, keys_.span(), rows_);
  return {bodies, pairs.data, keys_.data(), is_mixed ? rows_.data() : nullptr, pairs.size};
}

template SortedPairs<float> PairSolver::sort(Queue&, const BodyView<float>&,
                                             DeviceSpan<const IndexPair>, Pairing);
template SortedPairs<double> PairSolver::sort(Queue&, const BodyView<double>&,
                                              DeviceSpan<const IndexPair>, Pairing);

}  // namespace abut::detail::gpu
