#include <abut/deform/request.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {

void FeatureCollector::add(const FeatureContact& found) {
  const std::scoped_lock lock(adding_);
  if (keep_all_) {
    if (kept_.size() >= limits::kFeaturePairs) refuse_pair_count(limits::kFeaturePairs);
    kept_.push_back(found);
  } else if (kept_.empty() || std::pair(found.features.time, found.place()) <
                                  std::pair(kept_[0].features.time, kept_[0].place())) {
    kept_.assign(1, found);
    limit_ = found.features.time;
  }
}

std::vector<FeatureContact> FeatureCollector::finish() && {
  // Sorting keys alone moves far less memory.
  std::vector<std::pair<decltype(kept_[0].place()), std::uint32_t>> order(kept_.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = {kept_[i].place(), i};
  sort_polling(order);
  std::vector<FeatureContact> sorted;
  sorted.reserve(order.size());
  for (const auto& [place, index] : order) sorted.push_back(kept_[index]);
  return sorted;
}

}  // namespace abut::detail
