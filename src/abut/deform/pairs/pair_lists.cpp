#include <abut/deform/pairs/pair_lists.hpp>
#include <abut/runtime/validate.hpp>

#include <numeric>

namespace abut::detail {
namespace {

/// A stable counting sort by one of the two ids, which are below `count`.
void sort_by_id(const Buffer<IndexPair>& from, Buffer<IndexPair>& to, std::int32_t IndexPair::* id,
                std::size_t count) {
  std::vector<std::uint32_t> starts(count + 1);
  for (const IndexPair& pair : from) ++starts[pair.*id + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const IndexPair& pair : from) to[starts[pair.*id]++] = pair;
}

}  // namespace

void PairListMaker::count(std::size_t pairs) {
  size_ += pairs;
  if (size_ > limits::kFeaturePairs) refuse_pair_count(limits::kFeaturePairs);
}

void PairListMaker::add(const FeaturePairing& pairing, const FeatureBatch& batch) {
  if (batch.size == 0) return;
  const std::scoped_lock lock(adding_);
  count(batch.size);
  List& list = lists_[pairing];
  list.first_count = pairing.first_count();
  list.second_count = pairing.seconds.size();
  list.pairs.resize(list.pairs.size() + batch.size);
  IndexPair* const added = &list.pairs[list.pairs.size() - batch.size];
  for (int index = 0; index < batch.size; ++index) added[index] = batch[index];
}

PairLists PairListMaker::finish() && {
  PairLists sorted;
  for (auto& [key, list] : lists_) {
    poll_interrupt();
    Buffer<IndexPair>& pairs = sorted[key] = std::move(list.pairs);
    if (std::is_sorted(pairs.begin(), pairs.end())) continue;
    if (32 * pairs.size() < list.first_count + list.second_count) {
      std::sort(pairs.begin(), pairs.end());
    } else {
      Buffer<IndexPair> by_second(pairs.size());
      sort_by_id(pairs, by_second, &IndexPair::b, list.second_count);
      sort_by_id(by_second, pairs, &IndexPair::a, list.first_count);
    }
  }
  return sorted;
}

}  // namespace abut::detail
