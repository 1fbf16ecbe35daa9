#include <abut/broad/sweep_and_prune.hpp>
#include <abut/runtime/interrupt.hpp>

#include <numeric>

namespace abut::detail {
namespace {

/// Candidates are tested this many at a time, which is enough for most boxes to need one round.
constexpr int kRound = 2 * kWidth;

enum Label : std::uint8_t { kId, kCarried, kLastStep, kLabelCount };

/// Collects pairs as two rows of ids.
class Hits {
 public:
  Hits(std::span<const Aabb<double>> boxes, PairSink& sink) : boxes_(boxes), sink_(sink) {}

  static constexpr int kCapacity = 512;
  std::int32_t own[kCapacity + kRound];
  std::int32_t others[kCapacity + kRound];

  /// If any coordinates were equal in float, the pairs are checked in double.
  ABUT_OUTLINE void flush(int count, bool had_ties) {
    IndexPair* const pairs = sink_.room_for(count);
    for (int k = 0; k < count; ++k) pairs[k] = {min(own[k], others[k]), max(own[k], others[k])};
    const auto apart = [&](IndexPair pair) { return !boxes_meet(boxes_[pair.a], boxes_[pair.b]); };
    sink_.take(had_ties ? std::remove_if(pairs, pairs + count, apart) - pairs : count);
  }

 private:
  std::span<const Aabb<double>> boxes_;
  PairSink& sink_;
};

}  // namespace

std::size_t SweepAndPrune::sort(std::span<const Entry> entries, const Steps& steps) {
  ranges_.clear();
  ranges_.resize(entries.size());
  walls_.assign(steps.count + 1, 0);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    ranges_[i] = {steps.of(entries[i].min[steps.axis]), steps.of(entries[i].max[steps.axis])};
    ++walls_[ranges_[i].first + 1];
  }
  std::partial_sum(walls_.begin(), walls_.end(), walls_.begin());
  std::size_t ends = 0;
  for (const Range& range : ranges_) ends += walls_[range.last + 1];
  return ends - entries.size() * (entries.size() + 1) / 2;
}

void SweepAndPrune::arrange(std::span<const Entry> entries) {
  stride_ = (entries.size() + kRound) | kWidth;  // never a power of two, whose rows would collide
  coordinates_.clear();
  coordinates_.resize(6 * stride_);
  labels_.clear();
  labels_.resize(kLabelCount * stride_);
  const std::size_t stride = stride_;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    const std::int32_t place = walls_[ranges_[i].first]++;
    for (int k = 0; k < 3; ++k) {
      coordinates_[k * stride + place] = entry.min[k];
      coordinates_[(k + 3) * stride + place] = entry.max[k];
    }
    labels_[kId * stride + place] = entry.id;
    labels_[kCarried * stride + place] = entry.carried;
    labels_[kLastStep * stride + place] = ranges_[i].last;
  }
  // A round may run past the end, into boxes that meet nothing.
  for (std::size_t k = 0; k < 6; ++k)
    std::fill_n(&coordinates_[k * stride + entries.size()], kRound, 4 * kFar);
  for (std::size_t k = 0; k < kLabelCount; ++k)
    std::fill_n(&labels_[k * stride + entries.size()], kRound, 0);
}

void SweepAndPrune::run(std::span<const Entry> entries, std::span<const Aabb<double>> boxes,
                        PairSink& sink) {
  arrange(entries);
  const std::size_t stride = stride_;
  const float* const rows = coordinates_.data();
  const std::int32_t* const ids = &labels_[kId * stride];
  const std::int32_t* const carried = &labels_[kCarried * stride];
  const std::int32_t* const last_steps = &labels_[kLastStep * stride];
  const auto box_from = [&](std::size_t index, const auto& read) ABUT_LAMBDA {
    const auto row = [&](std::size_t k) ABUT_LAMBDA { return read(rows + k * stride + index); };
    return Aabb<Floats>{{row(0), row(1), row(2)}, {row(3), row(4), row(5)}};
  };

  Hits hits(boxes, sink);
  int count = 0;
  Floats nearest_miss = 1;
  const auto flush = [&]() ABUT_LAMBDA {
    hits.flush(count, bits(nearest_miss == Floats(0)) != 0);
    count = 0;
    nearest_miss = 1;
  };
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Aabb<Floats> own =
        box_from(i, [](const float* value) ABUT_LAMBDA { return Floats(*value); });
    const Ints own_id = ids[i];
    poll_interrupt_at(i);
    const Ints own_carried = carried[i];
    const std::size_t end = walls_[last_steps[i]];
    std::size_t j = i + 1;
    do {
      ABUT_UNROLL
      for (int half = 0; half < kRound / kWidth; ++half, j += kWidth) {
        const Floats gap = max_component(axis_gaps(own, box_from(j, Floats::load)));
        const unsigned found =
            bits(gap <= Floats(0)) & bits((Ints::load(carried + j) & own_carried) == Ints(0));
        nearest_miss = min(nearest_miss, abs(gap));
        own_id.store(hits.own + count);
        Ints::load(ids + j).store_lanes(found, hits.others + count);
        count += std::popcount(found);
      }
      if (count >= Hits::kCapacity) flush();
    } while (j < end);
  }
  flush();
}

}  // namespace abut::detail
