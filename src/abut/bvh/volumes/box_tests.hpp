// What the traversals ask of a bounding volume, for one value or for lanes. None of these pads for
// rounding: the caller's limit does.
#pragma once

#include <abut/math/tolerances.hpp>
#include <abut/shapes/fields.hpp>

namespace abut::detail {

template <class Real>
ABUT_INLINE const Box<Real>& as_box(const Box<Real>& box) {
  return box;
}

template <class Real>
ABUT_INLINE Box<Real> as_box(const Aabb<Real>& box) {
  return {centroid(box), half_extents(box)};
}

template <class Real>
ABUT_INLINE Box<Real> moved(const Box<Real>& box, const Pose<Real>& pose) {
  return {pose * box.center, box.half_extents, pose.rotation * box.axes};
}

template <class Real>
ABUT_INLINE Box<Real> shifted(const Box<Real>& box, const Vec3<Real>& offset) {
  return {box.center + offset, box.half_extents, box.axes};
}

/// The squared length of the positive part of `gaps`, which lie along perpendicular axes.
template <class Real>
ABUT_INLINE Real gap_length2(const Vec3<Real>& gaps) {
  return squared_norm(max(gaps, Vec3<Real>{}));
}

/// Two boxes measured along the axes of each.
template <class Real>
struct BoxGaps {
  Vec3<Real> offset_in_a;  // magnitudes
  Vec3<Real> offset_in_b;
  Vec3<Real> along_a;
  Vec3<Real> along_b;

  ABUT_INLINE BoxGaps(const Box<Real>& a, const Box<Real>& b) {
    const Vec3<Real> offset = b.center - a.center;
    const Mat3<Real> turn = abs(along(a.axes, b.axes));
    offset_in_a = abs(along(a.axes, offset));
    offset_in_b = abs(along(b.axes, offset));
    along_a = offset_in_a - a.half_extents - turn * b.half_extents;
    along_b = offset_in_b - b.half_extents - along(turn, a.half_extents);
  }
};

/// Positive only if the boxes are at least that far apart. The more negative, the deeper they seem
/// to overlap. The nine edge-against-edge axes would cost more than they cull.
template <class Real>
ABUT_INLINE Real separation(const Box<Real>& a, const Box<Real>& b) {
  const BoxGaps<Real> gaps(a, b);
  return max_component(max(gaps.along_a, gaps.along_b));
}

/// A lower bound on the squared distance, from each box's axes and from the line of centres.
template <class Real>
ABUT_INLINE Real distance2_bound(const Box<Real>& a, const Box<Real>& b) {
  const BoxGaps<Real> gaps(a, b);
  const Real span2 = squared_norm(gaps.offset_in_a);
  const Real clear =
      max(span2 - dot(gaps.offset_in_a, a.half_extents) - dot(gaps.offset_in_b, b.half_extents),
          Real(0));
  return max(gap_length2(gaps.along_a), gap_length2(gaps.along_b),
             clear * (clear * reciprocal(span2)));
}

template <class Real>
ABUT_INLINE Real distance2_bound(const Box<Real>& box, const Vec3<Real>& point) {
  return gap_length2(abs(along(box.axes, point - box.center)) - box.half_extents);
}

/// The part of a straight motion, from 0 to 1, in which something is within given slabs.
template <class Real>
struct Window {
  Real enter = Real(0);
  Real exit = Real(1);

  /// Keeps the times at which `offset + time * speed` is within `extent` of 0.
  ABUT_INLINE void clip(const Vec3<Real>& offset, const Vec3<Real>& speed,
                        const Vec3<Real>& extent) {
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Real pace = Real(1) / max(abs(speed[k]), Real(1e-20F));
      const Real ahead = -offset[k] * copy_sign(Real(1), speed[k]);
      enter = max(enter, (ahead - extent[k]) * pace);
      exit = min(exit, (ahead + extent[k]) * pace);
    }
  }

  /// Keeps the times at which a gap that goes from `start` to `end` is not positive.
  ABUT_INLINE void clip_gap(Real start, Real end) {
    const Real crossing = start / (start - end);
    const Real never = Real(2);
    enter = max(enter, select(start > Real(0), select(end > Real(0), never, crossing), Real(0)));
    exit = min(exit, select(both(end > Real(0), start <= Real(0)), crossing, Real(1)));
  }

  ABUT_INLINE Real first() const { return select(enter <= exit, enter, Real(kInfinity<Real>)); }
};

/// No later than the time from 0 to 1 at which `b` comes within `padding` of `a` as it moves by
/// `travel`. Infinity if it never does.
template <class Real>
ABUT_INLINE Real first_approach(const Box<Real>& a, const Box<Real>& b, const Vec3<Real>& travel,
                                Real padding) {
  const Vec3<Real> offset = b.center - a.center;
  const Mat3<Real> turn = abs(along(a.axes, b.axes));
  Window<Real> window;
  window.clip(along(a.axes, offset), along(a.axes, travel),
              a.half_extents + turn * b.half_extents + uniform(padding));
  window.clip(along(b.axes, offset), along(b.axes, travel),
              b.half_extents + along(turn, a.half_extents) + uniform(padding));
  return window.first();
}

/// A ray prepared for boxes along the axes: it crosses their planes at `min * pace + min_offset`
/// and `max * pace + max_offset`.
template <class Real>
struct SlabRay {
  Vec3<Real> pace;
  Vec3<Real> min_offset;
  Vec3<Real> max_offset;
};

template <class A, class B, class Visit>
ABUT_INLINE void zip_fields(SlabRay<A>& a, const SlabRay<B>& b, const Visit& visit) {
  zip_fields(a.pace, b.pace, visit);
  zip_fields(a.min_offset, b.min_offset, visit);
  zip_fields(a.max_offset, b.max_offset, visit);
}

/// For a unit `direction`, and boxes grown by `padding`.
template <Scalar Real>
ABUT_INLINE SlabRay<Real> slab_ray(const Vec3<Real>& origin, const Vec3<Real>& direction,
                                   const Vec3<Real>& padding) {
  // Turning the ray by far less than it is rounded keeps infinities out.
  const Vec3<Real> speed =
      copy_sign(max(abs(direction), uniform(Real(kLeastSlabSpeed))), direction);
  const Vec3<Real> pace = {1 / speed.x, 1 / speed.y, 1 / speed.z};
  return {pace, -times(origin + padding, pace), -times(origin - padding, pace)};
}

/// How far along `ray` it enters `box`, or infinity if it misses. It counts as leaving `stretch`
/// times as far along as it does.
template <class Real>
ABUT_INLINE Real entry(const Aabb<Real>& box, const SlabRay<Real>& ray, Real stretch = Real(1)) {
  const Vec3<Real> at_min = times(box.min, ray.pace) + ray.min_offset;
  const Vec3<Real> at_max = times(box.max, ray.pace) + ray.max_offset;
  const Vec3<Real> near = min(at_min, at_max);
  const Real enter = max(max(near.x, near.y), max(near.z, Real(0)));
  return select(enter <= min_component(max(at_min, at_max)) * stretch, enter,
                Real(kInfinity<Real>));
}

}  // namespace abut::detail
