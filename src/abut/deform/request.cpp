#include <abut/deform/request.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>

#include <map>

namespace abut::detail {

void FeatureCollector::add(std::span<const FeatureContact> found) {
  if (found.empty()) return;
  const std::scoped_lock lock(adding_);
  if (keep_all_) {
    if (kept_.size() + found.size() > limits::kFeaturePairs)
      refuse_pair_count(limits::kFeaturePairs);
    kept_.insert(kept_.end(), found.begin(), found.end());
    return;
  }
  const auto rank = [](const FeatureContact& own) {
    return std::pair(own.features.time, own.place());
  };
  const FeatureContact& first = *std::ranges::min_element(found, {}, rank);
  if (!kept_.empty() && rank(kept_[0]) < rank(first)) return;
  kept_.assign(1, first);
  limit_ = first.features.time;
}

std::vector<FeatureContact> FeatureCollector::finish(Executor* executor) && {
  // Sorting keys alone moves far less memory.
  struct Key {
    std::pair<IndexPair, IndexPair> vertices;
    const FeatureContact* contact;
  };
  std::map<std::pair<IndexPair, FeatureKind>, std::vector<Key>> groups;
  for (const FeatureContact& contact : kept_) {
    const auto [a, b, c, d] = contact.features.vertices;
    groups[{contact.actors, contact.features.kind}].push_back({{{a, b}, {c, d}}, &contact});
  }
  std::vector<std::vector<Key>*> lists;
  lists.reserve(groups.size());
  for (auto& [pairing, keys] : groups) lists.push_back(&keys);
  parallel_for(executor, lists.size(),
               [&](std::size_t i) { sort_polling(*lists[i], &Key::vertices); });
  std::vector<FeatureContact> sorted;
  sorted.reserve(kept_.size());
  for (const std::vector<Key>* keys : lists) {
    for (const Key& key : *keys) sorted.push_back(*key.contact);
  }
  return sorted;
}

}  // namespace abut::detail
