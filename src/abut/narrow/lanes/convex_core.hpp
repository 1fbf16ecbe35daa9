// The core of one convex shape in `float`, asked about eight directions or points at once.
#pragma once

#include <abut/narrow/proxy/any_proxy.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/shapes/hull/hull_data.hpp>

#include <optional>

namespace abut::detail {

/// `v` at unit length. A vector that is too short for `float` comes out shorter than that, so a
/// positive gap along it is never overstated.
ABUT_INLINE Vec3<Floats> unit_or_less(const Vec3<Floats>& v) {
  return v * (Floats(1) / sqrt(squared_norm(v) + kTiny<float>));
}

/// A proxy as a box that is tight around its core, and what kind of shape fills that box.
struct BoxedCore {
  enum class Kind : std::uint8_t { kPoint, kSegment, kBox, kCylinder, kCone, kEllipsoid, kHull };

  Kind kind;
  Box<double> box;
  double radius = 0;
  const HullView* hull = nullptr;

  /// No point of the proxy is farther from the centre of the box.
  double size() const { return sum_norm(box.half_extents) + radius; }

  /// Of a ball about that centre that the proxy holds.
  double inner_radius() const {
    if (kind == Kind::kHull) return static_cast<const HullData*>(hull)->inner_radius;
    const double least = min_component(box.half_extents);
    return kind == Kind::kCone ? least * kLeastConeBall : least + radius;
  }

 private:
  /// That of a cone of radius and half height 1, which is 1 / √5.
  static constexpr double kLeastConeBall = 0.447;
};

/// None for a triangle, a tetrahedron or a shape that is known only by its support function.
template <class Proxy>
ABUT_INLINE std::optional<BoxedCore> boxed_core(const Proxy& proxy) {
  using enum BoxedCore::Kind;
  if constexpr (OneOf<Proxy, Sphere>) {
    return BoxedCore{kPoint, {proxy.center}, proxy.radius};
  } else if constexpr (OneOf<Proxy, Capsule>) {
    const Vec3<double> axis = proxy.end - proxy.start;
    return BoxedCore{kSegment,
                     {centroid(proxy), {0, 0, norm(axis) / 2}, Mat3<double>::from_z(axis)},
                     proxy.radius};
  } else if constexpr (OneOf<Proxy, Box>) {
    return BoxedCore{kBox, proxy};
  } else if constexpr (OneOf<Proxy, Cylinder, Cone>) {
    return BoxedCore{OneOf<Proxy, Cone> ? kCone : kCylinder,
                     {proxy.center, {proxy.radius, proxy.radius, proxy.half_height}, proxy.axes}};
  } else if constexpr (OneOf<Proxy, Ellipsoid>) {
    return BoxedCore{kEllipsoid, {proxy.center, proxy.radii, proxy.axes}};
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    return BoxedCore{kHull, {anchor(proxy), proxy.hull->reach, proxy.pose.rotation}, 0, proxy.hull};
  } else {
    return {};
  }
}

/// All is in the frame of the core's box, with lengths multiplied by a scale. The branches on the
/// kind of shape go the same way throughout a query, and so cost next to nothing.
class ConvexCore {
 public:
  using Kind = BoxedCore::Kind;

  ABUT_INLINE ConvexCore(const BoxedCore& core, double scale)
      : kind_(core.kind),
        half_(cast<float>(core.box.half_extents * scale)),
        hull_(core.hull != nullptr ? &static_cast<const HullData*>(core.hull)->support_f32
                                   : nullptr) {}

  bool is_point() const { return kind_ == Kind::kPoint; }
  bool fills_box() const { return kind_ <= Kind::kBox; }
  ABUT_INLINE Vec3<Floats> half_extents() const { return in_all_lanes<Floats>(half_); }

  /// The farthest point along each unit direction. Only `lanes` need be right.
  ABUT_INLINE Vec3<Floats> support(const Vec3<Floats>& direction, unsigned lanes) const {
    const Vec3<Floats> half = half_extents();
    if (kind_ <= Kind::kBox) return copy_sign(half, direction);
    if (kind_ == Kind::kHull) return hull_support(direction, lanes);
    if (kind_ == Kind::kEllipsoid) return times(half, unit_or_less(times(half, direction)));
    const Floats across2 = square(direction.x) + square(direction.y);
    const Floats to_rim = half.x / sqrt(across2 + kTiny<float>);
    if (kind_ == Kind::kCylinder)
      return {direction.x * to_rim, direction.y * to_rim, copy_sign(half.z, direction.z)};
    const auto is_apex = direction.z * (half.z + half.z) > across2 * to_rim;
    const Floats outwards = select(is_apex, Floats(0), to_rim);
    return {direction.x * outwards, direction.y * outwards, select(is_apex, half.z, -half.z)};
  }

  /// The most that any point has along each unit direction.
  ABUT_INLINE Floats extent(const Vec3<Floats>& direction, unsigned lanes) const {
    return dot(support(direction, lanes), direction);
  }

  /// A unit direction that is likely to separate each point from the core.
  ABUT_INLINE Vec3<Floats> heading_to(const Vec3<Floats>& point) const {
    const Vec3<Floats> half = half_extents();
    if (kind_ <= Kind::kBox) return unit_or_less(point - min(max(point, -half), half));
    if (kind_ == Kind::kCylinder) {
      const Floats across = sqrt(square(point.x) + square(point.y) + kTiny<float>);
      const Floats outside = max(Floats(1) - half.x / across, Floats(0));
      return unit_or_less(
          {point.x * outside, point.y * outside, point.z - clamp(point.z, -half.z, half.z)});
    }
    // The normal of the ellipsoid in the box, which grows rounder the farther away the point is.
    const Vec3<Floats> half2 = times(half, half);
    const Floats blur = max(squared_norm(point) - max_component(half2), Floats(0)) * 0.5F;
    const Vec3<Floats> radii2 = half2 + uniform(blur + kLeastPadding);
    return unit_or_less({point.x / radii2.x, point.y / radii2.y, point.z / radii2.z});
  }

 private:
  /// Each lane looks up the cell of its direction, and compares the vertices there at once.
  ABUT_OUTLINE Vec3<Floats> hull_support(const Vec3<Floats>& directions, unsigned lanes) const {
    const SupportTable<HullBlockF32>& table = *hull_;
    alignas(Floats) float x[kWidth] = {};
    alignas(Floats) float y[kWidth] = {};
    alignas(Floats) float z[kWidth] = {};
    for (const int lane : LanesOf(lanes)) {
      const Vec3<float> direction = lane_of(directions, lane);
      const int cell = direction_cell(direction, table.resolution);
      const HullBlockF32* const blocks = &table.blocks[table.cell_starts[cell]];
      const int count = table.cell_starts[cell + 1] - table.cell_starts[cell];
      const auto top_of = [&](const HullBlockF32& block) ABUT_LAMBDA {
        const Vec3<Floats> vertices = {Floats::load(block.x), Floats::load(block.y),
                                       Floats::load(block.z)};
        return greatest(tagged(dot(vertices, in_all_lanes<Floats>(direction)), 0, kWidth))[0];
      };
      const HullBlockF32* best = blocks;
      float top = top_of(*best);
      for (int k = 1; k < count; ++k) {
        const float other = top_of(blocks[k]);
        best = other > top ? blocks + k : best;
        top = max(top, other);
      }
      const int place = tag_of(top, kWidth);
      x[lane] = best->x[place];
      y[lane] = best->y[place];
      z[lane] = best->z[place];
    }
    // The table's vertices are divided by the hull's bounding radius.
    return Vec3<Floats>{Floats::load(x), Floats::load(y), Floats::load(z)} * sum_norm(half_);
  }

  Kind kind_;
  Vec3<float> half_;
  const SupportTable<HullBlockF32>* hull_;
};

}  // namespace abut::detail
