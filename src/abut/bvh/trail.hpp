// Where a tree-against-tree traversal went, kept for the next one.
//
// Each opening keeps the gap of each of its pairs. The bodies' relative motion is added up on an
// odometer, and a pair is passed over until that could have closed its gap. An opening whose pairs
// were all in contact is not tested at all, and one whose own pair has parted is dropped.
#pragma once

#include <abut/bvh/route.hpp>

namespace abut::detail {

class Trail {
 public:
  /// It keeps at most `capacity` openings. Below those, a traversal starts afresh each time.
  explicit Trail(std::size_t capacity) : capacity_(capacity) {}

  /// Runs the traversal below `opening`. `top` names what is kept of that, and starts as 0.
  void follow(PairSteps& steps, const Opening& opening, std::int32_t& top, float odometer,
              bool in_order);

  std::size_t size() const { return visits_.size() - 1 - free_.size(); }
  std::size_t memory() const { return bytes_of(visits_) + bytes_of(free_); }

 private:
  struct Visit {
    /// Each pair's gap plus the odometer's reading at the time.
    Floats marks;
    /// The visit of each pair, or 0.
    Ints below;
    Opening opening;
    /// The pairs that were of interest last time, and that led to leaves which were.
    std::uint8_t close;
  };

  struct Pass {
    PairSteps& steps;
    float odometer;
    bool in_order;
  };

  /// Returns the least mark.
  float revisit(const Pass& pass, Visit& visit);
  float descend(const Pass& pass, std::int32_t& index, const auto& make_opening);
  void drop(std::int32_t index);

  std::size_t capacity_;
  Buffer<Visit> visits_ = Buffer<Visit>(1);
  std::vector<std::int32_t> free_;
};

}  // namespace abut::detail
