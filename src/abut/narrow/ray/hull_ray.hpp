// Rays on a hull, clipped against eight of its planes at once in `float`. That proves a miss, or
// finds about where the ray enters. The few planes near there then give the hit in `double`.
#pragma once

#include <abut/narrow/ray/clear_passage.hpp>
#include <abut/shapes/hull/hull_data.hpp>
#include <abut/shapes/hull/hull_planes.hpp>

#include <optional>

namespace abut::detail {

/// A line in the frame and the unit of `HullPlanes`, from its point nearest to the centre.
struct HullLine {
  const HullPlanes& hull;
  Vec3<double> start;
  Vec3<double> unit;
  /// How far from grazing the hull it must pass.
  double slack;

  struct Entry {
    double length;
    /// The length that it takes to come `slack` below the plane.
    double doubt;
    const Vec3<double>* normal;
  };

  ABUT_INLINE HullLine reversed() const { return {hull, start, -unit, slack}; }

  static ABUT_INLINE Vec3<Floats> normals_of(const HullPlanes::Block& block) {
    return {Floats::load(block.x), Floats::load(block.y), Floats::load(block.z)};
  }

  /// The lengths at which it enters and leaves the hull, grown by more than all rounding.
  ABUT_INLINE std::pair<double, double> rough_passage() const {
    const Vec3<Floats> point = in_all_lanes<Floats>(cast<float>(start));
    const Vec3<Floats> way = in_all_lanes<Floats>(cast<float>(unit));
    const Floats growth = kFloatSlack + static_cast<float>(slack);
    Floats before = 2;
    Floats after = 2;
    for (const HullPlanes::Block& block : hull.blocks) {
      const Vec3<Floats> normal = normals_of(block);
      const Floats speed = dot(normal, way);
      const Floats room = Floats::load(block.offset) + growth - dot(normal, point);
      const Floats length = room / (abs(speed) + kLeastPadding);
      before = min(before, select(speed < Floats(0), length, Floats(2)));
      after = min(after, select(speed < Floats(0), Floats(2), length));
    }
    return {-least(before)[0], least(after)[0]};
  }

  /// Where it enters, which is not before `from`. None if it may only graze the hull.
  ABUT_INLINE std::optional<Entry> entry(double from) const {
    constexpr int kMostRounds = 4;
    for (int round = 0; round < kMostRounds; ++round) {
      const Vec3<double> at = start + unit * from;
      const Vec3<Floats> point = in_all_lanes<Floats>(cast<float>(at));
      Entry last = {-kInfinity<double>, 0, nullptr};
      double first_exit = kInfinity<double>;
      // One mask holds the planes of eight blocks, which saves branches that cannot be predicted.
      for (std::size_t first = 0; first < hull.blocks.size(); first += kWidth) {
        std::uint64_t near = 0;
        for (std::size_t k = min(first + kWidth, hull.blocks.size()); k-- > first;) {
          const HullPlanes::Block& block = hull.blocks[k];
          const Floats room = Floats::load(block.offset) - dot(normals_of(block), point);
          near = near << kWidth | bits(room < Floats(kNearHullPlane));
        }
        for (; near != 0; near &= near - 1) {
          const auto& [normal, offset] = hull.planes[first * kWidth + std::countr_zero(near)];
          const double speed = dot(normal, unit);
          const double height = dot(normal, at) - offset;
          if (speed > -kLeastRayCosine) {
            first_exit = min(first_exit, -(height + slack) / max(speed, kLeastRayCosine));
          } else if (const double pace = -1 / speed; height * pace > last.length) {
            last = {height * pace, slack * pace, &normal};
          }
        }
      }
      if (last.normal == nullptr || first_exit <= last.length) return {};
      from += last.length;
      // No plane that was left out can be reached in so short a step.
      if (abs(last.length) <= kNearHullPlane / 2) return Entry{from, last.doubt, last.normal};
    }
    return {};
  }
};

ABUT_INLINE RayVerdict clear_verdict(const HullProxy<double>& proxy, const Ray<double>& ray,
                                     double max_t) {
  const auto& hull = static_cast<const HullData&>(*proxy.hull);
  const Mat3<double>& rotation = proxy.pose.rotation;
  const Vec3<double> origin = along(rotation, ray.origin - proxy.pose.position) - hull.center;
  const Vec3<double> direction = along(rotation, ray.direction);
  const double radius = bounding_radius(proxy);
  if (hull.planes == nullptr || !is_ordinary(radius, sum_norm(direction)))
    return {RayVerdict::kUnclear};

  // Lengths along the line, in bounding radii.
  const double scale = 1 / radius;
  const double speed = norm(direction);
  const Vec3<double> unit = direction * (1 / speed);
  const double at_origin = dot(origin, unit) * scale;
  const double t_per_length = radius * (1 / speed);
  const HullLine line = {*hull.planes, origin * scale - unit * at_origin, unit,
                         kClearPassage * (1 + (sum_norm(origin) + sum_norm(hull.center)) * scale)};
  if (line.slack > kFloatSlack) return {RayVerdict::kUnclear};
  if (squared_norm(line.start) > square(hull.radius * scale + kSkewSlack))
    return {RayVerdict::kMiss};
  const auto [enter, exit] = line.rough_passage();
  if (max(enter, at_origin) > exit || (enter - at_origin) * t_per_length > max_t)
    return {RayVerdict::kMiss};

  const auto hit_at = [&](double length, const Vec3<double>& normal) ABUT_LAMBDA {
    const double t = (length - at_origin) * t_per_length;
    return RayVerdict{t <= max_t ? RayVerdict::kHit : RayVerdict::kMiss, t, rotation * normal};
  };
  const std::optional<HullLine::Entry> front = line.entry(enter);
  if (!front) return {RayVerdict::kUnclear};
  if (at_origin < front->length - front->doubt) return hit_at(front->length, *front->normal);
  const std::optional<HullLine::Entry> back = line.reversed().entry(-exit);
  if (back && at_origin > front->length + front->doubt && at_origin < -back->length - back->doubt)
    return hit_at(-back->length, -*back->normal);
  return {RayVerdict::kUnclear};
}

}  // namespace abut::detail
