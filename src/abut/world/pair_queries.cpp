// Queries on the pairs that a world's bodies form with each other.
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/world/body_filter.hpp>
#include <abut/world/world_data.hpp>

#include <algorithm>

namespace abut {
namespace detail {
namespace {

/// A question is a collector whose `ask(pair, a, b)` tests two bodies.
struct AnyCollision : AnyCollector<BodyPair> {
  using AnyCollector::AnyCollector;

  void ask(BodyPair pair, const ShapeRef& a, const ShapeRef& b) {
    if (pair_intersects(a, b, {bound()})) add(pair);
  }
};

struct ClosestPair : ClosestCollector<BodyPairDistance> {
  Depth depth;

  explicit ClosestPair(const WorldDistanceOptions& options)
      : ClosestCollector(options.max_distance), depth(depth_if(options.depth)) {}

  void ask(BodyPair pair, const ShapeRef& a, const ShapeRef& b) {
    const Distance<double> gap = pair_distance(a, b, {.max_distance = bound(), .depth = depth});
    add({gap, pair.a, pair.b}, gap.distance, pair_rank(index_of(pair.a), index_of(pair.b)),
        gap.error_bound);
  }
};

/// The pairs of a world in which some bodies are lifted out, to be put at other poses.
class PairWalk {
 public:
  template <class Options>
  PairWalk(const BodyStore& store, std::span<const BodyId> lifted, const Options& options)
      : store_(store), visible_(visible_bodies(store, options)) {
    for (const BodyId id : lifted) lifted_.push_back(store.checked_index(id));
    sorted_ = lifted_;
    std::ranges::sort(sorted_);
    if (std::ranges::adjacent_find(sorted_) != sorted_.end()) throw Error("a body is listed twice");
  }

  /// The pairs among the bodies that stay.
  template <class Question>
  Question among_resting(Question question) const {
    for (std::int32_t index = 0; std::cmp_less(index, store_.capacity()); ++index) {
      poll_interrupt_at(index);
      if (!is_resting(index) || store_.traits(index).is_static) continue;
      const auto is_new = [&](std::int32_t other) {
        return other > index || store_.traits(other).is_static;
      };
      against_resting(question, index, store_.placed(index).ref(), store_.boxes.boxes()[index],
                      is_new);
    }
    return question;
  }

  /// The pairs that have a lifted body, when those are at `poses`.
  template <class Question>
  Question with_lifted(Question question, std::span<const Pose<double>> poses) const {
    std::vector<Aabb<double>> boxes(lifted_.size(), Aabb<double>::empty());
    for (std::size_t i = 0; i < lifted_.size(); ++i) {
      const ShapeRef shape = store_.checked_ref_at(lifted_[i], poses[i], [] { return "a pose"; });
      if (!is_visible(lifted_[i]) || question.is_done()) continue;

      boxes[i] = padded(loose_bounds(shape), 0);
      against_resting(question, lifted_[i], shape, boxes[i],
                      [](std::int32_t /*other*/) { return true; });
      for (std::size_t j = 0; j < i && !question.is_done(); ++j) {
        if (is_empty(boxes[i]) || is_empty(boxes[j]) ||
            !boxes_meet(grown(boxes[i], question.bound()), boxes[j]))
          continue;
        ask(question, lifted_[i], shape, lifted_[j], store_.ref_at(lifted_[j], poses[j]));
      }
    }
    return question;
  }

 private:
  bool is_visible(std::int32_t index) const { return visible_[index]; }
  bool is_resting(std::int32_t index) const {
    return is_visible(index) && !std::ranges::binary_search(sorted_, index);
  }

  template <class Question>
  void ask(Question& question, std::int32_t i, const ShapeRef& a, std::int32_t j,
           const ShapeRef& b) const {
    if (i > j) return ask(question, j, b, i, a);
    if (store_.may_collide({i, j})) question.ask({store_.traits(i).id, store_.traits(j).id}, a, b);
  }

  template <class Question, class IsNew>
  void against_resting(Question& question, std::int32_t index, const ShapeRef& shape,
                       const Aabb<double>& box, const IsNew& is_new) const {
    if (is_empty(box) || question.is_done()) return;
    store_.boxes.tree().search_near(box, question, [&](std::int32_t other) {
      if (is_new(other) && is_resting(other))
        ask(question, index, shape, other, store_.placed(other).ref());
    });
  }

  const BodyStore& store_;
  std::vector<bool> visible_;
  std::vector<std::int32_t> lifted_;
  std::vector<std::int32_t> sorted_;
};

template <class Question, class Options>
auto ask_each(const BodyStore& store, const Configurations& configurations,
              const Question& question, const Options& options) {
  const auto [bodies, poses] = configurations;
  if (bodies.empty() ? !poses.empty() : poses.size() % bodies.size() != 0) {
    throw Error(std::to_string(poses.size()) + " poses are no whole number of configurations of " +
                std::to_string(bodies.size()) + " bodies");
  }
  const PairWalk walk(store, bodies, options);
  const Question resting = walk.among_resting(question);
  return collect<decltype(question.hit)>(
      options.executor, poses.size() / std::max<std::size_t>(bodies.size(), 1),
      [&, size = bodies.size()](std::size_t row) {
        return walk.with_lifted(resting, configurations.poses.subspan(row * size, size)).hit;
      });
}

/// The pairs of visible bodies that may collide, and whose boxes are within the margin.
Buffer<IndexPair> candidate_pairs(const BodyStore& store, const WorldMarginOptions& options) {
  const std::vector<bool> visible = visible_bodies(store, options);
  std::vector<std::int32_t> indices;
  Buffer<Aabb<double>> boxes(store.capacity());
  for (std::int32_t index = 0; index < std::ssize(boxes); ++index) {
    boxes[index] = padded(store.boxes.boxes()[index], options.margin / 2);
    if (visible[index] && !is_empty(boxes[index])) indices.push_back(index);
  }
  const auto filter = [&](std::span<IndexPair> pairs) { return store.keep_colliding(pairs); };
  Buffer<IndexPair> pairs;
  PairFinder().find(indices, boxes, {filter, limits::kBodyPairs, options.executor}, pairs);
  return pairs;
}

}  // namespace
}  // namespace detail

std::optional<BodyPair> World::any_collision(const WorldMarginOptions& options) const {
  detail::require_length(options.margin, "margin");
  return detail::PairWalk(data_->store, {}, options)
      .among_resting(detail::AnyCollision(options.margin))
      .hit;
}

std::vector<BodyPair> World::colliding_pairs(const WorldMarginOptions& options) const {
  using namespace detail;
  require_length(options.margin, "margin");
  const BodyStore& store = data_->store;
  const Buffer<IndexPair> candidates = candidate_pairs(store, options);
  std::vector<BodyPair> pairs(candidates.size());
  const std::size_t grain = std::clamp<std::size_t>(candidates.size() / 64, 1, 256);
  parallel_each(options.executor, candidates.size(), grain, [&](std::size_t k) {
    const auto [i, j] = candidates[k];
    if (pair_intersects(store.placed(i).ref(), store.placed(j).ref(), {options.margin}))
      pairs[k] = {store.traits(i).id, store.traits(j).id};
  });
  std::erase(pairs, BodyPair{});
  sort_polling(pairs);
  return pairs;
}

BodyPairDistance World::closest_pair(const WorldDistanceOptions& options) const {
  detail::require_cutoff(options.max_distance, "max_distance");
  return detail::PairWalk(data_->store, {}, options)
      .among_resting(detail::ClosestPair(options))
      .hit;
}

std::vector<std::optional<BodyPair>> World::any_collision(const Configurations& configurations,
                                                          const WorldMarginOptions& options) const {
  detail::require_length(options.margin, "margin");
  return ask_each(data_->store, configurations, detail::AnyCollision(options.margin), options);
}

std::vector<BodyPairDistance> World::closest_pair(const Configurations& configurations,
                                                  const WorldDistanceOptions& options) const {
  detail::require_cutoff(options.max_distance, "max_distance");
  return ask_each(data_->store, configurations, detail::ClosestPair(options), options);
}

}  // namespace abut
