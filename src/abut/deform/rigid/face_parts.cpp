#include <abut/deform/rigid/face_parts.hpp>
#include <abut/narrow/proxy/any_proxy.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::detail {
namespace {

/// `corners_of(id)` for each id below `count` that is in the `parts` of some of `faces`.
template <class CornersOf>
std::vector<Corners> distinct_parts(std::span<const std::array<std::int32_t, 3>> parts,
                                    std::span<const std::int32_t> faces, std::size_t count,
                                    const CornersOf& corners_of) {
  std::vector<bool> is_listed(count);
  std::vector<Corners> listed;
  for (const std::int32_t face : faces) {
    for (const std::int32_t id : parts[face]) {
      if (id == kNoIndex || is_listed[id]) continue;
      is_listed[id] = true;
      listed.push_back(corners_of(id));
    }
  }
  return listed;
}

}  // namespace

std::vector<Corners> vertices_of(const DeformableTopology& topology,
                                 std::span<const std::int32_t> faces) {
  return distinct_parts(topology.faces().corners, faces, topology.vertex_count,
                        [](std::int32_t id) { return Corners{id, id, id}; });
}

std::vector<Corners> edges_of(const DeformableTopology& topology,
                              std::span<const std::int32_t> faces) {
  const std::vector<Corners>& edges = topology.features().edges;
  return distinct_parts(topology.faces().edges, faces, edges.size(),
                        [&](std::int32_t id) { return edges[id]; });
}

void locate(FeatureImpact& features, const Corners& corners, const Triangle<double>& triangle,
            const Vec3<double>& point) {
  double shares[4] = {-1, 1, 0, 0};
  if (corners[0] != corners[1] || corners[0] != corners[2]) {
    constexpr FeatureKind kKind = FeatureKind::kVertexFace;
    const StencilPoint nearest =
        nearest_in(kKind, Stencil::of(kKind, {point, triangle.a, triangle.b, triangle.c}));
    stencil_weights(kKind, nearest.u, nearest.v, shares);
  }
  features.kind = FeatureKind::kRigid;
  for (int k = 0; k < 3; ++k) {
    int slot = 0;
    while (features.vertices[slot] != kNoIndex && features.vertices[slot] != corners[k]) ++slot;
    features.vertices[slot] = corners[k];
    features.weights[slot] -= shares[k + 1];
  }
  double sum = 0;
  for (double& weight : features.weights) {
    if (weight > -kRimWeight) weight = 0;
    sum -= weight;
  }
  for (double& weight : features.weights) weight /= sum;
}

std::optional<Corners> rim_feature(const FeatureImpact& features) {
  bool is_on_rim = false;
  std::int32_t lower = std::numeric_limits<std::int32_t>::max();
  std::int32_t upper = kNoIndex;
  for (int k = 0; k < 3 && features.vertices[k] != kNoIndex; ++k) {
    is_on_rim = is_on_rim || features.weights[k] == 0;
    if (features.weights[k] == 0) continue;
    lower = std::min(lower, features.vertices[k]);
    upper = std::max(upper, features.vertices[k]);
  }
  return is_on_rim ? std::optional(Corners{lower, upper, upper}) : std::nullopt;
}

VertexPlanes::VertexPlanes(const VertexPaths& body, std::span<const std::int32_t> faces,
                           const ShapeRef& shape, Executor* executor)
    : body_(body) {
  const auto find_planes = [&](const auto& rise) {
    const std::vector<Corners> vertices = vertices_of(body.topology, faces);
    planes_.resize(body.start.size());
    parallel_each(executor, vertices.size(), 256, [&](std::size_t i) {
      const Vec3<double>& point = body.start[vertices[i][0]];
      const Distance<double> gap = table_distance({AnyProxy<double>(Sphere<double>{point, 0}), {}},
                                                  shape, kInfinity<double>, nullptr, false);
      planes_[vertices[i][0]] = {gap.normal,
                                 gap.distance > 0 ? rise(point, gap) : -kInfinity<double>};
    });
  };
  // The gap comes from the support function, so that it holds however precise the normal is.
  const auto by_support = [&](const AnyProxy<double>& proxy) {
    const AnyProxy<double> placed = transformed(proxy, shape.pose);
    const double noise = kDoubleSlack * (sum_norm(anchor(placed)) + sum_norm(body.center)) +
                         kSkewSlack * bounding_radius(placed) + kDoubleSlack * body.radius;
    find_planes([&](const Vec3<double>& point, const Distance<double>& gap) {
      return dot(core_support<Lanes>(placed, -gap.normal) - point, gap.normal) -
             convex_radius(placed) - noise;
    });
  };
  // An unbounded shape has a closed form.
  const auto by_distance = [&](const Unbounded auto& /*convex*/) {
    const double noise = kDoubleSlack * sum_norm(body.center) + kSkewSlack * body.radius;
    find_planes([&](const Vec3<double>& /*point*/, const Distance<double>& gap) {
      return gap.distance > kClearOfRounding * kDoubleSlack * sum_norm(gap.point_b)
                 ? gap.distance - noise
                 : -kInfinity<double>;
    });
  };
  shape.visit(by_support, by_distance, [](const Composite& /*composite*/) {});
}

bool VertexPlanes::stays_beyond(const Corners& corners, double distance) const {
  return !planes_.empty() && std::ranges::any_of(corners, [&](std::int32_t own) {
    const auto& [normal, gap] = planes_[own];
    double advance = 0;
    for (const std::int32_t other : corners) {
      advance = max(advance, dot(normal, body_.start[other] - body_.start[own]),
                    dot(normal, body_.end[other] - body_.start[own]));
    }
    return gap - advance > distance;
  });
}

std::int32_t VertexPlanes::nearest_corner(const Corners& corners) const {
  if (planes_.empty()) return kNoIndex;
  for (const std::int32_t own : corners) {
    const auto is_behind = [&](std::int32_t other) {
      return dot(planes_[own].normal, body_.start[other] - body_.start[own]) <= 0;
    };
    if (planes_[own].gap > 0 && std::ranges::all_of(corners, is_behind)) return own;
  }
  return kNoIndex;
}

}  // namespace abut::detail
