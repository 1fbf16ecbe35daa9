#include <abut/deform/feature_pairs.hpp>
#include <abut/deform/rigid_pairs.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/impact.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>
#include <map>

namespace abut::detail {
namespace {

/// The trees of the deformables among some actors, each made when it is first needed.
template <template <class> class Volume>
class SceneTrees {
 public:
  SceneTrees(std::span<const Actor> actors, double padding, Executor* executor)
      : actors_(actors), padding_(padding), executor_(executor) {}

  const FeatureTrees<Volume>& operator[](std::int32_t index) {
    return trees_
        .try_emplace(index, *deformable_of(actors_[index].shape), actors_[index].next, padding_,
                     executor_)
        .first->second;
  }

 private:
  std::span<const Actor> actors_;
  double padding_;
  Executor* executor_;
  std::map<std::int32_t, FeatureTrees<Volume>> trees_;
};

/// Calls `both_soft` or `one_soft` with each pair, deformable first, and returns the rigid pairs.
template <class BothSoft, class OneSoft>
std::vector<IndexPair> for_soft_pairs(std::span<const Actor> actors, const SceneRequest& request,
                                      const BothSoft& both_soft, const OneSoft& one_soft) {
  const auto is_soft = [&](std::int32_t index) {
    return deformable_of(actors[index].shape) != nullptr;
  };
  std::vector<IndexPair> rigid;
  for (const auto [a, b] : request.pairs) {
    if (is_soft(a) && is_soft(b)) {
      both_soft({a, b});
    } else if (is_soft(a) || is_soft(b)) {
      one_soft(is_soft(a) ? IndexPair{a, b} : IndexPair{b, a});
    } else {
      rigid.push_back({a, b});
    }
  }
  return rigid;
}

/// The impacts of pairs of rigid actors. With `skip_separating`, an actor's rests on all those that
/// stay still hold for each of them, so that it slides across their seams.
class RigidImpacts {
 public:
  RigidImpacts(std::span<const Actor> actors, std::span<const IndexPair> pairs,
               const SceneRequest& request)
      : actors_(actors), request_(request) {
    if (request.initial != Initial::kSkipSeparating) return;
    rests_.resize(actors.size());
    for (const auto [a, b] : pairs) {
      if (is_still(a) == is_still(b)) continue;
      const IndexPair pair = is_still(b) ? IndexPair{a, b} : IndexPair{b, a};
      gather_rests(moving(pair.a), moving(pair.b), request.thickness, rests_[pair.a]);
    }
  }

  Impact<double> of(IndexPair pair) const {
    const bool skips_separating = request_.initial == Initial::kSkipSeparating;
    if (skips_separating && is_still(pair.a) != is_still(pair.b)) return on_still_ground(pair);
    const Impact<double> impact =
        any_time_of_impact(moving(pair.a), moving(pair.b), {request_.thickness, skips_separating});
    const bool is_left_out = request_.initial != Initial::kReport && !skips_separating;
    return is_left_out && impact.time == 0 && impact.converged ? Impact<double>{} : impact;
  }

 private:
  bool is_still(std::int32_t index) const { return actors_[index].start == actors_[index].end; }

  MovingShapeRef moving(std::int32_t index) const {
    return {actors_[index].shape, actors_[index].start, actors_[index].end};
  }

  Impact<double> on_still_ground(IndexPair pair) const {
    const bool is_swapped = is_still(pair.a);
    const auto [body, ground] = is_swapped ? IndexPair{pair.b, pair.a} : pair;
    Impact<double> impact = any_time_of_impact(moving(body), moving(ground),
                                               {request_.thickness, true, 1, &rests_[body]});
    if (is_swapped) {
      impact.normal = -impact.normal;
      impact.point += impact.normal * request_.thickness;
    }
    return impact;
  }

  std::span<const Actor> actors_;
  const SceneRequest& request_;
  std::vector<Rests> rests_;
};

}  // namespace

void FeatureCollector::add(const FeatureContact& found) {
  const std::scoped_lock lock(adding_);
  if (keep_all_) {
    if (kept_.size() >= limits::kFeaturePairs) refuse_pair_count(limits::kFeaturePairs);
    kept_.push_back(found);
  } else if (kept_.empty() || std::pair(found.features.time, found.place()) <
                                  std::pair(kept_[0].features.time, kept_[0].place())) {
    kept_.assign(1, found);
    limit_ = found.features.time;
  }
}

std::vector<FeatureContact> FeatureCollector::finish() && {
  // Sorting keys alone moves far less memory. A face that is listed twice gives equal places.
  std::vector<std::pair<decltype(kept_[0].place()), std::uint32_t>> order(kept_.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = {kept_[i].place(), i};
  sort_polling(order);
  std::vector<FeatureContact> sorted;
  sorted.reserve(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || order[i].first != order[i - 1].first) sorted.push_back(kept_[order[i].second]);
  }
  return sorted;
}

std::vector<FeatureContact> scene_impacts(std::span<const Actor> actors,
                                          const SceneRequest& request, bool all) {
  require_length(request.thickness, "thickness");
  SceneTrees<MovingBox> trees(actors, request.thickness / 2, request.executor);
  const bool skips_separating = request.initial == Initial::kSkipSeparating;
  RestingDepths depths(skips_separating ? actors.size() : 0);
  if (skips_separating) {
    for_soft_pairs(
        actors, request,
        [&](IndexPair pair) {
          find_resting_depths(trees[pair.a], trees[pair.b], pair, request, depths);
        },
        [](IndexPair /*pair*/) {});
  }
  FeatureCollector out(all);
  const std::vector<IndexPair> rigid = for_soft_pairs(
      actors, request,
      [&](IndexPair pair) {
        find_feature_impacts(trees[pair.a], trees[pair.b], pair, request, depths, out);
      },
      [&](IndexPair pair) {
        find_rigid_impacts(trees[pair.a], actors[pair.b], pair, request, out);
      });
  const RigidImpacts impacts(actors, rigid, request);
  parallel_each(request.executor, rigid.size(), 16, [&](std::size_t i) {
    const Impact<double> impact = impacts.of(rigid[i]);
    if (!impact.hit) return;
    out.add({rigid[i],
             {.hit = true,
              .time = impact.time,
              .kind = FeatureKind::kRigid,
              .normal = impact.normal,
              .point = impact.point,
              .converged = impact.converged}});
  });
  return std::move(out).finish();
}

std::vector<FeatureContact> scene_proximities(std::span<const Actor> actors,
                                              const SceneRequest& request, double margin) {
  require_length(request.thickness, "thickness");
  require_length(margin, "margin");
  SceneTrees<Aabb> trees(actors, (request.thickness + margin) / 2, request.executor);
  FeatureCollector out(true);
  for_soft_pairs(
      actors, request,
      [&](IndexPair pair) {
        find_feature_proximities(trees[pair.a], trees[pair.b], pair, request, margin, out);
      },
      [&](IndexPair pair) {
        find_rigid_proximities(trees[pair.a], actors[pair.b], pair, request, margin, out);
      });
  return std::move(out).finish();
}

Proximities to_proximities(std::span<const FeatureContact> contacts) {
  Proximities rows;
  for (const auto& [actors, features, distance] : contacts) {
    rows.kinds.push_back(features.kind);
    rows.vertices.push_back(std::to_array(features.vertices));
    rows.weights.push_back(std::to_array(features.weights));
    rows.normals.push_back(features.normal);
    rows.distances.push_back(distance);
    rows.points.push_back(features.point);
  }
  return rows;
}

}  // namespace abut::detail
