#include <abut/cuda/pair_groups.hpp>

namespace abut::detail::gpu {
namespace {

constexpr int kFaultyGroup = kKinds * kKinds;

struct NameGroup {
  BodyView bodies;
  std::size_t body_count;
  const IndexPair* pairs;
  std::uint8_t* keys;

  ABUT_INLINE void operator()(std::int32_t row) const {
    const IndexPair pair = pairs[row];
    int key = kFaultyGroup;
    if (static_cast<std::size_t>(pair.a) < body_count &&
        static_cast<std::size_t>(pair.b) < body_count) {
      const int a = bodies.shape(pair.a).kind;
      const int b = bodies.shape(pair.b).kind;
      key = min(a, b) * kKinds + max(a, b);
    }
    keys[row] = static_cast<std::uint8_t>(key);
  }
};

}  // namespace

std::vector<PairGroup> PairSorter::sort(const BodyView& bodies, std::size_t body_count,
                                        DeviceSpan<const IndexPair> pairs, Algorithms& algorithms,
                                        Stream stream) {
  require_count(pairs.size, limits::kPairs, "pairs");
  if (pairs.size == 0) return {};
  keys_.reset(pairs.size);
  starts_.reset(kFaultyGroup + 1);
  launch(pairs.size, NameGroup{bodies, body_count, pairs.data, keys_.data()}, stream);
  algorithms.sort(keys_, rows_);
  algorithms.find_starts(keys_.span(), starts_);
  const std::vector<std::int32_t> starts = starts_.download(stream);
  if (std::cmp_less(starts.back(), pairs.size)) {
    const std::int32_t row = read(rows_.data() + starts.back(), stream);
    const IndexPair pair = read(pairs.data + row, stream);
    throw Error(in_row("pairs", row) + " is (" + std::to_string(pair.a) + ", " +
                std::to_string(pair.b) + "), and there are " + std::to_string(body_count) +
                " bodies");
  }
  std::vector<PairGroup> groups;
  for (int key = 0; key < kFaultyGroup; ++key) {
    const std::size_t count = starts[key + 1] - starts[key];
    if (count > 0)
      groups.push_back(
          {key / kKinds, key % kKinds, bodies, pairs.data, rows_.data() + starts[key], count});
  }
  return groups;
}

}  // namespace abut::detail::gpu
