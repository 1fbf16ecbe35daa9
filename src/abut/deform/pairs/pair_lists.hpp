#pragma once

#include <abut/deform/pairs/feature_pairing.hpp>

#include <map>
#include <mutex>

namespace abut::detail {

/// The ids of some pairs of features, in order.
using PairLists = std::map<PairingKey, Buffer<IndexPair>>;

/// Takes batches from any thread, up to `limits::kFeaturePairs` pairs in all.
class PairListMaker {
 public:
  void add(const FeaturePairing& pairing, const FeatureBatch& batch);
  /// Counts pairs that are kept elsewhere towards the limit.
  void count(std::size_t pairs);
  std::size_t size() const { return size_; }
  PairLists finish() &&;

 private:
  struct List {
    Buffer<IndexPair> pairs;
    /// The ids are below these.
    std::size_t first_count = 0;
    std::size_t second_count = 0;
  };

  std::mutex adding_;
  std::map<PairingKey, List> lists_;
  std::size_t size_ = 0;
};

}  // namespace abut::detail
