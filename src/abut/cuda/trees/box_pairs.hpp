#pragma once

#include <abut/cuda/trees/morton_tree.hpp>

namespace abut::detail::gpu {

template <class Real>
struct BoxesMeet {
  const Aabb<Real>* boxes;

  ABUT_INLINE bool operator()(std::int32_t i, std::int32_t j) const {
    return boxes_meet(boxes[i], boxes[j]);
  }
};

/// The broad phase, as a step of a call.
class BoxPairs {
 public:
  /// Waits once, for the number of pairs. They are there when the stream has sorted them.
  template <class Real>
  DeviceSpan<const IndexPair> find(Queue& queue, DeviceSpan<const Aabb<Real>> boxes, bool refit,
                                   std::size_t limit) {
    tree_.update(queue, boxes, std::exchange(is_whole_, false) && refit);
    const auto pairs = lister_.list(queue, tree_.view(), BoxesMeet<Real>{boxes.data}, limit);
    is_whole_ = true;
    return pairs;
  }

 private:
  MortonTree tree_;
  /// False if a failed check may have stopped the tree's build.
  bool is_whole_ = false;
  PairLister lister_;
};

}  // namespace abut::detail::gpu
