#include <abut/bvh/volumes/box_tests.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

/// Up to this many vertices, one pass over a hull is quicker than six support queries.
constexpr int kMostScanned = 256;

Aabb<double> scanned_bounds(const HullProxy<double>& proxy) {
  const auto in_lanes = [](const Vec3<double>& v) { return Doubles::of(v.x, v.y, v.z, 0); };
  const Mat3<double>& rotation = proxy.pose.rotation;
  const Vec3<Doubles> axes = {in_lanes(rotation.x), in_lanes(rotation.y), in_lanes(rotation.z)};
  Doubles low = kInfinity<double>;
  Doubles high = -kInfinity<double>;
  for (const Vec3<double>& vertex : std::span(proxy.hull->vertices, proxy.hull->vertex_count)) {
    const Doubles turned = dot(axes, in_all_lanes<Doubles>(vertex));
    low = min(low, turned);
    high = max(high, turned);
  }
  const auto placed = [&](Doubles v) {
    return proxy.pose.position + Vec3<double>{v[0], v[1], v[2]};
  };
  return {placed(low), placed(high)};
}

template <class Proxy>
Aabb<double> proxy_bounds(const Proxy& proxy) {
  if constexpr (OneOf<Proxy, HullProxy>) {
    if (proxy.hull->vertex_count <= kMostScanned) return scanned_bounds(proxy);
  }
  if constexpr (OneOf<Proxy, Box>) {
    const Vec3<double> extent = abs(proxy.axes) * proxy.half_extents;
    return {proxy.center - extent, proxy.center + extent};
  } else if constexpr (OneOf<Proxy, HullProxy, CustomProxy>) {
    Aabb<double> box;
    for (int k = 0; k < 3; ++k) {
      box.min[k] = extreme_point(proxy, -Mat3<double>{}[k])[k];
      box.max[k] = extreme_point(proxy, Mat3<double>{}[k])[k];
    }
    return box;
  } else {
    return bounds(proxy);
  }
}

Aabb<double> convex_bounds(const ShapeRef& convex) {
  return visit_proxy(
      convex, [&](const auto& proxy) { return proxy_bounds(transformed(proxy, convex.pose)); });
}

/// A box around the proxy without its convex radius. `center` and `radius` are as for `box_around`.
template <class Proxy>
Box<double> core_box(const Proxy& proxy, const Vec3<double>& center, double radius) {
  if constexpr (Linear<Proxy>) {
    return core_box(part_beside(proxy, center, radius), center, radius);
  } else if constexpr (Flat<Proxy>) {
    const double height = dot(center - proxy.point, proxy.normal);
    const double depth = OneOf<Proxy, Plane> ? 0 : max(radius - height, 0) / 2;
    return {center - proxy.normal * (height + depth),
            {radius, radius, depth},
            Mat3<double>::from_z(proxy.normal)};
  } else if constexpr (OneOf<Proxy, Sphere>) {
    return {proxy.center};
  } else if constexpr (OneOf<Proxy, Capsule>) {
    return {centroid(proxy),
            {0, 0, norm(proxy.end - proxy.start) / 2},
            Mat3<double>::from_z(proxy.end - proxy.start)};
  } else if constexpr (OneOf<Proxy, Box>) {
    return proxy;
  } else if constexpr (OneOf<Proxy, Cylinder, Cone>) {
    return {proxy.center, {proxy.radius, proxy.radius, proxy.half_height}, proxy.axes};
  } else if constexpr (OneOf<Proxy, Ellipsoid>) {
    return {proxy.center, proxy.radii, proxy.axes};
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    return {anchor(proxy), proxy.hull->reach, proxy.pose.rotation};
  } else if constexpr (OneOf<Proxy, CustomProxy>) {
    return {anchor(proxy), half_extents(proxy.box), proxy.pose.rotation};
  } else {
    return {centroid(bounds(proxy)), half_extents(bounds(proxy))};
  }
}

template <class Proxy>
Vec3<double> proxy_middle(const Proxy& proxy) {
  if constexpr (OneOf<Proxy, CustomProxy>) {  // the centre of its box may be outside it
    Vec3<double> sum;
    for (int k = 0; k < 3; ++k)
      sum += extreme_point(proxy, Mat3<double>{}[k]) + extreme_point(proxy, -Mat3<double>{}[k]);
    return sum / 6.0;
  } else {
    return anchor(proxy);
  }
}

}  // namespace

Aabb<double> any_bounds(const ShapeRef& shape) {
  return shape.visit([&](const HeldConvex auto& /*convex*/) { return convex_bounds(shape); },
                     [&](const Composite& composite) { return composite.bounds(shape.pose); });
}

Aabb<double> loose_bounds(const ShapeRef& shape) {
  return shape.visit([&](const HeldConvex auto& /*convex*/) { return convex_bounds(shape); },
                     [&](const Composite& composite) {
                       return placed_bounds(composite.local_bounds(), shape.pose);
                     });
}

Aabb<double> placed_bounds(const Aabb<double>& box, const Pose<double>& pose) {
  if (is_empty(box)) return box;
  if (is_bounded(box)) return bounds(transformed(as_box(box), pose));
  // Nothing else lies beyond the limit, so a turn by mere rounding leaves a finite side finite.
  const Vec3<double> far = uniform(kFarthest);
  const Aabb<double> cut = intersection(box, {-far, far});
  Aabb<double> placed = {pose.position, pose.position};
  for (int k = 0; k < 3; ++k) {
    const Vec3<double> low = pose.rotation[k] * cut.min[k];
    const Vec3<double> high = pose.rotation[k] * cut.max[k];
    placed = {placed.min + min(low, high), placed.max + max(low, high)};
  }
  for (int k = 0; k < 3; ++k) {
    if (placed.min[k] < -limits::kCoordinate) placed.min[k] = -kInfinity<double>;
    if (placed.max[k] > limits::kCoordinate) placed.max[k] = kInfinity<double>;
  }
  return placed;
}

Aabb<double> finite_bounds(const ShapeRef& shape) {
  if (const Aabb<double> box = loose_bounds(shape); is_bounded(box) || is_empty(box)) return box;
  auto box = Aabb<double>::empty();
  const auto add_convex = [&](const ShapeRef& convex) {
    if (!is_unbounded(convex)) box = merge(box, loose_bounds(convex));
  };
  for_each_member(shape, Collector(), add_convex, [&](const ShapeRef& surface) {
    box = merge(box, placed_bounds(surface.surface().finite_bounds(), surface.pose));
  });
  return box;
}

Vec3<double> ground_up(const ShapeRef& shape, const ShapeRef& other) {
  if (!is_unbounded(shape)) return {};
  AnyCollector<Vec3<double>> up(0);
  const auto test = [&](const ShapeRef& member) {
    if (member.surface().ground() != nullptr) up.add(normalized(member.pose.rotation.z));
  };
  for_each_member(shape, up, [](const ShapeRef& /*convex*/) {}, test, &other);
  return up.hit.value_or(Vec3<double>{});
}

RoundedBox box_around(const ShapeRef& shape, const Vec3<double>& center, double radius) {
  const RoundedBox everywhere = {{}, kInfinity<double>};
  const auto box_of = [&](const auto& proxy) {
    return core_box(transformed(proxy, shape.pose), center, radius * kProxyBoxGrowth);
  };
  return shape.visit(
      [&](const AnyProxy<double>& proxy) {
        return RoundedBox{proxy.visit(box_of), convex_radius(proxy)};
      },
      [&](const Unbounded auto& proxy) {
        return is_finite(radius) ? RoundedBox{box_of(proxy)} : everywhere;
      },
      [&](const Composite& composite) {
        const Aabb<double> own = composite.local_bounds();
        if (is_bounded(own))
          return RoundedBox{box_of(Box<double>{centroid(own), half_extents(own)})};
        if (!is_finite(radius)) return everywhere;
        if (is_empty(own)) return RoundedBox{{center, uniform(radius)}};
        const Vec3<double> middle = inverse(shape.pose) * center;
        const auto nearest = [&](double side) {
          return min(max(middle + uniform(side * radius * kProxyBoxGrowth), own.min), own.max);
        };
        return RoundedBox{box_of(as_box(Aabb<double>{nearest(-1), nearest(1)}))};
      });
}

AnyProxy<double> bounded_proxy_near(const ShapeRef& shape, const Vec3<double>& center,
                                    double radius) {
  const auto proxy_box = [&] { return AnyProxy<double>(box_around(shape, center, radius).box); };
  return shape.visit([&](const AnyProxy<double>& proxy) { return transformed(proxy, shape.pose); },
                     [&](const Unbounded auto& /*convex*/) { return proxy_box(); },
                     [&](const Composite& /*composite*/) { return proxy_box(); });
}

Vec3<double> middle_of(const ShapeRef& shape) {
  return shape.pose *
         shape.visit(
             [](const HeldConvex auto& held) {
               return visit_proxy(held, [](const auto& proxy) { return proxy_middle(proxy); });
             },
             [](const Composite& composite) {
               const Aabb<double> own = composite.finite_bounds();
               return is_bounded(own) ? centroid(own) : Vec3<double>{};
             });
}

std::optional<Vec3<double>> find_seed(const ShapeRef& shape, PointTest test,
                                      const ShapeRef* outer) {
  return shape.visit(
      [&](const HeldConvex auto& /*convex*/) {
        const Vec3<double> middle = middle_of(shape);
        return test(middle) ? std::optional(middle) : std::nullopt;
      },
      [&](const Composite& composite) { return composite.find_seed(shape.pose, test, outer); });
}

bool is_unbounded(const ShapeRef& shape) {
  return shape.visit([]<HeldConvex Held>(const Held& /*convex*/) { return Unbounded<Held>; },
                     [](const Composite& composite) {
                       const Aabb<double> own = composite.local_bounds();
                       return !is_empty(own) && !is_bounded(own);
                     });
}

bool has_no_points(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return false; },
                     [](const Composite& composite) { return is_empty(composite.local_bounds()); });
}

bool may_enclose(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return false; },
                     [](const Composite& composite) { return composite.may_enclose(); });
}

bool has_holes(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return false; },
                     [](const Composite& composite) { return composite.has_holes(); });
}

bool holds_line(const ShapeRef& shape) {
  return shape.visit([]<HeldConvex Held>(const Held& /*convex*/) { return Linear<Held>; },
                     [](const Composite& composite) { return composite.holds_line(); });
}

bool is_iterative(const ShapeRef& shape) {
  return shape.visit(
      [](const AnyProxy<double>& proxy) {
        return is_curved(proxy) || proxy.holds<HullProxy<double>>();
      },
      [](const Unbounded auto& /*convex*/) { return false; },
      [](const Composite& /*composite*/) { return false; });
}

const void* identity_of(const ShapeRef& shape) {
  return shape.visit([&](const HeldConvex auto& /*convex*/) -> const void* { return &shape.shape; },
                     [](const Composite& composite) { return composite.identity(); });
}

const Mesh* mesh_of(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) -> const Mesh* { return nullptr; },
                     [](const Composite& composite) { return composite.mesh(); });
}

const DeformableData* deformable_of(const ShapeRef& shape) {
  return shape.visit(
      [](const HeldConvex auto& /*convex*/) -> const DeformableData* { return nullptr; },
      [](const Composite& composite) { return composite.deformable(); });
}

bool accepts_pose(const ShapeRef& shape) {
  return deformable_of(shape) == nullptr || shape.pose == Pose<double>{};
}

void for_each_member(const ShapeRef& shape, const Collector& collector, PieceUse on_convex,
                     PieceUse on_surface, const ShapeRef* near) {
  const auto open = [&](std::int32_t /*index*/, const ShapeRef& piece) {
    for_each_member(piece, collector, on_convex, on_surface, near);
  };
  shape.visit([&](const HeldConvex auto& /*convex*/) { on_convex(shape); },
              [&](const Surface& /*surface*/) { on_surface(shape); },
              [&](const Composite& composite) {
                near != nullptr ? for_pieces_near(shape, *near, collector, open)
                                : for_each_piece(composite, shape.pose, collector, open);
              });
}

}  // namespace abut::detail
