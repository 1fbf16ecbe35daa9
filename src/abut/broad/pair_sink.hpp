// Collects the pairs that parallel tasks find, in an order that does not depend on the threads.
#pragma once

#include <abut/runtime/buffer.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>
#include <abut/shapes/results.hpp>

#include <atomic>
#include <optional>
#include <span>

namespace abut::detail {

struct PairRequest {
  /// Moves the pairs to keep to the front, and returns their number. Any thread may call it.
  std::optional<FunctionRef<std::size_t(std::span<IndexPair>)>> filter = {};
  /// More pairs than this are refused.
  std::size_t limit = limits::kPairs;
  Executor* executor = nullptr;
};

/// The pairs of one task.
class alignas(64) PairSink {
 public:
  void reset(const PairRequest& request, std::atomic<std::size_t>& total) {
    request_ = &request;
    total_ = &total;
    pairs_.clear();
    size_ = 0;
  }

  /// Write up to `count` pairs there, and then `take` them.
  IndexPair* room_for(std::size_t count) {
    pairs_.resize(size_ + count);
    return pairs_.data() + size_;
  }

  void take(std::size_t count) {
    if (request_->filter) count = (*request_->filter)({pairs_.data() + size_, count});
    size_ += count;
    const std::size_t total = *total_ += count;
    if (total > request_->limit) refuse_pair_count(request_->limit);
  }

  std::span<const IndexPair> pairs() const { return {pairs_.data(), size_}; }

 private:
  const PairRequest* request_ = nullptr;
  std::atomic<std::size_t>* total_ = nullptr;
  Buffer<IndexPair> pairs_;
  std::size_t size_ = 0;
};

/// Keeps its memory from one search to the next.
class PairCollector {
 public:
  /// Calls `task(index, sink)` for each index below `count`, and appends what they find to `out`.
  template <class Task>
  void collect(std::size_t count, const PairRequest& request, Buffer<IndexPair>& out,
               const Task& task) {
    std::atomic<std::size_t> total = out.size();
    sinks_.resize(count);
    try {
      parallel_for(request.executor, count, [&](std::size_t index) {
        sinks_[index].reset(request, total);
        task(index, sinks_[index]);
      });
    } catch (...) {
      sinks_.clear();
      throw;
    }
    std::vector<std::size_t> starts = {out.size()};
    starts.reserve(count + 1);
    for (const PairSink& sink : sinks_) starts.push_back(starts.back() + sink.pairs().size());
    out.resize(total);
    constexpr std::size_t kPairsPerTask = 1 << 14;
    const std::size_t grain = 1 + count * kPairsPerTask / (total - starts[0] + 1);
    parallel_each(request.executor, count, grain, [&](std::size_t index) {
      std::ranges::copy(sinks_[index].pairs(), out.data() + starts[index]);
    });
  }

 private:
  std::vector<PairSink> sinks_;
};

}  // namespace abut::detail
