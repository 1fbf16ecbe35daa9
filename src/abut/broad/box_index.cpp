#include <abut/broad/box_index.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/lazy.hpp>

#include <functional>

namespace abut::detail {
namespace {

/// Searching the tree for one box costs about as much as this many boxes cost in a sweep.
constexpr std::size_t kSearchCost = 6;
constexpr std::size_t kSearchesPerTask = 128;
/// The tree is too coarse if a search gives more false candidates than this, on average.
constexpr std::size_t kMostFalse = 256;
/// Bringing the tree up to date for fewer boxes than this is too quick to need an interrupt.
constexpr std::size_t kLongUpdate = 50'000;

std::vector<std::int32_t> present_ids(std::span<const Aabb<double>> boxes) {
  std::vector<std::int32_t> ids;
  for (std::int32_t id = 0; id < std::ssize(boxes); ++id) {
    if (!is_empty(boxes[id])) ids.push_back(id);
  }
  return ids;
}

}  // namespace

std::vector<IndexPair> overlapping_pairs(std::span<const Aabb<double>> boxes, Executor* executor) {
  Buffer<IndexPair> pairs;
  PairFinder().find(present_ids(boxes), boxes, {.executor = executor}, pairs);
  return {pairs.begin(), pairs.end()};
}

void BoxIndex::grow_to(std::size_t size) {
  if (size <= boxes_.size()) return;
  require_count(size, limits::kBodies, "bodies");
  changed_.grow_to(size);
  stale_.grow_to(size);
  boxes_.resize(size, Aabb<double>::empty());
}

void BoxIndex::move_each(std::span<const std::int32_t> ids, std::span<const Aabb<double>> boxes,
                         Executor* executor) {
  constexpr std::size_t kLookAhead = 8;
  differs_.resize(ids.size());
  const auto move = [=, all = boxes_.data(), differs = differs_.data()](std::size_t begin,
                                                                        std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (i + kLookAhead < end) prefetch(all[ids[i + kLookAhead]]);
      Aabb<double>& box = all[ids[i]];
      differs[i] = box.min == boxes[i].min && box.max == boxes[i].max ? 0 : 1;
      box = boxes[i];
    }
  };
  try {
    // Only ids in order are known to be listed once, so that threads can share them.
    const bool in_order = std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end();
    in_order ? parallel_chunks(executor, ids.size(), kMovesPerTask, move) : move(0, ids.size());
  } catch (...) {  // the executor gave up, and any of them may have moved
    for (const std::int32_t id : ids) note_change(id);
    throw;
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (differs_[i] != 0) note_change(ids[i]);
  }
}

bool BoxIndex::is_churning() const { return changed_.ids().size() * kSearchCost > boxes_.size(); }

void BoxIndex::find_all(const PairRequest& request, Buffer<IndexPair>& out) {
  if (present_.empty()) present_ = present_ids(boxes_);
  finder_.find(present_, boxes_, request, out);
}

bool BoxIndex::find_changed(const PairRequest& request, Buffer<IndexPair>& out) {
  update_tree(request.executor);
  const std::span<const std::int32_t> all = changed_.ids();
  const std::size_t old_size = out.size();
  std::atomic<bool> is_coarse = false;
  collector_.collect(
      chunk_count(all.size(), kSearchesPerTask), request, out,
      [&](std::size_t task, PairSink& sink) {
        const std::size_t begin = task * kSearchesPerTask;
        std::array<std::int32_t, kSearchesPerTask> ids;
        Scratch<Aabb<double>, kSearchesPerTask> regions;
        int size = 0;
        for (const std::int32_t id :
             all.subspan(begin, std::min(kSearchesPerTask, all.size() - begin))) {
          ids[size] = id;
          regions[size] = boxes_[id];
          size += is_empty(boxes_[id]) ? 0 : 1;
        }
        std::size_t false_count = 0;
        tree_.search_each(
            std::span(regions.items, size), [&](std::span<const IndexPair> candidates) {
              IndexPair* const pairs = sink.room_for(candidates.size());
              std::size_t count = 0;
              for (const auto [region, other] : candidates) {
                const std::int32_t own = ids[region];
                const bool meet = boxes_meet(regions[region], boxes_[other]);
                pairs[count] = {min(own, other), max(own, other)};
                // Two changed boxes find each other, and the lesser keeps the pair.
                count += both(meet, either(own < other, !changed_.contains(other))) ? 1 : 0;
                false_count += meet ? 0 : 1;
              }
              sink.take(count);
              if (false_count > kMostFalse * kSearchesPerTask) is_coarse = true;
              return !is_coarse;
            });
      });
  if (is_coarse) out.resize(old_size);
  return !is_coarse;
}

const BoxTree& BoxIndex::tree() const {
  if (!tree_is_current_.load(std::memory_order_acquire)) {
    // The caller may itself be a task of an executor, so this keeps to its thread.
    ThreadPool this_thread(1);
    const bool is_interruptible = thread_interrupter() != nullptr;
    run_alone(tree_owner_, [&] {
      const std::size_t work = tree_is_whole_ ? stale_.ids().size() : boxes_.size();
      if (!is_interruptible || work < kLongUpdate) update_tree(&this_thread);
    });
    if (!tree_is_current_) run_in_turn(tree_builders_, [&] { replace_tree(&this_thread); });
  }
  return tree_;
}

void BoxIndex::replace_tree(Executor* executor) const {
  if (tree_is_current_) return;
  BoxTree built;
  built.rebuild(boxes_, executor);
  run_alone(tree_owner_, [&] {
    if (tree_is_current_) return;
    tree_ = std::move(built);
    tree_is_whole_ = true;
    stale_.clear();
    tree_is_current_ = true;
  });
}

void BoxIndex::update_tree(Executor* executor) const {
  if (tree_is_current_) return;
  // An update that throws leaves the tree half changed, so the next one starts again.
  std::exchange(tree_is_whole_, false) ? tree_.update(stale_.ids(), boxes_, executor)
                                       : tree_.rebuild(boxes_, executor);
  tree_is_whole_ = true;
  stale_.clear();
  tree_is_current_.store(true, std::memory_order_release);
}

}  // namespace abut::detail
