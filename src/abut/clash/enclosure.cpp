#include <abut/clash/enclosure.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/interrupt.hpp>

#include <algorithm>
#include <numbers>

namespace abut::detail {
namespace {

/// Points whose hull is the core of `proxy`. A curved core is sampled, to about 1% of its size.
template <class Proxy>
std::vector<Vec3<double>> core_points(const Proxy& proxy) {
  std::vector<Vec3<double>> points;
  if constexpr (OneOf<Proxy, Sphere>) {
    points = {proxy.center};
  } else if constexpr (OneOf<Proxy, Capsule>) {
    points = {proxy.start, proxy.end};
  } else if constexpr (Simplicial<Proxy>) {
    points = {proxy[0], proxy[1], proxy[2], proxy[3]};
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    points.assign(proxy.hull->vertices, proxy.hull->vertices + proxy.hull->vertex_count);
  } else {
    constexpr int kSamples = 400;
    for (int k = 0; k < kSamples; ++k) {
      const double z = 1 - (2.0 * k + 1) / kSamples;
      const double angle = 2 * std::numbers::pi * std::numbers::phi * k;
      const double ring = sqrt(1 - z * z);
      points.push_back(compiled_farthest(AnyProxy<double>(proxy),
                                         {ring * std::cos(angle), ring * std::sin(angle), z}));
    }
  }
  return points;
}

/// A shape lies within a convex one if its corners do.
std::optional<Vec3<double>> within_convex(const ShapeRef& inner, const ShapeRef& outer,
                                          double gap) {
  const auto is_within = [&](const Vec3<double>& local, double radius) {
    const Vec3<double> point = inner.pose * local;
    return shape_signed_distance(outer, point) + radius + gap <
           -64 * kDoubleSlack * sum_norm(point);
  };
  const bool is_enclosed = inner.visit(
      [&](const AnyProxy<double>& proxy) {
        return std::ranges::all_of(
            proxy.visit([](const auto& own) { return core_points(own); }),
            [&](const Vec3<double>& point) { return is_within(point, convex_radius(proxy)); });
      },
      [&](const Surface& surface) {
        if (is_unbounded(inner)) return false;
        for (std::int32_t index = 0; index < surface.piece_count(); ++index) {
          poll_interrupt_at(index);
          if (!surface.has_piece(index)) continue;
          const auto [a, b, c] = surface.triangle(index);
          if (!is_within(a, 0) || !is_within(b, 0) || !is_within(c, 0)) return false;
        }
        return true;
      },
      [](const Unbounded auto& /*convex*/) { return false; },
      [](const Composite& /*never a member*/) { return false; });
  return is_enclosed ? find_seed(inner, [](const Vec3<double>& /*point*/) { return true; })
                     : std::nullopt;
}

/// For an `inner` that is convex or a surface.
std::optional<Vec3<double>> enclosed_member(const ShapeRef& inner, const ShapeRef& outer,
                                            double gap) {
  using Point = std::optional<Vec3<double>>;
  const auto in_inside = [&] {
    const bool is_clear = outer.composite().inside() != nullptr &&
                          !pair_intersects(inner, outer, {.margin = gap, .hollow = true});
    return is_clear ? enclosed_seed(inner, outer) : Point();
  };
  return outer.visit(
      [](const Plane<double>& /*plane*/) { return Point(); },
      [&](const HeldConvex auto& /*convex*/) { return within_convex(inner, outer, gap); },
      [&](const Surface& /*surface*/) { return in_inside(); },
      [&](const Composite& /*composite*/) {
        AnyCollector<Vec3<double>> point(0);
        for_pieces_near(outer, inner, point, [&](std::int32_t /*index*/, const ShapeRef& piece) {
          if (const Point found = enclosed_member(inner, piece, gap)) point.add(*found);
        });
        return point.hit ? point.hit : in_inside();
      });
}

}  // namespace

std::optional<Vec3<double>> enclosed_point(const ShapeRef& inner, const ShapeRef& outer,
                                           double gap) {
  std::optional<Vec3<double>> point;
  Collector members;
  const auto test = [&](const ShapeRef& member) {
    point = enclosed_member(member, outer, gap);
    if (!point) members.stop();
  };
  for_each_member(inner, members, test, test);
  return point;
}

}  // namespace abut::detail
