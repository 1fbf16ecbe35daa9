#include <abut/broad/pair_finder.hpp>
#include <abut/broad/sweep_and_prune.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {
namespace {

/// A cell is swept once each box has at most this many candidates, on average.
constexpr float kSweepLoad = 20;
/// No larger cell is swept if it can be cut, since its rows would not fit the cache.
constexpr std::size_t kLargestSweep = 4096;

/// The boxes of a cell that has a common point all overlap, so their number settles the matter.
void refuse_early(const GridCell& cell, const Spread& spread, const PairRequest& request) {
  if (request.filter || !(max_component(spread.high - spread.low) < 0)) return;
  const std::size_t own = std::ranges::count(cell.entries, 0, &Entry::carried);
  if (own * own > 2 * request.limit + own) refuse_pair_count(request.limit);
}

/// One task's search.
class CellSearch {
 public:
  CellSearch(std::span<const Aabb<double>> boxes, const PairRequest& request, PairSink& sink)
      : boxes_(boxes), request_(request), sink_(sink) {}

  void search(GridCell cell) {
    const std::size_t size = cell.entries.size();
    if (size < 2) return;
    poll_interrupt();
    const Spread spread = measure(cell, boxes_, &this_thread_);
    refuse_early(cell, spread, request_);
    const int axis = largest_axis(uniform(max_component(spread.load)) - spread.load);
    const Steps steps(spread, axis,
                      static_cast<int>(std::min(size, kLargestSweep * kLargestSweep)));
    // The load assumes that the boxes are spread evenly. Sorting them gives the true work.
    const bool is_sparse =
        size <= kLargestSweep && spread.load[axis] <= kSweepLoad &&
        sweep_.sort(cell.entries, steps) <= static_cast<std::size_t>(2 * kSweepLoad) * size;
    if (!is_sparse) {
      Buffer<Entry> storage;
      const std::vector<GridCell> cells = cut(cell, spread, storage, &this_thread_);
      for (const GridCell& part : cells) search(part);
      if (!cells.empty()) return;
      sweep_.sort(cell.entries, steps);
    }
    sweep_.run(cell.entries, boxes_, sink_);
  }

 private:
  std::span<const Aabb<double>> boxes_;
  const PairRequest& request_;
  PairSink& sink_;
  ThreadPool this_thread_{1};
  SweepAndPrune sweep_;
};

}  // namespace

std::vector<GridCell> PairFinder::share_out(GridCell whole, std::span<const Aabb<double>> boxes,
                                            const PairRequest& request) {
  const std::size_t largest = std::max(whole.entries.size() / 8, kLargestSweep);
  std::vector<GridCell> pending = {whole};
  std::vector<GridCell> ready;
  for (std::size_t used = 0; !pending.empty();) {
    GridCell cell = pending.back();
    pending.pop_back();
    std::vector<GridCell> cells;
    if (cell.entries.size() > largest) {
      if (used == cells_.size()) cells_.emplace_back();
      cells = cut(cell, measure(cell, boxes, request.executor), cells_[used++], request.executor);
    }
    pending.insert(pending.end(), cells.begin(), cells.end());
    if (cells.empty() && cell.entries.size() > 1) ready.push_back(cell);
  }
  return ready;
}

void PairFinder::find(std::span<const std::int32_t> ids, std::span<const Aabb<double>> boxes,
                      const PairRequest& request, Buffer<IndexPair>& out) {
  entries_.clear();
  entries_.resize(ids.size());
  parallel_each(request.executor, ids.size(), kLargestSweep,
                [&](std::size_t i) { entries_[i] = make_entry(boxes[ids[i]], {}, ids[i], 0); });
  const std::vector<GridCell> ready_cells = share_out({entries_, {}}, boxes, request);
  collector_.collect(ready_cells.size(), request, out, [&](std::size_t index, PairSink& sink) {
    CellSearch(boxes, request, sink).search(ready_cells[index]);
  });
}

}  // namespace abut::detail
