#include <abut/deform/feature_pairs.hpp>

namespace abut::detail {
namespace {

/// Covers the rounding of the time at which two boxes meet.
constexpr float kTimeSlack = 1e-5F;

/// Two features whose boxes meet, no earlier than `earliest`.
struct Candidate {
  FeatureKind kind;
  IndexPair actors;
  FeatureVertices vertices;
  double thickness;
  double earliest;
  Point3 start[4];
  Point3 end[4];

  /// The actor that the vertex in `slot` belongs to.
  std::int32_t actor_of(int slot) const {
    return slot < (kind == FeatureKind::kVertexFace ? 1 : 2) ? actors.a : actors.b;
  }
};

/// One tree of features against another. It calls `test(candidate)`.
template <template <class> class Volume, class Test>
class FeatureSearch {
 public:
  static constexpr bool kOrdered = false;
  float limit = 0;

  FeatureSearch(FeatureKind kind, const FeatureTrees<Volume>& a, const FeatureTrees<Volume>& b,
                IndexPair actors, const FeatureCollector& out, const Test& test)
      : kind_(kind),
        a_(a),
        b_(b),
        actors_(actors),
        out_(out),
        test_(test),
        first_(kind == FeatureKind::kVertexFace ? a.vertices : a.edges),
        second_(kind == FeatureKind::kVertexFace ? b.faces : b.edges),
        frames_{splat<Floats>(b.body.center - a.body.center)} {
    follow_limit();
  }

  /// The search is spread over tasks, each of which has a copy of this.
  void run(Executor* executor) const {
    if (&first_ == &second_) {
      parallel_chunks(executor, first_.nodes.size(), 16, [&](std::size_t begin, std::size_t end) {
        FeatureSearch own = *this;
        own.follow_limit();
        for (std::size_t node = begin; node < end; ++node)
          traverse_siblings(first_, first_.nodes[node], SameFrame{}, own);
      });
    } else if (!second_.empty()) {
      const std::vector<Slot<Volume>> starts = spread_slots(first_, first_.leaves.size() / 16);
      parallel_for(executor, starts.size(), [&](std::size_t index) {
        FeatureSearch own = *this;
        own.follow_limit();
        PairTraversal(first_, second_, frames_, own).descend(starts[index], second_.root());
      });
    }
  }

  ABUT_INLINE Floats keys(const Volume<Floats>& volumes, const Volume<Floats>& other) const {
    return meeting_time(volumes, other);
  }

  ABUT_OUTLINE void leaves(Slot<Volume> a, Slot<Volume> b) {
    const auto& first = first_.leaves[leaf_index(a.child())];
    const auto& second = second_.leaves[leaf_index(b.child())];
    const Volume<Floats> placed = shifted(second.boxes, frames_.b_to_a);
    // Most boxes that meet are those of neighbours, so times are found only for what is left.
    unsigned candidates[kWidth];
    unsigned rows = 0;
    for (const int i : LanesOf(first.used & may_meet(first.boxes, frames_.in_a(b)))) {
      unsigned open = second.used & may_meet(placed, get_lane<Floats>(first.boxes, i));
      if (&a_ == &b_) open &= ~second.indices.neighbors_of(first.indices, i);
      if (&first == &second) open &= ~lanes_below(i + 1);
      candidates[i] = open;
      rows |= unsigned{open != 0} << i;
    }
    for (const int i : LanesOf(rows)) {
      const Floats times = keys(placed, get_lane<Floats>(first.boxes, i));
      for (const int j : LanesOf(candidates[i] & bits(times < Floats(limit))))
        offer(first.corners(i), second.corners(j), times[j]);
    }
  }

 private:
  void follow_limit() {
    limit = static_cast<float>(out_.limit()) * (1 + 4 * kTimeSlack) + kTiny<float>;
  }

  /// Edges cover every contact of a face that repeats a corner, but that with a loose particle.
  bool is_wanted(std::int32_t vertex, const Corners& face) const {
    if (!repeats_a_corner(face)) return true;
    if (!a_.body.topology->features().is_loose[vertex]) return false;
    const bool is_mutual = b_.body.topology->features().is_loose[face[0]];
    return !is_mutual || std::pair(actors_.a, vertex) < std::pair(actors_.b, face[0]);
  }

  ABUT_OUTLINE void offer(Corners first, Corners second, float earliest) {
    const bool has_face = kind_ == FeatureKind::kVertexFace;
    if (has_face && !is_wanted(first[0], second)) return;
    if (!has_face && &a_ == &b_ && second < first) std::swap(first, second);
    Candidate candidate;
    candidate.kind = kind_;
    candidate.actors = actors_;
    candidate.vertices = has_face ? FeatureVertices{first[0], second[0], second[1], second[2]}
                                  : FeatureVertices{first[0], first[1], second[0], second[1]};
    candidate.thickness = a_.body.topology->thickness(first) + b_.body.topology->thickness(second);
    candidate.earliest = earliest * (1 - kTimeSlack);
    for (int k = 0; k < 4; ++k) {
      const FeatureTrees<Volume>& side = k < (has_face ? 1 : 2) ? a_ : b_;
      candidate.start[k] = side.body.vertices[candidate.vertices[k]];
      candidate.end[k] = side.next[candidate.vertices[k]];
    }
    test_(candidate);
    follow_limit();
  }

  FeatureKind kind_;
  const FeatureTrees<Volume>& a_;
  const FeatureTrees<Volume>& b_;
  IndexPair actors_;
  const FeatureCollector& out_;
  const Test& test_;
  const FeatureTree<Volume>& first_;
  const FeatureTree<Volume>& second_;
  ShiftedFrames frames_;
};

template <template <class> class Volume, class Test>
void search_features(const FeatureTrees<Volume>& a, const FeatureTrees<Volume>& b, IndexPair actors,
                     const FeatureCollector& out, Executor* executor, const Test& test) {
  using Search = FeatureSearch<Volume, Test>;
  Search(FeatureKind::kVertexFace, a, b, actors, out, test).run(executor);
  if (&a != &b)
    Search(FeatureKind::kVertexFace, b, a, {actors.b, actors.a}, out, test).run(executor);
  Search(FeatureKind::kEdgeEdge, a, b, actors, out, test).run(executor);
}

}  // namespace

void find_resting_depths(const FeatureTrees<MovingBox>& a, const FeatureTrees<MovingBox>& b,
                         IndexPair actors, const SceneRequest& request, RestingDepths& depths) {
  depths[actors.a].resize(a.body.vertices.size());
  depths[actors.b].resize(b.body.vertices.size());
  std::mutex writing;
  search_features(a, b, actors, FeatureCollector(false, 0), request.executor,
                  [&](const Candidate& pair) {
                    const double depth =
                        resting_depth(pair.kind, pair.start, pair.thickness + request.thickness);
                    if (depth == 0) return;
                    const std::scoped_lock lock(writing);
                    for (int k = 0; k < 4; ++k) {
                      double& deepest = depths[pair.actor_of(k)][pair.vertices[k]];
                      deepest = max(deepest, depth);
                    }
                  });
}

void find_feature_impacts(const FeatureTrees<MovingBox>& a, const FeatureTrees<MovingBox>& b,
                          IndexPair actors, const SceneRequest& request,
                          const RestingDepths& depths, FeatureCollector& out) {
  search_features(a, b, actors, out, request.executor, [&](const Candidate& pair) {
    FeatureImpact impact = feature_impact(pair.kind, pair.start, pair.end,
                                          pair.thickness + request.thickness, out.limit());
    if (impact.hit && request.initial == Initial::kSkipSeparating) {
      double depth = 0;
      for (int k = 0; k < 4; ++k) depth = max(depth, depths[pair.actor_of(k)][pair.vertices[k]]);
      impact = unless_separating(impact, pair.start, pair.end, pair.thickness + request.thickness,
                                 depth);
    } else if (impact.time == 0 && impact.converged && request.initial != Initial::kReport) {
      if (request.initial == Initial::kSkip) return;
      const double core_gap = norm(nearest_in(pair.kind, Stencil::of(pair.kind, pair.start)).point);
      impact = feature_impact(pair.kind, pair.start, pair.end, core_gap / 2, out.limit());
      if (impact.time == 0) return;
    }
    if (!impact.hit) return;
    // So that no pair is earlier than its boxes, by which the search is pruned.
    impact.time = max(impact.time, pair.earliest);
    std::ranges::copy(pair.vertices, impact.vertices);
    out.add({pair.actors, impact});
  });
}

void find_feature_proximities(const FeatureTrees<Aabb>& a, const FeatureTrees<Aabb>& b,
                              IndexPair actors, const SceneRequest& request, double margin,
                              FeatureCollector& out) {
  search_features(a, b, actors, out, request.executor, [&](const Candidate& pair) {
    const Stencil stencil = Stencil::of(pair.kind, pair.start);
    const StencilPoint nearest = nearest_in(pair.kind, stencil);
    const double gap = norm(nearest.point) - pair.thickness - request.thickness;
    const double noise = kNoise<double> * (margin + sum_norm(stencil.along_u()) +
                                           sum_norm(stencil.along_v()) + sum_norm(nearest.point));
    if (gap > margin + noise) return;
    FeatureImpact features = {true, 0, pair.kind};
    std::ranges::copy(pair.vertices, features.vertices);
    stencil_weights(pair.kind, nearest.u, nearest.v, features.weights);
    features.normal = stencil_normal(stencil, nearest.point, {});
    for (int k = 1; k < 4; ++k) features.point += pair.start[k] * max(features.weights[k], 0);
    out.add({pair.actors, features, gap});
  });
}

}  // namespace abut::detail
