#include <abut/deform/rigid/face_parts.hpp>
#include <abut/deform/rigid/rigid_pairs.hpp>
#include <abut/query/composite/facets.hpp>
#include <abut/runtime/sort.hpp>

namespace abut::detail {
namespace {

class RigidGaps {
 public:
  RigidGaps(const RigidPairing& pairing, const SceneRequest& request, double margin)
      : pairing_(pairing),
        topology_(pairing.body.topology),
        request_(request),
        margin_(margin),
        shape_(pairing.rigid.at_start()),
        planes_(pairing.body, pairing.faces, shape_, request.executor) {}

  /// Adds the row of a face, an edge or a vertex, if it has one. Returns false if the feature is
  /// surely beyond the margin.
  bool measure(const Corners& corners, std::vector<FeatureContact>& rows) const {
    const double own_thickness = topology_.thickness(corners);
    const double thickness = own_thickness + request_.thickness;
    if (planes_.stays_beyond(corners, margin_ + thickness)) return false;
    // On its rim, the nearest point belongs to a smaller feature, unless that is thinner.
    const auto stands_in = [&](const Corners& part) {
      return part != corners && topology_.thickness(part) == own_thickness;
    };
    if (const std::int32_t corner = planes_.nearest_corner(corners);
        corner != kNoIndex && stands_in({corner, corner, corner}))
      return true;
    const Triangle<double> triangle = pairing_.body.at_start(corners);
    const Distance<double> gap =
        pair_distance({element_proxy(corners, triangle), {}}, shape_, {margin_ + thickness});
    if (gap.distance == kInfinity<double>) return false;
    FeatureImpact features = {.hit = true, .time = 0, .normal = gap.normal, .point = gap.point_b};
    locate(features, corners, triangle, gap.point_a);
    if (const std::optional<Corners> part = rim_feature(features); !part || !stands_in(*part))
      rows.push_back({pairing_.actors, features, gap.distance - thickness});
    return true;
  }

 private:
  const RigidPairing& pairing_;
  const DeformableTopology& topology_;
  const SceneRequest& request_;
  double margin_;
  ShapeRef shape_;
  VertexPlanes planes_;
};

}  // namespace

std::vector<FeatureContact> rigid_proximities(const RigidPairing& pairing,
                                              const SceneRequest& request, double margin) {
  constexpr std::size_t kGrain = 128;
  const RigidGaps gaps(pairing, request, margin);
  const DeformableTopology& topology = pairing.body.topology;
  std::vector<std::vector<FeatureContact>> found;
  const auto measure_each = [&](std::size_t count, const auto& measure) {
    const std::size_t before = found.size();
    found.resize(before + chunk_count(count, kGrain));
    parallel_each(request.executor, count, kGrain,
                  [&](std::size_t i) { measure(i, found[before + i / kGrain]); });
  };

  // The faces, of which only those that are near have edges and vertices to measure.
  std::vector<std::int32_t> near = pairing.faces;
  measure_each(near.size(), [&](std::size_t i, std::vector<FeatureContact>& rows) {
    const Corners& corners = topology.faces().corners[near[i]];
    if (!repeats_a_corner(corners) && !gaps.measure(corners, rows)) near[i] = kNoIndex;
  });
  std::erase(near, kNoIndex);
  for (const std::vector<Corners>& parts :
       {edges_of(topology, near), vertices_of(topology, near)}) {
    measure_each(parts.size(), [&](std::size_t i, std::vector<FeatureContact>& rows) {
      gaps.measure(parts[i], rows);
    });
  }

  std::vector<std::pair<FeatureVertices, const FeatureContact*>> order;
  for (const std::vector<FeatureContact>& rows : found) {
    for (const FeatureContact& row : rows)
      order.emplace_back(std::to_array(row.features.vertices), &row);
  }
  sort_polling(order);
  std::vector<FeatureContact> sorted;
  sorted.reserve(order.size());
  for (const auto& [vertices, row] : order) sorted.push_back(*row);
  return sorted;
}

}  // namespace abut::detail
