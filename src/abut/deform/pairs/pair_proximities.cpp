#include <abut/deform/pairs/pair_proximities.hpp>
#include <abut/narrow/lanes/stencil_lanes.hpp>

namespace abut::detail {
namespace {

/// Measures runs of pairs, four to a register. Each stage takes a whole run, as short loops let the
/// processor work on several registers at once.
template <FeatureKind kKind>
class RunGaps {
 public:
  static constexpr std::size_t kRun = 32;

  RunGaps(const FeaturePairing& pairing, std::span<const IndexPair> pairs)
      : pairing_(pairing), count_(pairs.size()), groups_(chunk_count(count_, kLanes)) {
    for (std::size_t i = 0; i < groups_ * kLanes; ++i)
      vertices_[i] = pairing.vertices<kKind>(pairs[std::min(i, count_ - 1)]);
    for (std::size_t group = 0; group < groups_; ++group) gather(group);
    for (std::size_t group = 0; group < groups_; ++group)
      feet_[group] = Stencils::of(points_[group]).nearest();
  }

  void write(Proximities& out, std::size_t first_row) const {
    std::fill_n(&out.kinds[first_row], count_, kKind);
    std::copy_n(vertices_, count_, &out.vertices[first_row]);
    Unfilled<Measures, kRun / kLanes> measures;
    for (std::size_t group = 0; group < groups_; ++group) measures[group] = measure(group);
    const bool is_even = pairing_.a.topology.options.vertex_thickness.empty() &&
                         pairing_.b.topology.options.vertex_thickness.empty();
    const double even_thickness = pairing_.thickness(vertices_[0]);
    for (std::size_t i = 0; i < count_; ++i) {
      const auto& [weights, normal, point, gap, has_normal] = measures[i / kLanes];
      const int lane = i % kLanes;
      const std::size_t row = first_row + i;
      out.weights[row] = {weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]};
      out.distances[row] =
          gap[lane] - (is_even ? even_thickness : pairing_.thickness(vertices_[i]));
      out.points[row] = lane_of(point, lane);
      out.normals[row] =
          (has_normal >> lane & 1) != 0 ? lane_of(normal, lane) : normal_in_contact(i);
    }
  }

 private:
  using Stencils = StencilLanes<kKind, Doubles>;
  static constexpr std::size_t kLanes = Doubles::kSize;
  static constexpr int kFirstSlots = kKind == FeatureKind::kVertexFace ? 1 : 2;

  struct Measures {
    Doubles weights[4];
    Vec3<Doubles> normal;
    Vec3<Doubles> point;
    Doubles gap;
    /// The lanes whose gap is wide enough to give a direction.
    unsigned has_normal;
  };

  static ABUT_INLINE Point3 lane_of(const Vec3<Doubles>& lanes, int lane) {
    return {lanes.x[lane], lanes.y[lane], lanes.z[lane]};
  }

  ABUT_INLINE void gather(std::size_t group) {
    const FeatureVertices* const vertices = vertices_ + group * kLanes;
    ABUT_UNROLL
    for (int k = 0; k < 4; ++k) {
      const Point3* const x = (k < kFirstSlots ? pairing_.a : pairing_.b).start.data();
      points_[group][k] = in_lanes<Doubles>(x[vertices[0][k]], x[vertices[1][k]], x[vertices[2][k]],
                                            x[vertices[3][k]]);
    }
  }

  ABUT_INLINE Measures measure(std::size_t group) const {
    const auto& [nearest, u, v] = feet_[group];
    const auto& x = points_[group];
    Measures own;
    stencil_weights(kKind, u, v, own.weights);
    own.point = x[kFirstSlots] * own.weights[kFirstSlots];
    ABUT_UNROLL
    for (int k = kFirstSlots + 1; k < 4; ++k) own.point += x[k] * own.weights[k];
    own.gap = norm(nearest);
    own.normal = nearest * reciprocal(own.gap);
    const Doubles size =
        max_norm(x[kFirstSlots] - x[3]) + max_norm(x[3 - kFirstSlots] - x[2 - kFirstSlots]);
    own.has_normal = bits(own.gap > size * (4 * kStencilNoisyGap) + kLeastLaneSize);
    return own;
  }

  ABUT_OUTLINE Point3 normal_in_contact(std::size_t i) const {
    return stencil_normal(pairing_.start_stencil(vertices_[i]),
                          lane_of(feet_[i / kLanes].point, i % kLanes), {});
  }

  const FeaturePairing& pairing_;
  std::size_t count_;
  std::size_t groups_;
  FeatureVertices vertices_[kRun];
  Unfilled<Vec3<Doubles>[4], kRun / kLanes> points_;
  Unfilled<StencilFoot<Doubles>, kRun / kLanes> feet_;
};

template <FeatureKind kKind>
void measure_runs(const FeaturePairing& pairing, std::span<const IndexPair> pairs, Proximities& out,
                  std::size_t first_row) {
  for (std::size_t first = 0; first < pairs.size(); first += RunGaps<kKind>::kRun) {
    const std::size_t count = std::min(RunGaps<kKind>::kRun, pairs.size() - first);
    RunGaps<kKind>(pairing, pairs.subspan(first, count)).write(out, first_row + first);
  }
}

}  // namespace

void measure_pairs(const FeaturePairing& pairing, std::span<const IndexPair> pairs,
                   Proximities& out, std::size_t first_row, Executor* executor) {
  const auto measure = pairing.has_face() ? measure_runs<FeatureKind::kVertexFace>
                                          : measure_runs<FeatureKind::kEdgeEdge>;
  parallel_chunks(executor, pairs.size(), 2048, [&](std::size_t begin, std::size_t end) {
    measure(pairing, pairs.subspan(begin, end - begin), out, first_row + begin);
  });
}

}  // namespace abut::detail
