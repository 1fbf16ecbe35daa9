#include <abut/bvh/traverse/traversal_queue.hpp>
#include <abut/query/budget.hpp>
#include <abut/query/composite/tree_pairs.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut {

using namespace detail;

namespace {

/// Does what a body would otherwise do in its first query.
void prepare(const ShapeRef& shape) {
  shape.visit([](const HeldConvex auto& /*convex*/) {},
              [](const Composite& composite) { composite.prepare(); });
}

std::array<TreeState, 2> prepared_states(const TreePair& pair) {
  prepare(pair.first);
  prepare(pair.second);
  return pair.kernels != nullptr ? pair.kernels->states(pair.first, pair.second)
                                 : std::array<TreeState, 2>{};
}

/// About how many levels of nodes a tree has.
double levels_of(const TreeState& tree) {
  return std::log2(1.0 + static_cast<double>(tree.piece_count) / kWidth) / 3;
}

Box<double> in_world(const TreeState& tree, const Pose<double>& pose, const Box<float>& box) {
  const Box<double> local = {cast<double>(box.center) + tree.center,
                             cast<double>(box.half_extents) + uniform(kSkewSlack * tree.radius),
                             cast<double>(box.axes)};
  Box<double> placed = transformed(local, pose);
  const Vec3<double> x = normalized(placed.axes.x);
  const Vec3<double> z = normalized(cross(x, placed.axes.y));
  placed.axes = {x, cross(z, x), z};
  return placed;
}

}  // namespace

/// A query first looks for contact. A question of distance then goes on to a second search.
class BudgetedQuery::State {
 public:
  std::vector<IndexPair> pairs;
  Distance<double> nearest;
  Verdict verdict = Verdict::kUndecided;
  bool is_done = false;

  State(const Shape& a, const Shape& b, BudgetOptions options)
      : shapes_{a, b},
        pair_(shapes_[0].ref(), shapes_[1].ref()),
        trees_(prepared_states(pair_)),
        options_(std::move(options)),
        upper_levels_(static_cast<int>((levels_of(trees_[0]) + levels_of(trees_[1])) / 2)),
        queue_(upper_levels_) {
    if (options_.question == Question::kIntersectingTriangles && !has_trees())
      throw Error("intersecting triangles are found between two meshes or deformables");
  }

  void run(TraversalQueue::Allowance allowance) {
    if (is_done) return;
    if (!has_trees()) {
      require_poses(shapes_[0].ref(), shapes_[1].ref());
      return settle(pair_distance(shapes_[0].ref(), shapes_[1].ref(), {.depth = Depth::kPieces}));
    }
    if (!is_started_ && options_.question != Question::kIntersectingTriangles) {
      if (const auto point = enclosed_by_either(pair_.first, pair_.second))
        return settle({0, *point, *point, {0, 0, 1}});
    }
    is_started_ = true;
    const auto prioritise = [&](const PairSteps& steps, const TraversalQueue::Entry& entry) {
      const double priority = options_.priority(region_of(steps, entry));
      return static_cast<float>(std::isnan(priority) ? 0 : priority);
    };
    const TraversalQueue::Priority priority = prioritise;
    const auto drive = [&](PairSteps& steps) {
      queue_.run(steps, allowance, options_.priority ? &priority : nullptr);
    };
    // A step that throws loses its pairs, so all starts again.
    try {
      if (!is_measuring_) look_for_contact(drive);
      if (is_measuring_ && !is_done) measure(drive);
    } catch (...) {
      queue_ = TraversalQueue(upper_levels_);
      pairs.clear();
      throw;
    }
  }

  std::vector<Region> regions() const {
    std::vector<Region> all;
    if (is_done) return all;
    if (!has_trees())
      return {{as_box(loose_bounds(shapes_[0].ref())), as_box(loose_bounds(shapes_[1].ref())),
               -kInfinity<double>}};
    const auto list = [&](PairSteps& steps) {
      queue_.for_each([&](const TraversalQueue::Entry& entry) {
        if (entry.gap < nearest.distance && steps.start().used != 0)
          all.push_back(region_of(steps, entry));
      });
    };
    const TraversalDriver driver = list;
    pair_.meeting_pairs({.driver = &driver});
    return all;
  }

  double lower_bound() const {
    double least = nearest.distance;
    if (!is_done)
      queue_.for_each([&](const TraversalQueue::Entry& entry) {
        least = min(least, is_measuring_ ? max(entry.gap * (1 - kSkewSlack), 0) : 0);
      });
    return is_done || is_measuring_ ? least : 0;
  }

 private:
  bool has_trees() const { return pair_.kernels != nullptr; }

  Region region_of(const PairSteps& steps, const TraversalQueue::Entry& entry) const {
    const auto [a, b] = steps.boxes(entry.nodes);
    Region region = {in_world(trees_[0], pair_.first.pose, a),
                     in_world(trees_[1], pair_.second.pose, b), entry.gap};
    if (pair_.is_swapped) std::swap(region.a, region.b);
    return region;
  }

  void settle(const Distance<double>& gap) {
    nearest = gap;
    nearest.distance = max(gap.distance, 0);
    if (gap.distance <= 0) nearest.point_b = nearest.point_a;
    if (gap.distance <= 0 && gap.triangle_a != kNoIndex && gap.triangle_b != kNoIndex)
      pairs = {{gap.triangle_a, gap.triangle_b}};
    verdict = gap.distance <= 0 ? Verdict::kHit : Verdict::kClear;
    is_done = true;
  }

  void look_for_contact(TraversalDriver driver) {
    if (options_.question == Question::kIntersectingTriangles) {
      std::ranges::copy(pair_.meeting_pairs({.driver = &driver}), std::back_inserter(pairs));
      if (!pairs.empty()) verdict = Verdict::kHit;
    } else if (const Distance<double> touch = pair_.touching({.driver = &driver});
               touch.distance <= 0) {
      return settle(touch);
    }
    if (!queue_.is_done()) return;
    if (pairs.empty()) verdict = Verdict::kClear;
    is_measuring_ = options_.question == Question::kDistance;
    is_done = !is_measuring_;
    // With no upper bound yet, every pair would pass the upper levels.
    if (is_measuring_) queue_ = TraversalQueue(0);
  }

  void measure(TraversalDriver driver) {
    const Distance<double> gap = pair_.nearest(nearest.distance, {.driver = &driver});
    if (gap.distance < nearest.distance) nearest = gap;
    is_done = queue_.is_done();
  }

  Shape shapes_[2];
  TreePair pair_;
  std::array<TreeState, 2> trees_;
  BudgetOptions options_;
  int upper_levels_;
  TraversalQueue queue_;
  bool is_started_ = false;
  bool is_measuring_ = false;
};

BudgetedQuery::BudgetedQuery(const Shape& a, const Shape& b, BudgetOptions options)
    : state_(std::make_unique<State>(a, b, std::move(options))) {}
BudgetedQuery::BudgetedQuery(BudgetedQuery&&) noexcept = default;
BudgetedQuery& BudgetedQuery::operator=(BudgetedQuery&&) noexcept = default;
BudgetedQuery::~BudgetedQuery() = default;

Verdict BudgetedQuery::run(const Budget& budget) {
  require_cutoff(budget.seconds, "seconds");
  // The last step, winding up after it and an interrupt must fit in too.
  const double reserve = min(budget.seconds / 4, 25e-6);
  using Clock = std::chrono::steady_clock;
  const auto time = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(min(budget.seconds - reserve, 1e9)));
  state_->run({Clock::now() + time,
               static_cast<std::int64_t>(std::min<std::uint64_t>(budget.tests, INT64_MAX))});
  return verdict();
}

Verdict BudgetedQuery::verdict() const { return state_->verdict; }
bool BudgetedQuery::is_done() const { return state_->is_done; }
std::vector<Region> BudgetedQuery::regions() const { return state_->regions(); }
double BudgetedQuery::lower_bound() const { return state_->lower_bound(); }
const Distance<double>& BudgetedQuery::nearest() const { return state_->nearest; }

std::vector<IndexPair> BudgetedQuery::pairs() const {
  std::vector<IndexPair> sorted = state_->pairs;
  std::sort(sorted.begin(), sorted.end());
  return sorted;
}

}  // namespace abut
