#include <abut/deform/pairs/feature_tree.hpp>
#include <abut/deform/pairs/pair_filters.hpp>
#include <abut/deform/pairs/pair_impacts.hpp>

namespace abut::detail {
namespace {

/// One pair of a batch.
struct MovingPair {
  MovingPair(const FeaturePairing& pairing, IndexPair ids)
      : kind(pairing.kind),
        vertices(pairing.vertices(ids)),
        thickness(pairing.thickness(vertices)) {
    for (int k = 0; k < 4; ++k) {
      start[k] = pairing.side(k).start[vertices[k]];
      end[k] = pairing.side(k).end[vertices[k]];
    }
  }

  FeatureKind kind;
  FeatureVertices vertices;
  double thickness;
  Point3 start[4];
  Point3 end[4];

  /// Less the thickness.
  double distance_at(const FeatureImpact& impact) const {
    const Stencil first = Stencil::of(kind, start);
    const Stencil last = Stencil::of(kind, end);
    const double u = kind == FeatureKind::kVertexFace ? impact.weights[2] : -impact.weights[1];
    const auto nearest_of = [&](const Stencil& stencil) {
      return stencil.corners[0] + stencil.along_u() * u + stencil.along_v() * impact.weights[3];
    };
    return norm(nearest_of(first) * (1 - impact.time) + nearest_of(last) * impact.time) - thickness;
  }

  /// No later than the first contact, and no earlier than a tree finds the boxes of the pair to
  /// meet.
  double box_time() const {
    const Stencil first = Stencil::of(kind, start);
    const Stencil last = Stencil::of(kind, end);
    auto from = Aabb<double>::empty();
    auto to = from;
    for (int k = 0; k < 4; ++k) {
      from = merge(from, first.corners[k]);
      to = merge(to, last.corners[k]);
    }
    const Aabb<double> all = merge(from, to);
    const double reach =
        thickness + kDoubleSlack * (thickness + max_norm(all.min) + max_norm(all.max));
    Window<double> window;
    for (int k = 0; k < 3; ++k) {
      window.clip_gap(from.min[k] - reach, to.min[k] - reach);
      window.clip_gap(-from.max[k] - reach, -to.max[k] - reach);
    }
    return window.first();
  }
};

FeatureImpact impact_of(const MovingPair& pair, Initial initial, double limit,
                        FunctionRef<double()> resting_depth) {
  const auto& [kind, vertices, thickness, start, end] = pair;
  const FeatureImpact impact = feature_impact(kind, start, end, thickness, limit);
  if (!impact.hit || initial == Initial::kReport) return impact;
  if (initial == Initial::kSkipSeparating)
    return unless_separating(impact, start, end, thickness, resting_depth());
  if (impact.time > 0 || !impact.converged) return impact;
  if (initial == Initial::kSkip) return {};
  const double core_gap = norm(nearest_in(kind, Stencil::of(kind, start)).point);
  const FeatureImpact halved = feature_impact(kind, start, end, core_gap / 2, limit);
  return halved.time > 0 ? halved : FeatureImpact{};
}

/// The impact of a pair that is in contact at rest, and has only its `core` as its thickness.
FeatureImpact core_impact(MovingPair pair, double core, Initial initial, double limit) {
  if (core == 0) return {};
  pair.thickness = core;
  return impact_of(pair, initial, limit,
                   [&] { return resting_depth(pair.kind, pair.start, core); });
}

}  // namespace

void RestingDepths::add(const FeaturePairing& pairing, FeatureBatch& batch) {
  keep_resting(pairing, batch);
  if (batch.size == 0) return;
  double found[FeatureBatch::kCapacity];
  for (int index = 0; index < batch.size; ++index) {
    const MovingPair pair(pairing, batch[index]);
    found[index] = resting_depth(pair.kind, pair.start, pair.thickness);
  }
  const std::scoped_lock lock(writing_);
  std::vector<double>& of_a = depths_[pairing.actors.a];
  std::vector<double>& of_b = depths_[pairing.actors.b];
  of_a.resize(pairing.a.start.size());
  of_b.resize(pairing.b.start.size());
  for (int index = 0; index < batch.size; ++index) {
    const FeatureVertices vertices = pairing.vertices(batch[index]);
    for (int k = 0; k < 4; ++k) {
      double& deepest = (k < pairing.first_slots() ? of_a : of_b)[vertices[k]];
      deepest = max(deepest, found[index]);
    }
  }
}

double RestingDepths::around(const FeaturePairing& pairing, const FeatureVertices& vertices) const {
  double depth = 0;
  for (int k = 0; k < 4; ++k) {
    const std::vector<double>& own =
        depths_[k < pairing.first_slots() ? pairing.actors.a : pairing.actors.b];
    if (!own.empty()) depth = max(depth, own[vertices[k]]);
  }
  return depth;
}

void find_pair_impacts(const FeaturePairing& pairing, FeatureBatch& batch, Initial initial,
                       const RestingDepths& depths, FeatureCollector& out) {
  const bool with_cores = initial == Initial::kSkipSeparating || initial == Initial::kKeepApart;
  keep_passing(pairing, batch, 0, with_cores);
  Unfilled<FeatureContact, FeatureBatch::kCapacity> found;
  std::size_t count = 0;
  for (int index = 0; index < batch.size; ++index) {
    const MovingPair pair(pairing, batch[index]);
    const double limit = out.limit().load(std::memory_order_relaxed);
    const std::optional<double> core =
        with_cores ? core_thickness(pairing, batch[index]) : std::nullopt;
    FeatureImpact impact = core ? core_impact(pair, *core, initial, limit)
                                : impact_of(pair, initial, limit,
                                            [&] { return depths.around(pairing, pair.vertices); });
    if (!impact.hit) continue;
    const double distance = pair.distance_at(impact);
    // So that no pair is earlier than its boxes, by which a search is pruned.
    if (!impact.converged) impact.time = max(impact.time, pair.box_time());
    if (impact.time > 1) continue;
    std::ranges::copy(pair.vertices, impact.vertices);
    // The earliest lowers the limit at once. The others share one lock.
    if (out.keeps_all()) {
      found[count++] = {pairing.actors, impact, distance};
    } else {
      out.add({pairing.actors, impact, distance});
    }
  }
  out.add({found.items, count});
}

}  // namespace abut::detail
