#include <abut/deform/rigid/both_rigid.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/impact.hpp>

namespace abut::detail {
namespace {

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
    return {actors_[index].ref(), actors_[index].start, actors_[index].end};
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

void find_impacts_of_rigid_pairs(std::span<const Actor> actors, std::span<const IndexPair> pairs,
                                 const SceneRequest& request, FeatureCollector& out) {
  const RigidImpacts impacts(actors, pairs, request);
  parallel_each(request.executor, pairs.size(), 16, [&](std::size_t i) {
    const Impact<double> impact = impacts.of(pairs[i]);
    if (!impact.hit) return;
    FeatureContact contact = {pairs[i],
                              {.hit = true,
                               .time = impact.time,
                               .kind = FeatureKind::kRigid,
                               .normal = impact.normal,
                               .point = impact.point,
                               .converged = impact.converged}};
    if (out.keeps_all() && impact.time == 0) {
      const Distance<double> gap =
          pair_distance(actors[pairs[i].a].at_start(), actors[pairs[i].b].at_start());
      contact.distance = gap.distance - request.thickness;
    }
    out.add(contact);
  });
}

}  // namespace abut::detail
