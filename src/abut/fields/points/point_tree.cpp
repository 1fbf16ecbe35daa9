#include <abut/fields/points/point_tree.hpp>
#include <abut/runtime/radix_sort.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// A key has a point's Morton code above its index.
constexpr int kIndexBits = 32;
constexpr int kBitsPerAxis = 10;
/// A run of no more points than this makes one node, with full leaves.
constexpr std::size_t kPointsInANode = std::size_t{kWidth} * kWidth;
/// Below this level runs are split evenly, which keeps the tree within `kMaxDepth`.
constexpr int kMostMortonLevels = 64;

using MortonRun = std::span<std::uint64_t>;

/// The keys of points within a box, on a grid of cubes.
class MortonKeys {
 public:
  explicit MortonKeys(const Aabb<double>& box)
      : origin_(box.min),
        scale_(((1 << kBitsPerAxis) - 1) /
               max(max_component(box.max - box.min), kLeastMortonWidth)) {}

  ABUT_INLINE std::uint64_t operator()(const Vec3<double>& point, std::size_t index) const {
    const auto [x, y, z] = cast<std::uint32_t>((point - origin_) * scale_);
    return std::uint64_t{kSpread[x] << 2 | kSpread[y] << 1 | kSpread[z]} << kIndexBits | index;
  }

 private:
  /// Each number with two zeros after each of its bits.
  static constexpr auto kSpread = [] {
    std::array<std::uint32_t, 1 << kBitsPerAxis> table = {};
    for (std::uint32_t k = 1; k < table.size(); ++k) table[k] = table[k / 2] << 3 | k % 2;
    return table;
  }();

  Vec3<double> origin_;
  double scale_;
};

std::int32_t point_of(std::uint64_t key) { return static_cast<std::int32_t>(key); }

void sort_by_code(Buffer<std::uint64_t>& keys, Executor* executor) {
  constexpr std::size_t kFewKeys = 256;
  if (keys.size() <= kFewKeys) return std::sort(keys.begin(), keys.end());
  radix_sort(keys, kIndexBits, kIndexBits + 3 * kBitsPerAxis, executor);
}

/// Splits sorted keys at their highest differing bit, the longest run first.
class MortonLayout {
 public:
  TreeLayout layout;

  MortonLayout(std::span<const Vec3<double>> points, MortonRun keys, Executor* executor)
      : points_(points), executor_(executor) {
    layout.nodes.reserve(keys.size() / (kPointsInANode / 4) + 2);
    layout.leaves = large_buffer<LeafItems>(keys.size() / (kWidth - 2) + 1);
    layout.leaves.clear();
    layout.nodes.emplace_back();
    if (!keys.empty()) layout.nodes[0][0] = add(keys, 0);
  }

 private:
  Child add(MortonRun run, int level) {
    if (run.size() <= kWidth) return add_leaf(run);
    const auto node = static_cast<Child>(layout.nodes.size());
    poll_interrupt_at(node);
    layout.nodes.emplace_back();
    std::array<MortonRun, kWidth> parts;
    const int count = run.size() <= kPointsInANode ? split_into_leaves(run, parts)
                                                   : split(run, level < kMostMortonLevels, parts);
    for (int lane = 0; lane < count; ++lane) {
      const Child child = add(parts[lane], level + 1);
      layout.nodes[node][lane] = child;
    }
    return node;
  }

  Child add_leaf(MortonRun run) {
    LeafItems& leaf = layout.leaves.emplace_back();
    for (std::size_t lane = 0; lane < kWidth; ++lane)
      leaf.items[lane] = point_of(run[std::min(lane, run.size() - 1)]);
    return ~static_cast<Child>(layout.leaves.size() - 1);
  }

  static int split_into_leaves(MortonRun run, std::array<MortonRun, kWidth>& parts) {
    int count = 0;
    for (; !run.empty(); run = run.subspan(parts[count++].size()))
      parts[count] = run.first(std::min<std::size_t>(run.size(), kWidth));
    return count;
  }

  int split(MortonRun run, bool by_code, std::array<MortonRun, kWidth>& parts) {
    parts[0] = run;
    int count = 1;
    for (; count < kWidth; ++count) {
      MortonRun& longest =
          *std::ranges::max_element(parts.begin(), parts.begin() + count, {}, &MortonRun::size);
      if (longest.size() <= kPointsInANode) break;
      const std::size_t middle = by_code ? first_of_upper_half(longest) : longest.size() / 2;
      parts[count] = longest.subspan(middle);
      longest = longest.first(middle);
    }
    std::ranges::sort(parts.begin(), parts.begin() + count, {}, &MortonRun::data);
    return count;
  }

  std::size_t first_of_upper_half(MortonRun run) {
    const auto differing = [&] { return (run.front() ^ run.back()) >> kIndexBits << kIndexBits; };
    if (differing() == 0 && !refine(run)) return run.size() / 2;
    const std::uint64_t bit = std::bit_floor(differing());
    return std::ranges::partition_point(run, [&](std::uint64_t key) { return (key & bit) == 0; }) -
           run.begin();
  }

  /// Sorts the points of one cube on a finer grid. False if they are all in one place.
  bool refine(MortonRun run) {
    auto box = Aabb<double>::empty();
    for (const std::uint64_t key : run) box = merge(box, points_[point_of(key)]);
    if (max_component(box.max - box.min) < kLeastMortonWidth) return false;
    const MortonKeys key_of(box);
    Buffer<std::uint64_t> keys(run.size());
    std::ranges::transform(run, keys.begin(), [&](std::uint64_t key) {
      return key_of(points_[point_of(key)], point_of(key));
    });
    sort_by_code(keys, executor_);
    std::ranges::copy(keys, run.begin());
    return true;
  }

  std::span<const Vec3<double>> points_;
  Executor* executor_;
};

TreeLayout morton_layout(std::span<const Vec3<double>> points, const PointSurvey& survey,
                         Executor* executor) {
  Buffer<std::uint64_t> keys = survey.keys(points, executor, MortonKeys(survey.bounds));
  sort_by_code(keys, executor);
  return MortonLayout(points, keys, executor).layout;
}

}  // namespace

PointTree::PointTree(std::span<const Vec3<double>> points, const PointSurvey& survey,
                     double half_side, Executor* executor)
    : bounds(grown(survey.bounds, half_side)),
      extent(extent_around(bounds, centroid(bounds))),
      center(extent.center),
      radius(extent.radius),
      half_side_(static_cast<float>(half_side)) {
  TreeLayout layout = morton_layout(points, survey, executor);
  places_ = large_buffer<Vec3<Floats>>(layout.leaves.size());
  tree_ = merge_tree(layout, executor, [&](int leaf) {
    // Points that came in no order are far apart in memory.
    constexpr std::size_t kLeavesAhead = 4;
    const LeafItems& later = layout.leaves[std::min(leaf + kLeavesAhead, places_.size() - 1)];
    for (int lane = 0; lane < kWidth; ++lane) prefetch(points[later[lane]]);
    const LeafItems& items = layout.leaves[leaf];
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      places_[leaf][k] = Floats::from_each([&](int lane) ABUT_LAMBDA {
        return static_cast<float>(points[items[lane]][k] - center[k]);
      });
    }
    return merge_lanes(piece_boxes(leaf), lanes_below(kWidth));
  });
  items_ = std::move(layout.leaves);
}

}  // namespace abut::detail
