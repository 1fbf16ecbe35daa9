#include <abut/deform/pairs/pair_proximities.hpp>
#include <abut/narrow/lanes/stencil_lanes.hpp>

namespace abut::detail {
namespace {

/// Measures up to four pairs, one in each lane.
template <FeatureKind kKind>
ABUT_INLINE void measure_four(const FeaturePairing& pairing, std::span<const IndexPair> pairs,
                              Proximities& out, std::size_t first_row) {
  constexpr int kFirstSlots = kKind == FeatureKind::kVertexFace ? 1 : 2;
  FeatureVertices vertices[Doubles::kSize];
  for (std::size_t lane = 0; lane < Doubles::kSize; ++lane)
    vertices[lane] = pairing.vertices(pairs[std::min(lane, pairs.size() - 1)]);
  Vec3<Doubles> x[4];
  ABUT_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Point3* const points = (k < kFirstSlots ? pairing.a : pairing.b).start.data();
    const auto column = [&](double Point3::* axis) ABUT_LAMBDA {
      return Doubles::from_each([&](int lane)
                                    ABUT_LAMBDA { return points[vertices[lane][k]].*axis; });
    };
    x[k] = {column(&Point3::x), column(&Point3::y), column(&Point3::z)};
  }

  const auto stencil = StencilLanes<kKind, Doubles>::of(x);
  const auto [nearest, u, v] = stencil.nearest();
  Doubles weights[4];
  stencil_weights(kKind, u, v, weights);
  Vec3<Doubles> point = x[kFirstSlots] * weights[kFirstSlots];
  ABUT_UNROLL
  for (int k = kFirstSlots + 1; k < 4; ++k) point += x[k] * weights[k];
  const Doubles gap = norm(nearest);
  const Vec3<Doubles> normal = nearest * reciprocal(gap);
  const Doubles size = max_norm(stencil.corners[1] - stencil.corners[0]) +
                       max_norm(stencil.corners[2] - stencil.corners[0]);
  const unsigned has_normal = bits(max_norm(nearest) > size * kStencilNoisyGap + kLeastLaneSize);

  for (int lane = 0; lane < std::ssize(pairs); ++lane) {
    const auto own = [&](const Vec3<Doubles>& lanes) ABUT_LAMBDA {
      return Point3{lanes.x[lane], lanes.y[lane], lanes.z[lane]};
    };
    const std::size_t row = first_row + lane;
    out.vertices[row] = vertices[lane];
    out.weights[row] = {weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]};
    out.distances[row] = gap[lane] - pairing.thickness(vertices[lane]);
    out.points[row] = own(point);
    out.normals[row] = own(normal);
    if ((has_normal >> lane & 1) == 0) [[unlikely]] {
      const auto& [c0, c1, c2, c3] = stencil.corners;
      out.normals[row] = stencil_normal({{own(c0), own(c1), own(c2), own(c3)}}, own(nearest), {});
    }
  }
}

template <FeatureKind kKind>
void measure_run(const FeaturePairing& pairing, std::span<const IndexPair> pairs, Proximities& out,
                 std::size_t first_row) {
  std::fill_n(out.kinds.data() + first_row, pairs.size(), kKind);
  for (std::size_t first = 0; first < pairs.size(); first += Doubles::kSize) {
    const std::size_t count = std::min<std::size_t>(Doubles::kSize, pairs.size() - first);
    measure_four<kKind>(pairing, pairs.subspan(first, count), out, first_row + first);
  }
}

}  // namespace

void measure_pairs(const FeaturePairing& pairing, std::span<const IndexPair> pairs,
                   Proximities& out, std::size_t first_row, Executor* executor) {
  const auto measure = pairing.has_face() ? measure_run<FeatureKind::kVertexFace>
                                          : measure_run<FeatureKind::kEdgeEdge>;
  parallel_chunks(executor, pairs.size(), 2048, [&](std::size_t begin, std::size_t end) {
    measure(pairing, pairs.subspan(begin, end - begin), out, first_row + begin);
  });
}

}  // namespace abut::detail
