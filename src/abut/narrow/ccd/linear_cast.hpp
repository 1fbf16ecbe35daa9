// The time of impact of two bounded proxies that do not turn, as one ray against their Minkowski
// difference (van den Bergen, "Ray Casting against General Convex Objects with Application to
// Continuous Collision Detection", 2004).
//
// The work is done in a frame whose z axis is the ray. GJK in the xy plane first finds a portal: up
// to three support points that the ray passes through, or within the convex radius of. Each step
// then samples along the portal's normal, and swaps the new point in. Where the ray meets the
// portal bounds the time from above, and each supporting plane bounds it from below. The result is
// such a lower bound, so a poor portal costs steps, but cannot make it late.
#pragma once

#include <abut/narrow/ccd/conservative_advancement.hpp>
#include <abut/narrow/proxy/convex_pair.hpp>

namespace abut::detail {

/// The products of two vectors as seen along z.
template <class Real>
ABUT_INLINE Real dot_xy(const Vec3<Real>& a, const Vec3<Real>& b) {
  return a.x * b.x + a.y * b.y;
}

template <class Real>
ABUT_INLINE Real cross_xy(const Vec3<Real>& a, const Vec3<Real>& b) {
  return a.x * b.y - a.y * b.x;
}

/// Where a ball that goes up the z axis first touches a simplex, in each lane: on the edge from
/// `base` to `second`, or inside the face that adds `third`.
template <class Wide>
struct BallTouch {
  /// Of the ball's centre, or infinity if it passes by.
  Wide z;
  /// The shares of `second` and `third` in the point that it touches.
  Wide u;
  Wide v;
  /// From the centre towards that point, and of unit length.
  Vec3<Wide> normal;

  ABUT_INLINE BallTouch(const Vec3<Wide>& base, const Vec3<Wide>& second, const Vec3<Wide>& third,
                        ScalarOf<Wide> radius) {
    using Real = ScalarOf<Wide>;
    const Vec3<Wide> e = second - base;
    const Vec3<Wide> f = third - base;
    const Wide radius2 = radius * radius;

    // The upright plane through the edge cuts the ball in a circle, which touches the edge's line
    // below the point that is nearest to the axis. The height is convex along the line.
    const Wide run2 = dot_xy(e, e);
    const Wide circle2 = max(radius2 * run2 - square(cross_xy(base, e)), Wide(0));
    const Wide downhill = e.z * sqrt(circle2 * reciprocal(dot(e, e)));
    const Wide share = -(dot_xy(base, e) + downhill) * reciprocal(run2);
    const Wide t =
        select(run2 > Wide(0), clamp(share, 0, 1), select(e.z < Wide(0), Wide(1), Wide(0)));
    const Vec3<Wide> on_edge = base + e * t;
    const Wide rise2 = radius2 - dot_xy(on_edge, on_edge);
    const Wide rise = sqrt(max(rise2, Wide(0)));

    const Vec3<Wide> area = cross(e, f);
    const Vec3<Wide> up = area * copy_sign(reciprocal(sqrt(dot(area, area))), area.z);
    const Vec3<Wide> offset = up * Wide(radius) - base;
    const Wide per_area = copy_sign(reciprocal(abs(area.z)), area.z);
    const Wide of_e = cross_xy(offset, f) * per_area;
    const Wide of_f = cross_xy(e, offset) * per_area;
    const auto in_face =
        both(min(of_e, of_f, Wide(1) - of_e - of_f) >= Wide(0),
             square(area.z) > dot(e, e) * dot(f, f) * Wide(square(kTouching<Real>)));

    z = select(in_face, e.z * of_e + f.z * of_f - offset.z,
               select(rise2 >= Wide(0), on_edge.z - rise, Wide(kInfinity<Real>)));
    u = select(in_face, of_e, t);
    v = select(in_face, of_f, Wide(0));
    normal = select(in_face, up, Vec3<Wide>{on_edge.x, on_edge.y, rise} * Wide(1 / radius));
  }
};

/// The first contact of A and B, as A moves by `travel`. Lengths are shares of the pair's size.
template <template <class, int> class L, class A, class B>
class LinearCast {
 public:
  using Real = RealOf<A>;

  ABUT_INLINE LinearCast(const PosedProxies<A, B>& proxies, const Vec3<Real>& travel, Real margin,
                         Real limit)
      : origin_(proxies.pose_a * anchor(proxies.a)),
        frame_(Mat3<Real>::from_z(travel)),
        a_(transformed(proxies.a, in_frame(proxies.pose_a))),
        b_(transformed(proxies.b, in_frame(proxies.pose_b))),
        margin_(margin) {
    const Vec3<Real> between = anchor(b_);
    const Real shapes = bounding_radius(a_) + bounding_radius(b_) + margin;
    const Real length = dot(travel, frame_.z);
    const Real size = shapes + sum_norm(between) + length;
    const Real places = sum_norm(proxies.pose_a.position - origin_) +
                        sum_norm(proxies.pose_b.position - origin_) + sum_norm(origin_);
    const Real accuracy =
        either(is_curved(a_), is_curved(b_)) ? kCurvedAccuracy<Real> : kLinearCastAccuracy<Real>;
    scale_ = reciprocal(size);
    between_ = between * scale_;
    speed_ = length * scale_;
    radius_ = (convex_radius(a_) + convex_radius(b_) + margin) * scale_;
    floor_ = kNoise<Real> * (1 + places * scale_);
    // The second term keeps a contact at the very limit from being lost to its own rounding.
    farthest_ = speed_ * limit * (1 + kNoise<Real>);
    limit_ = limit;
    tolerance_ = max(min(accuracy * shapes * scale_, kTimeAccuracy<Real> * speed_), 16 * floor_);
  }

  ABUT_INLINE FirstContact<Real> run() {
    End end = speed_ > floor_ ? find_portal() : End::kOpen;
    if (end == End::kFound) end = radius_ > 0 ? refine_rounded() : refine_sharp();
    if (end == End::kMiss) return {};
    return end == End::kFound ? contact() : FirstContact<Real>{0, {}, false};
  }

 private:
  enum class End : std::uint8_t {
    kFound,
    kMiss,
    kOpen,  ///< a graze, or the ray starts in the difference or past it
  };

  static constexpr int kMaxSteps = 96;

  ABUT_INLINE Pose<Real> in_frame(const Pose<Real>& pose) const {
    return {along(frame_, pose.position - origin_), along(frame_, pose.rotation)};
  }

  template <class Proxy>
  static ABUT_INLINE Vec3<Real> farthest(const Proxy& proxy, const Vec3<Real>& direction) {
    if constexpr (std::is_same_v<Proxy, AnyProxy<Real>>) {
      return proxy.visit([&](const auto& own)
                             ABUT_LAMBDA { return core_support<L>(own, direction); });
    } else {
      return core_support<L>(proxy, direction);
    }
  }

  ABUT_INLINE SupportPoint<Real> support_against(const Vec3<Real>& direction) const {
    const Vec3<Real> on_a = farthest(a_, direction);
    return {(farthest(b_, -direction) - on_a) * scale_, on_a};
  }

  /// The gap that a support point shows along its direction, whose length is at most `length`.
  ABUT_INLINE Real gap_along(const Vec3<Real>& direction, Real length,
                             const SupportPoint<Real>& vertex) const {
    return dot(direction, vertex.point) - (radius_ + 2 * floor_) * length;
  }

  /// Whether that gap stays open up to the limit.
  ABUT_INLINE bool stays_open(const Vec3<Real>& direction, Real gap) const {
    return gap > max(direction.z * farthest_, kTiny<Real> / kEpsilon<Real>);
  }

  /// GJK in the xy plane, on a segment whose ends may be the same.
  ABUT_INLINE End find_portal() {
    const SupportPoint<Real> first = support_against(between_);
    if (stays_open(between_, gap_along(between_, norm(between_), first))) return End::kMiss;
    portal_[0] = portal_[1] = first;
    Vec3<Real> direction = {first.point.x, first.point.y, 0};
    for (int step = 0; step < kMaxSteps; ++step) {
      if (direction == Vec3<Real>{}) direction.x = 1;
      const SupportPoint<Real> found = support_against(direction);
      if (stays_open(direction, gap_along(direction, norm(direction), found))) return End::kMiss;
      portal_[2] = found;
      const Vec3<Real>& p = portal_[0].point;
      const Vec3<Real>& q = portal_[1].point;
      const Vec3<Real>& w = found.point;
      const Vec3<Real> areas = {cross_xy(q, w), cross_xy(w, p), cross_xy(p, q)};
      const bool holds_axis = either(min_component(areas) >= 0, max_component(areas) <= 0);
      if (both(holds_axis, abs(cross_xy(q - p, w - p)) > square(floor_)) && step > 0)
        return End::kFound;

      const Side to_p = nearest_side(w, p);
      const Side to_q = nearest_side(w, q);
      if (min(to_p.distance2, to_q.distance2) < square(radius_)) return End::kFound;
      const int kept = int{to_q.distance2 < to_p.distance2};
      direction = kept == 0 ? to_p.direction : to_q.direction;
      if (step > 1 && either(w == p, w == q)) break;
      portal_[1 - kept] = found;
    }
    return End::kOpen;
  }

  /// The point of a segment that is nearest to the z axis: how far it is, and which way.
  struct Side {
    Real distance2;
    Vec3<Real> direction;
  };

  static ABUT_INLINE Side nearest_side(const Vec3<Real>& from, const Vec3<Real>& to) {
    const Vec3<Real> edge = to - from;
    if (dot_xy(from, edge) >= 0) return {dot_xy(from, from), {from.x, from.y, 0}};
    if (dot_xy(to, edge) <= 0) return {dot_xy(to, to), {to.x, to.y, 0}};
    const Real moment = cross_xy(edge, from);
    const Real side = copy_sign(Real(1), moment);
    return {square(moment) / dot_xy(edge, edge), {-edge.y * side, edge.x * side, 0}};
  }

  /// Refines a triangle that the ray passes through.
  ABUT_INLINE End refine_sharp() {
    if (cross_xy(portal_[1].point - portal_[0].point, portal_[2].point - portal_[0].point) < 0)
      exchange(portal_[0], portal_[1]);
    for (int step = 0; step < kMaxSteps; ++step) {
      const Vec3<Real>& p = portal_[0].point;
      const Vec3<Real>& q = portal_[1].point;
      const Vec3<Real>& r = portal_[2].point;
      const Vec3<Real> normal = cross(q - p, r - p);
      const SupportPoint<Real> found = support_against(normal);
      const Real gap = gap_along(normal, sum_norm(normal), found);
      if (stays_open(normal, gap)) return End::kMiss;
      const Real height = dot(normal, p);
      if (!(min(height, normal.z) > 0)) break;
      if (height - gap <= tolerance_ * normal.z) {
        const Real per_area = 1 / normal.z;
        entry_ = gap * per_area;
        normal_ = normalized(normal);
        weights_[0] = cross_xy(r - p, p) * per_area;
        weights_[1] = cross_xy(p, q - p) * per_area;
        // At an edge of the difference many planes would do. The normal is to be that between the
        // nearest points just before, which is the one that faces the ray most.
        const bool is_on_edge =
            min(weights_[0], weights_[1], 1 - weights_[0] - weights_[1]) < Real(kRimWeight);
        return is_on_edge && dot_xy(normal_, normal_) > square(floor_) ? End::kOpen : End::kFound;
      }
      const Vec3<Real>& w = found.point;
      if (dot(normal, p - w) <= 0) break;
      // The new point replaces the corner whose opposite side it makes a portal with.
      const bool past_p = cross_xy(w, p) > 0;
      const bool past_q = cross_xy(w, q) > 0;
      const bool past_r = cross_xy(w, r) > 0;
      portal_[2 * int{both(past_p, !past_q)} + int{both(past_r, !past_p)}] = found;
    }
    return End::kOpen;
  }

  /// Refines a simplex that the ray passes within the radius of. Its newest point is the last.
  ABUT_INLINE End refine_rounded() {
    using Wide = L<Real, 4>;
    SupportPoint<Real> old[] = {portal_[0], portal_[1], portal_[1], portal_[2]};
    Real last_z = kInfinity<Real>;
    for (int step = 0; step < kMaxSteps; ++step) {
      // Three lanes have an edge and a face at the newest point. The fourth has an older edge.
      const Vec3<Real>& p = old[0].point;
      const Vec3<Real>& q = old[1].point;
      const Vec3<Real>& r = old[2].point;
      const Vec3<Real>& w = old[3].point;
      const BallTouch<Wide> touch(in_lanes<Wide>(w, w, w, p), in_lanes<Wide>(p, q, r, q),
                                  in_lanes<Wide>(q, r, p, q), radius_);
      const int lane = least_lane(touch.z);
      const Real z = touch.z[lane];
      if (!(z > 0 && z <= last_z + floor_ && z < kInfinity<Real>)) break;
      const Vec3<Real> normal = lane_of(touch.normal, lane);
      const SupportPoint<Real> found = support_against(normal);
      const Real gap = gap_along(normal, 1 + floor_, found);
      if (stays_open(normal, gap)) return End::kMiss;

      const int second = lane == 3 ? 1 : lane;
      portal_[0] = old[lane == 3 ? 0 : 3];
      portal_[1] = old[second];
      portal_[2] = old[touch.v[lane] > 0 ? (lane + 1) % 3 : second];
      if (z * normal.z - gap <= tolerance_ * normal.z) {
        entry_ = gap / normal.z;
        normal_ = normal;
        weights_[0] = touch.u[lane];
        weights_[1] = touch.v[lane];
        return End::kFound;
      }
      if (z >= last_z) break;
      last_z = z;
      for (int k = 0; k < 3; ++k) old[k] = portal_[k];
      old[3] = found;
    }
    return End::kOpen;
  }

  /// The contact that the portal gives, if its witness points bear it out.
  ABUT_INLINE FirstContact<Real> contact() const {
    const Real u = clamp(weights_[0], 0, 1);
    const Real v = clamp(weights_[1], 0, 1 - u);
    const auto& [p, q, r] = portal_;
    const Vec3<Real> across =
        p.point + (q.point - p.point) * u + (r.point - p.point) * v - Vec3<Real>{0, 0, entry_};
    if (!(entry_ > 2 * tolerance_ && squared_norm(across) <= square(radius_ + 2 * tolerance_)))
      return {0, {}, false};
    const Real size = 1 / scale_;
    const Vec3<Real> on_a = p.on_a + (q.on_a - p.on_a) * u + (r.on_a - p.on_a) * v +
                            Vec3<Real>{0, 0, entry_ * size} + normal_ * convex_radius(a_);
    const Vec3<Real> point = origin_ + frame_ * on_a;
    const Vec3<Real> normal = frame_ * normal_;
    return {min(entry_ / speed_, limit_),
            {margin_, point, point + normal * margin_, normal, 2 * tolerance_ * size}};
  }

  Vec3<Real> origin_;
  Mat3<Real> frame_;
  A a_;
  B b_;
  Real margin_;
  Real limit_;
  Real scale_;
  Vec3<Real> between_;
  /// How far the ray goes in unit time, and up to the limit.
  Real speed_;
  Real farthest_;
  /// The convex radii and the margin.
  Real radius_;
  /// Bounds the rounding of a gap.
  Real floor_;
  /// How near the bounds on the ray's entry must come.
  Real tolerance_;

  SupportPoint<Real> portal_[3];
  /// The answer: a lower bound on the entry, its normal, and the shares of the portal's last two
  /// corners in the point of contact.
  Real entry_ = 0;
  Vec3<Real> normal_;
  Real weights_[2] = {};
};

/// The first contact up to the time `limit`, with B at rest. If it is not `converged`, the ray
/// could not tell, as when the proxies start in contact or only graze.
template <template <class, int> class L, class A, class B, class Real>
ABUT_INLINE_ON_HOST FirstContact<Real> linear_cast(const PosedProxies<A, B>& proxies,
                                                   const Vec3<Real>& travel, Real margin,
                                                   Real limit) {
  return LinearCast<L, A, B>(proxies, travel, margin, limit).run();
}

}  // namespace abut::detail
