#include <abut/narrow/gjk/gjk_f32.hpp>
#include <abut/robot/search/hull_pair.hpp>

namespace abut::detail {

/// The Minkowski difference B − A of the cores, in units of the pair's size. It notes the widest
/// gap that it is asked about.
class HullPair::Minkowski {
 public:
  Minkowski(const HullPair& pair, HullNodes nodes)
      : scale(1 / pair.size_), pair_(pair), nodes_(nodes) {}

  float scale;
  mutable float widest = -kInfinity<float>;
  mutable Vec3<float> axis;

  ABUT_INLINE SupportPointF32 support_against(const Vec3<float>& direction) const {
    const Pose<float>& pose = pair_.b_in_a_;
    const CoverPoint on_a = pair_.a.support(nodes_.a, direction);
    const CoverPoint on_b = pair_.b.support(nodes_.b, -along(pose.rotation, direction));
    const Vec3<float> point = (pose * on_b.point - on_a.point) * scale;
    const float gap = dot(point, direction);
    // A direction that is too short for `float` comes out below unit length.
    const float to_unit = 1 / sqrt(squared_norm(direction) + kLeastPadding);
    if (gap * to_unit > widest) {
      widest = gap * to_unit;
      axis = direction * to_unit;
    }
    return {point, gap, on_a.vertex, on_b.vertex};
  }

 private:
  const HullPair& pair_;
  HullNodes nodes_;
};

HullGap HullPair::gap(HullNodes nodes, const Vec3<float>& heading, const GapLimits& limits) const {
  const Minkowski minkowski(*this, nodes);
  const float radii = a.core_f32.radius + b.core_f32.radius;
  const auto scaled = [&](float gap) { return min((gap + radii) * minkowski.scale, 2.F); };
  GjkF32 gjk;
  const GjkF32::End end = gjk.run<false>(minkowski, heading, scaled(limits.cutoff + error_),
                                         scaled(limits.enough), nullptr, limits.precision);
  // Across an overlap, a gap along an axis is no bound on the depth that the caller could use.
  HullGap gap = {max(minkowski.widest, 0.F) * size_ - radii - error_, minkowski.axis};
  if (!(minkowski.widest > 0)) gap.axis = heading;
  if (end != GjkF32::End::kOther || gap.lower <= -2 * error_) return gap;

  // The simplex may keep a vertex that the nearest point has left behind.
  const Vec3<float>& direction = gjk.last_direction();
  const auto height = [&](int k) { return dot(gjk.vertex(k).point, direction); };
  const float level = height(2) + kGapErrorF32 * norm(direction);
  gap.has_vertices = true;
  for (int k = 0; k < 3; ++k) {
    const SupportPointF32& vertex = gjk.vertex(height(k) <= level ? k : 2);
    gap.on_a[k] = vertex.on_a;
    gap.on_b[k] = vertex.on_b;
  }
  return gap;
}

}  // namespace abut::detail
