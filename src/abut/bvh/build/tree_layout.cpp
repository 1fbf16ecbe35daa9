// Builds a binary tree from the top, then merges its nodes into wide ones at the least total
// weight (Ylitie et al., "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs", 2017).
#include <abut/bvh/build/tree_layout.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/parallel.hpp>

#include <algorithm>
#include <deque>

namespace abut::detail {
namespace {

/// Below this depth runs are halved, which ends within 28 levels for any number of items.
constexpr int kHalvingDepth = kMaxDepth - 28;
/// A run of more items takes long enough to poll for an interrupt.
constexpr std::uint32_t kLongRun = 1024;

/// The items at `[begin, begin + count)` of one of two buffers, which swap at each level.
struct Run {
  std::uint32_t begin = 0;
  std::uint32_t count = 0;
  int depth = 0;
};

struct Fork {
  Run run;
  float weight = 0;
  Fork* left = nullptr;  // both null in a leaf
  Fork* right = nullptr;
  /// `cost[k]` is the least weight of the wide nodes that fit this subtree into `k + 1` slots.
  std::array<float, kWidth - 1> cost = {};
};

struct Share {
  int left_slots;
  float cost;
};

/// The best way to share `slots` between the two sides.
Share best_share(const Fork& fork, int slots) {
  Share best = {1, kInfinity<float>};
  for (int left = 1; left < slots; ++left) {
    const float cost = fork.left->cost[left - 1] + fork.right->cost[slots - left - 1];
    best.left_slots = cost < best.cost ? left : best.left_slots;
    best.cost = min(cost, best.cost);
  }
  return best;
}

void find_costs(Fork& fork) {
  fork.cost[0] = fork.weight + best_share(fork, kWidth).cost;
  ABUT_UNROLL
  for (int slots = 2; slots < kWidth; ++slots) {
    fork.cost[slots - 1] = min(fork.cost[0], best_share(fork, slots).cost);
  }
}

class TopologyBuilder {
 public:
  TopologyBuilder(Buffer<BuildItem> items, Executor* executor) : executor_(executor) {
    buffers_[1].resize(items.size());
    buffers_[0] = std::move(items);
  }

  TreeLayout build() && {
    layout_.nodes.emplace_back();
    const auto count = static_cast<std::uint32_t>(buffers_[0].size());
    if (count == 0) return std::move(layout_);

    Fork root = {.run = {0, count, 0}};
    std::deque<Fork> crown;
    std::vector<Fork*> subtrees;
    divide_crown(root, std::max(count / 64, 16384U), crown, subtrees);
    std::stable_sort(subtrees.begin(), subtrees.end(),
                     [](const Fork* a, const Fork* b) { return a->run.count > b->run.count; });
    std::vector<std::deque<Fork>> pools(subtrees.size());
    parallel_for(executor_, subtrees.size(),
                 [&](std::size_t i) { divide(*subtrees[i], pools[i]); });
    for (auto fork = crown.rbegin(); fork != crown.rend(); ++fork) {
      if (fork->left != nullptr) find_costs(*fork);
    }

    const Child top = emit(root);
    layout_.nodes[0][0] = top;
    layout_.leaves.resize(leaf_runs_.size());
    parallel_each(executor_, leaf_runs_.size(), 1024, [&](std::size_t leaf) {
      const std::span<BuildItem> items = items_of(leaf_runs_[leaf]);
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        layout_.leaves[leaf].items[lane] = items[std::min(lane, items.size() - 1)].index();
      }
    });
    return std::move(layout_);
  }

 private:
  std::span<BuildItem> items_of(const Run& run, int levels_down = 0) {
    return std::span(buffers_[(run.depth + levels_down) % 2]).subspan(run.begin, run.count);
  }

  template <class... OptionalExecutor>
  void branch(Fork& fork, std::deque<Fork>& pool, OptionalExecutor... executor) {
    const auto [begin, count, depth] = fork.run;
    const Split cut =
        split(items_of(fork.run), items_of(fork.run, 1), depth >= kHalvingDepth, executor...);
    const auto first = static_cast<std::uint32_t>(cut.count);
    fork.weight = cut.weight;
    fork.left = &pool.emplace_back(Fork{.run = {begin, first, depth + 1}});
    fork.right = &pool.emplace_back(Fork{.run = {begin + first, count - first, depth + 1}});
  }

  /// Splits with all threads on each run, down to subtrees that one thread takes each.
  void divide_crown(Fork& fork, std::uint32_t grain, std::deque<Fork>& pool,
                    std::vector<Fork*>& subtrees) {
    if (fork.run.count <= grain) {
      subtrees.push_back(&fork);
      return;
    }
    branch(fork, pool, executor_);
    divide_crown(*fork.left, grain, pool, subtrees);
    divide_crown(*fork.right, grain, pool, subtrees);
  }

  void divide(Fork& fork, std::deque<Fork>& pool) {
    if (fork.run.count <= kWidth) return;
    if (fork.run.count > kLongRun) poll_interrupt();
    branch(fork, pool);
    divide(*fork.left, pool);
    divide(*fork.right, pool);
    find_costs(fork);
  }

  /// Makes `fork` a leaf or a wide node.
  Child emit(const Fork& fork) {
    if (fork.left == nullptr) {
      leaf_runs_.push_back(fork.run);
      return ~static_cast<Child>(leaf_runs_.size() - 1);
    }
    const auto node = static_cast<Child>(layout_.nodes.size());
    layout_.nodes.emplace_back();
    int used = 0;
    poll_interrupt_at(node);
    spread(fork, kWidth, node, used);
    return node;
  }

  /// Fills up to `slots` slots of `node` with the two sides of `fork`.
  void spread(const Fork& fork, int slots, Child node, int& used) {
    const int left_slots = best_share(fork, slots).left_slots;
    for (const auto& [side, share] :
         {std::pair{fork.left, left_slots}, std::pair{fork.right, slots - left_slots}}) {
      if (share > 1 && side->left != nullptr && best_share(*side, share).cost <= side->cost[0]) {
        spread(*side, share, node, used);
      } else {
        const Child child = emit(*side);
        layout_.nodes[node][used++] = child;
      }
    }
  }

  Executor* executor_;
  Buffer<BuildItem> buffers_[2];
  std::vector<Run> leaf_runs_;
  TreeLayout layout_;
};

}  // namespace

int TreeLayout::first_leaf(Child child) const {
  while (!is_leaf(child)) child = nodes[child][0];
  return leaf_index(child);
}

int TreeLayout::last_leaf(Child child) const {
  while (!is_leaf(child)) {
    child = *std::find_if(nodes[child].rbegin(), nodes[child].rend(), std::identity());
  }
  return leaf_index(child);
}

TreeLayout build_layout(Buffer<BuildItem> items, Executor* executor) {
  return TopologyBuilder(std::move(items), executor).build();
}

}  // namespace abut::detail
