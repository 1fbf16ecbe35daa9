// Rays from outside on a box, a cylinder and a capsule. Whether a ray hits cannot be predicted, and
// these tests are so short that a branch on that would double their time. So they branch only for
// the rare ray that starts inside or grazes.
#pragma once

#include <abut/narrow/ray/clear_passage.hpp>

namespace abut::detail {

/// The ray in the frame of a proxy, and its passage through a slab on each axis. The fourth lane
/// repeats the third.
struct Slabs {
  /// Of the centre from the ray's origin, and of the ray's direction.
  Doubles offset;
  Doubles rate;
  /// The time that the ray takes to cross a unit of length.
  Doubles pace;
  Intervals passage;
  /// How far from grazing the ray must be.
  double slack;

  template <class Proxy>
  ABUT_INLINE Slabs(const Proxy& proxy, Doubles half_widths, const Ray<double>& ray) {
    const auto& [x, y, z] = proxy.axes;
    const Vec3<Doubles> axes = in_lanes<Doubles>(x, y, z, z);
    const Vec3<double> to_center = proxy.center - ray.origin;
    offset = dot(axes, in_all_lanes<Doubles>(to_center));
    rate = dot(axes, in_all_lanes<Doubles>(ray.direction));
    rate += copy_sign(Doubles(kStillRay * kLeastRayLength), rate);
    const Doubles signed_pace = Doubles(1) / rate;
    pace = abs(signed_pace);
    passage = {offset * signed_pace - half_widths * pace,
               offset * signed_pace + half_widths * pace};
    slack = kClearPassage * (sum_norm(to_center) + bounding_radius(proxy)) + kLeastRayLength;
  }

  ABUT_INLINE bool moves() const { return bits(abs(rate) > Doubles(kLeastRayLength)) != 0; }
};

/// A verdict with no branch on `hit`. The normal is within a few millionths of unit length, which
/// one step of Newton's method makes good.
ABUT_INLINE RayHit<double> hit_if(bool hit, double t, const Vec3<double>& normal) {
  const Doubles::Mask is_hit = Doubles(static_cast<double>(hit)) > Doubles(0);
  const Doubles unit =
      Doubles::of(normal.x, normal.y, normal.z, 0) * (1.5 - 0.5 * squared_norm(normal));
  const Doubles kept = select(is_hit, unit + Doubles(0), Doubles(0));
  return {
      hit, select(is_hit, Doubles(t), Doubles(kInfinity<double>))[0], {kept[0], kept[1], kept[2]}};
}

/// A hit's normal is turned by `turn`, and `unclear()` gives the answer for any other ray.
template <class Turn, class Unclear>
ABUT_INLINE RayHit<double> branchless_raycast(const Box<double>& box, const Ray<double>& ray,
                                              double max_t, const Turn& turn,
                                              const Unclear& unclear) {
  const auto& [x, y, z] = box.half_extents;
  const Slabs slabs(box, Doubles::of(x, y, z, z), ray);
  const auto& [enters, exits] = slabs.passage;
  const Doubles doubt = slabs.pace * slabs.slack;
  const Doubles soonest = enters - doubt;
  const bool misses = bits(max(soonest, Doubles(0)) > least(exits + doubt)) != 0;
  const bool hits =
      both(bits(enters + doubt >= least(exits - doubt)) == 0, bits(soonest > Doubles(0)) != 0);
  if (!both(either(misses, hits), slabs.moves())) return unclear();

  const Doubles enter = greatest(enters);
  const int face = first_lane(bits(enters == enter) | 4);
  const Vec3<double>* const axes[] = {&box.axes.x, &box.axes.y, &box.axes.z};
  return hit_if(both(hits, enter[0] <= max_t), enter[0],
                turn(*axes[face] * copy_sign(1.0, -slabs.rate[face])));
}

/// Here the lanes go on to hold the cylinder as it is, grown and shrunk.
template <class Turn, class Unclear>
ABUT_INLINE RayHit<double> branchless_raycast(const Cylinder<double>& cylinder,
                                              const Ray<double>& ray, double max_t,
                                              const Turn& turn, const Unclear& unclear) {
  using enum GrowingClip::Lane;
  const Slabs slabs(cylinder, cylinder.half_height, ray);
  const Doubles growth = Doubles::of(0, 1, -1, 0) * slabs.slack;
  const double dx = slabs.rate[0];
  const double dy = slabs.rate[1];
  const double rate2 = dx * dx + dy * dy;
  const double lead = slabs.offset[0] * dx + slabs.offset[1] * dy;
  const double moment = slabs.offset[0] * dy - slabs.offset[1] * dx;
  const Doubles radius = growth + cylinder.radius;
  const Doubles discriminant = radius * abs(radius) * rate2 - moment * moment;
  const Doubles root = sqrt(abs(discriminant));
  const double pace2 = 1 / rate2;
  const Doubles side_enter = (Doubles(lead) - root) * pace2;
  const Doubles cap_enter = Doubles(slabs.passage.enter[2]) - growth * slabs.pace[2];
  const Doubles enter = max(side_enter, cap_enter);
  const Doubles exit =
      min((Doubles(lead) + root) * pace2, growth * slabs.pace[2] + slabs.passage.exit[2]);
  const auto passes_by = discriminant < Doubles(0);
  const unsigned empty = bits(either(passes_by, max(enter, Doubles(0)) > exit));
  const bool misses = (empty >> kGrown & 1) != 0;
  const bool hits = ((~empty >> kShrunk) & (bits(enter > Doubles(0)) >> kGrown) & 1) != 0;
  if (!both(either(misses, hits), slabs.moves())) return unclear();

  // The way out at the side has a part along the ray and one across it, and neither cancels.
  const double scale = pace2 / cylinder.radius;
  const Doubles at_side =
      Doubles::of(-dx * root[kExact] - dy * moment, dx * moment - dy * root[kExact], 0, 0) * scale;
  const Doubles local = select(Doubles(side_enter[kExact]) > Doubles(cap_enter[kExact]), at_side,
                               Doubles::of(0, 0, copy_sign(1.0, -slabs.rate[2]), 0));
  return hit_if(both(hits, enter[kExact] <= max_t), enter[kExact],
                turn(cylinder.axes * Vec3<double>{local[0], local[1], local[2]}));
}

/// The lanes hold the balls at the two ends, and twice the endless tube, which is a ball too once
/// the ray is crossed with the axis.
template <class Turn, class Unclear>
ABUT_INLINE RayHit<double> branchless_raycast(const Capsule<double>& capsule,
                                              const Ray<double>& ray, double max_t,
                                              const Turn& turn, const Unclear& unclear) {
  const Vec3<double> axis = capsule.end - capsule.start;
  const Vec3<double> origin = ray.origin - capsule.start;
  const Vec3<double>& direction = ray.direction;
  const double axis2 = squared_norm(axis) + square(kLeastRayLength);
  const Vec3<double> across = cross(origin, axis);
  Vec3<double> drift = cross(direction, axis);
  drift.x += copy_sign(kStillRay * kLeastRayLength, drift.x);
  const Vec3<Doubles> start = in_lanes<Doubles>(origin, origin - axis, across, across);
  const Vec3<Doubles> rate = in_lanes<Doubles>(direction, direction, drift, drift);
  const Doubles rate2 = squared_norm(rate);
  const Doubles scale2 = Doubles::of(1, 1, axis2, axis2) * rate2;
  const Doubles discriminant = scale2 * square(capsule.radius) - squared_norm(cross(start, rate));
  const Doubles times = (dot(start, rate) + sqrt(abs(discriminant))) * (Doubles(-1) / rate2);

  // The tube counts only between the ends.
  const double height = dot(origin, axis);
  const double climb = dot(direction, axis);
  const Doubles beyond = abs(times * climb + (height - axis2 / 2)) * Doubles::of(0, 0, 2, 2);
  const auto is_entry = both(min(discriminant, times) > Doubles(0), beyond < Doubles(axis2));
  const double enter = least(select(is_entry, times, Doubles(kHugeCoordinate)))[0];

  const double slack = kClearPassage * (sum_norm(origin) + sum_norm(axis) + capsule.radius);
  const Vec3<double> lift = axis * (1 / axis2);
  const auto outward = [&](double t) ABUT_LAMBDA {
    return origin + direction * t - lift * clamp(height + climb * t, 0, axis2);
  };
  const Doubles doubt = scale2 * (slack * (2 * capsule.radius + slack));
  if (!both(bits(abs(discriminant) > doubt) == lanes_below(4),
            squared_norm(outward(0)) > square(capsule.radius + slack),
            min(rate2[0], square(slack)) > square(kLeastRayLength)))
    return unclear();
  return hit_if(both(enter <= max_t, enter < kHugeCoordinate), enter,
                turn(outward(enter) * (1 / capsule.radius)));
}

}  // namespace abut::detail
