#include <abut/fields/points/cloud_data.hpp>
#include <abut/query/composite/lane_search.hpp>
#include <abut/query/fields/views.hpp>

namespace abut::detail {

std::int32_t CloudComposite::piece_count() const {
  return static_cast<std::int32_t>(cloud_.points.size());
}

bool CloudComposite::has_piece(std::int32_t index) const { return is_finite(cloud_.points[index]); }

void CloudComposite::with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const {
  use({AnyProxy<double>(Sphere<double>{cloud_.points[index], cloud_.radius}), pose});
}

double CloudComposite::reach() const { return cloud_.radius * (1 + kSkewSlack); }

Aabb<double> CloudComposite::local_bounds() const { return grown(cloud_.tree.bounds, reach()); }

void CloudComposite::search_near(const RoundedBox& region, const Collector& collector,
                                 CandidateTest test) const {
  detail::search_near(cloud_.tree, {region.box, region.radius + reach()}, collector, test);
}

void CloudComposite::search_ray(const RoundedRay& region, const Collector& collector,
                                CandidateTest test) const {
  detail::search_ray(cloud_.tree, {region.ray, region.radius + reach()}, collector, test);
}

void CloudComposite::search_sweep(const SweptBox& region, const Collector& collector,
                                  CandidateTest test) const {
  SweptBox wider = region;
  wider.start.radius += reach();
  detail::search_sweep(cloud_.tree, wider, collector, test);
}

bool CloudComposite::search_convex(const Pose<double>& pose, const ShapeRef& other,
                                   const Collector& collector, CandidateTest test) const {
  const std::optional<BoxedCore> boxed = boxed_core_of(other);
  if (!boxed) return false;
  const PointTree& tree = cloud_.tree;
  const CoreFrame frame(tree.extent, pose, *boxed, other.pose);
  const ConvexCore& core = frame.core();
  Pruning pruning(collector,
                  [&, balls = reach()](double bound) { return frame.limit_for(bound + balls); });
  const VolumeCounter counter;
  const auto keys = [&](const Aabb<Floats>& boxes, unsigned lanes) ABUT_LAMBDA {
    ++counter;
    return frame.gaps_to(boxes, lanes, pruning.limit);
  };
  tree.descend(pruning.limit, keys, [&](int leaf) {
    const Vec3<Floats> points = frame.from_tree(tree.places(leaf));
    const float most = pruning.limit + frame.node_error();
    Floats gaps = sqrt(gap_length2(abs(points) - core.half_extents()));
    unsigned lanes = bits(gaps <= Floats(most));
    if (lanes == 0) return;
    const LeafPieces pieces = tree.leaf_pieces(leaf);
    lanes &= pieces.used;
    if (!core.fills_box()) gaps = max(gaps, point_gaps(core, points, lanes, most));
    pruning.test_lanes(gaps - frame.node_error(), lanes,
                       [&](int lane) { test(pieces.items[lane]); });
  });
  return true;
}

std::span<const Vec3<double>> CloudComposite::points() const { return cloud_.points; }

Aabb<double> CloudComposite::bounds(const Pose<double>& pose) const {
  auto box = Aabb<double>::empty();
  for (const Vec3<double>& point : cloud_.points) {
    if (is_finite(point)) box = merge(box, pose * point);
  }
  return grown(box, cloud_.radius);
}

}  // namespace abut::detail
