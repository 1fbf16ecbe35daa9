// Ray casting against one convex proxy, by clipping the line's interval of `t`: against slabs (Kay
// and Kajiya, "Ray Tracing Complex Scenes", 1986) and quadrics for the primitives, and by
// conservative advancement for the rest (van den Bergen, "Ray Casting against General Convex
// Objects with Application to Continuous Collision Detection", 2004).
#pragma once

#include <abut/narrow/dispatch/bounded.hpp>

namespace abut::detail {
inline namespace ABUT_BACKEND {

/// The signed distance of a point from any proxy.
template <class Proxy, class Real, class Workspace = DefaultWorkspace>
ABUT_INLINE Offset<Real> point_offset(const Proxy& proxy, const Vec3<Real>& point,
                                      [[maybe_unused]] Workspace workspace = {}) {
  if constexpr (HasOffset<Proxy>) {
    return offset_from(proxy, point);
  } else {
    const Pose<Real> same;
    const Distance<Real> gap =
        bounded_distance(PosedProxies<Proxy, Sphere<Real>>{proxy, same, {point, 0}, same},
                         kInfinity<Real>, nullptr, true, workspace);
    return {gap.distance, gap.normal};
  }
}

/// A line's passage through a shape: the interval of `origin + t * direction` that has survived
/// clipping so far, with the outward normals at its ends. While it is being clipped, the direction
/// has unit length.
template <class Real>
struct Passage {
  Vec3<Real> origin;
  Vec3<Real> direction;
  /// A line that passes this near still touches.
  Real noise;
  Real enter = -kInfinity<Real>;
  Real exit = kInfinity<Real>;
  Vec3<Real> enter_normal = {};
  Vec3<Real> exit_normal = {};

  ABUT_INLINE bool hit() const { return enter <= exit + noise; }
  ABUT_INLINE Vec3<Real> at(Real t) const { return origin + direction * t; }
  ABUT_INLINE void miss() {
    enter = kInfinity<Real>;
    exit = -kInfinity<Real>;
  }
  ABUT_INLINE void enter_at(Real t, const Vec3<Real>& normal) {
    if (t <= enter) return;
    enter = t;
    enter_normal = normal;
  }
  ABUT_INLINE void exit_at(Real t, const Vec3<Real>& normal) {
    if (t >= exit) return;
    exit = t;
    exit_normal = normal;
  }

  /// Keeps the part where the height along the unit `normal` is at most `level`.
  ABUT_INLINE void keep_below(const Vec3<Real>& normal, Real level) {
    const Real room = level - dot(origin, normal);
    const Real speed = dot(direction, normal);
    if (abs(speed) > kNoise<Real>) {
      speed < 0 ? enter_at(room / speed, normal) : exit_at(room / speed, normal);
    } else if (room < -noise) {
      miss();
    }
  }

  ABUT_INLINE void keep_between(const Vec3<Real>& normal, Real half_width) {
    keep_below(normal, half_width);
    keep_below(-normal, half_width);
  }

  /// Keeps the part where `times(scale, point)` is at most `radius` long. No scale is above 1.
  ABUT_INLINE void keep_within(const Vec3<Real>& scale, Real radius, Real slack) {
    const Vec3<Real> speed = times(scale, direction);
    const Real speed2 = squared_norm(speed);
    const bool moves = speed2 > square(kEpsilon<Real> * kNoise<Real>);
    const Real middle = moves ? -dot(times(scale, origin), speed) / speed2 : 0;
    const Real nearest = norm(times(scale, at(middle)));
    if (nearest > radius + slack) return miss();
    if (!moves) return;
    const Real half = sqrt(max((radius - nearest) * (radius + nearest), 0) / speed2);
    enter_at(middle - half, times(times(scale, scale), at(middle - half)));
    exit_at(middle + half, times(times(scale, scale), at(middle + half)));
  }

  /// Keeps the part that `clip` keeps in the frame of `axes` about `center`.
  template <class Clip>
  ABUT_INLINE void in_frame(const Vec3<Real>& center, const Mat3<Real>& axes, const Clip& clip) {
    Passage local = {along(axes, origin - center), along(axes, direction), noise};
    clip(local);
    enter_at(local.enter, axes * local.enter_normal);
    exit_at(local.exit, axes * local.exit_normal);
  }
};

template <class Real>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Sphere<Real>& sphere) {
  line.in_frame(sphere.center, {},
                [&](auto& local) { local.keep_within({1, 1, 1}, sphere.radius, line.noise); });
}

template <class Real>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Ellipsoid<Real>& ellipsoid) {
  const Vec3<Real> r = max(ellipsoid.radii, uniform(line.noise + kTiny<Real>));
  const Real least = min_component(r);
  line.in_frame(ellipsoid.center, ellipsoid.axes, [&](auto& local) {
    local.keep_within({least / r.x, least / r.y, least / r.z}, least,
                      line.noise * least / max_component(r));
  });
}

template <class Real>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Box<Real>& box) {
  line.in_frame(box.center, box.axes, [&](auto& local) {
    for (int k = 0; k < 3; ++k) local.keep_between(Mat3<Real>{}[k], box.half_extents[k]);
  });
}

template <class Real>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Cylinder<Real>& cylinder) {
  line.in_frame(cylinder.center, cylinder.axes, [&](auto& local) {
    local.keep_between({0, 0, 1}, cylinder.half_height);
    local.keep_within({1, 1, 0}, cylinder.radius, line.noise);
  });
}

template <class Real>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Capsule<Real>& capsule) {
  const Vec3<Real> axis = capsule.end - capsule.start;
  Passage<Real> parts[] = {line, line, line};
  clip_line(parts[0], Sphere<Real>{capsule.start, capsule.radius});
  clip_line(parts[1], Sphere<Real>{capsule.end, capsule.radius});
  clip_line(parts[2], Cylinder<Real>{centroid(capsule), capsule.radius, norm(axis) / 2,
                                     Mat3<Real>::from_z(axis)});
  line.miss();
  for (const Passage<Real>& part : parts) {
    if (!part.hit()) continue;
    if (part.enter < line.enter) line.enter_normal = part.enter_normal;
    if (part.exit > line.exit) line.exit_normal = part.exit_normal;
    line.enter = min(line.enter, part.enter);
    line.exit = max(line.exit, part.exit);
  }
}

template <Flat Proxy, class Real>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Proxy& flat) {
  line.in_frame(flat.point, {}, [&](auto& local) {
    OneOf<Proxy, Plane> ? local.keep_between(flat.normal, 0) : local.keep_below(flat.normal, 0);
  });
}

/// `point_offset` for a point that is not deep inside.
template <class Proxy, class Real>
ABUT_INLINE_ON_HOST Offset<Real> offset_outside(const Proxy& proxy, const Vec3<Real>& point) {
  return point_offset(proxy, point, DepthlessWorkspace{});
}

/// Steps from `t`, which is outside, along `way` (1 or -1) to the surface. Each step goes to the
/// plane that touches the proxy at its nearest point, so none can pass the surface. Returns false
/// if the line misses.
template <class Proxy, class Real>
ABUT_HOST_DEVICE bool advance_to(const Passage<Real>& line, const Proxy& proxy, Real way, Real& t,
                                 Vec3<Real>& normal) {
  const Real tolerance = Curved<Proxy> && !HasOffset<Proxy>
                             ? 4 * kCurvedAccuracy<Real> * bounding_radius(proxy) + line.noise
                             : 8 * line.noise;
  for (int step = 0; step < 64; ++step) {
    const Offset<Real> offset = offset_outside(proxy, line.at(t));
    if (offset.distance <= tolerance) break;
    const Real closing = -way * dot(offset.normal, line.direction);
    if (closing * 8 * bounding_radius(proxy) <= offset.distance - tolerance) return false;
    t += way * offset.distance / closing;
    normal = offset.normal;
  }
  return true;
}

/// Clips to a proxy with no closed form. The line's origin is its point nearest to the anchor.
template <class Proxy, class Real>
  requires OneOf<Proxy, Triangle, Tetrahedron, Cone, HullProxy, CustomProxy>
ABUT_HOST_DEVICE void clip_line(Passage<Real>& line, const Proxy& proxy) {
  line.exit = 2 * bounding_radius(proxy);
  line.enter = -line.exit;
  if (!advance_to(line, proxy, Real(1), line.enter, line.enter_normal)) return line.miss();
  if (!advance_to(line, proxy, Real(-1), line.exit, line.exit_normal)) line.exit = line.enter;
  line.exit = max(line.exit, line.enter);
}

template <class Real>
ABUT_OUTLINE void clip_line(Passage<Real>& line, const AnyProxy<Real>& any) {
  any.visit([&](const auto& proxy) { clip_line(line, proxy); });
}

/// The whole line's passage through `proxy`, in units of `direction`, which must not be zero.
template <class Proxy, class Real>
ABUT_HOST_DEVICE Passage<Real> passage(const Vec3<Real>& origin, const Vec3<Real>& direction,
                                       const Proxy& proxy) {
  const Vec3<Real> unit = normalized(direction);
  const Vec3<Real> center = anchor(proxy);
  Real skipped = 0;
  Real size = sum_norm(center - origin);
  if constexpr (!Unbounded<Proxy>) {
    // Starting beside the proxy keeps precision for a line from far away.
    skipped = dot(center - origin, unit);
    size += bounding_radius(proxy);
  }
  Passage<Real> line = {(origin - center) + unit * skipped, unit, kNoise<Real> * size};
  clip_line(line, transformed(proxy, Pose<Real>{-center}));
  if (!line.hit()) line.miss();
  if (line.hit()) line.exit = max(line.exit, line.enter);
  const Real pace = 1 / dot(direction, unit);
  return {origin,
          direction,
          line.noise * pace,
          (line.enter + skipped) * pace,
          (line.exit + skipped) * pace,
          line.enter_normal,
          line.exit_normal};
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
