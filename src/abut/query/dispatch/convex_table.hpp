// The typed verbs on convex shapes, chosen at run time. Nothing here checks its arguments.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// Calls `visit` with the proxy that `held` is or holds.
template <HeldConvex Held, class Visit>
auto visit_proxy(const Held& held, const Visit& visit) {
  if constexpr (Unbounded<Held>) {
    return visit(held);
  } else {
    return held.visit(visit);
  }
}

/// Calls `visit` with the proxy of a shape that is known to be convex.
template <class Visit>
auto visit_proxy(const ShapeRef& convex, const Visit& visit) {
  using Result = decltype(convex.proxy().visit(visit));
  return convex.visit(
      [&](const HeldConvex auto& held) -> Result { return visit_proxy(held, visit); },
      [](const Composite& /*composite*/) -> Result { throw std::bad_variant_access(); });
}

bool table_intersects(const ShapeRef& a, const ShapeRef& b, double margin, Cache* cache);
Distance<double> table_distance(const ShapeRef& a, const ShapeRef& b, double max_distance,
                                Cache* cache, bool depth = true);
/// `out` must be empty. Throws `Error` for a pair that has no manifold.
void table_contact(const ShapeRef& a, const ShapeRef& b, const ContactRequest<double>& request,
                   Manifold<double>& out);

inline Manifold<double> table_contact(const ShapeRef& a, const ShapeRef& b,
                                      const ContactRequest<double>& request) {
  Manifold<double> manifold;
  table_contact(a, b, request, manifold);
  return manifold;
}

/// Throws the `Error` with which `contact` refuses a composite.
void require_convex_pair(const ShapeRef& a, const ShapeRef& b);
/// Throws `Error` for a line or a ray, even if no piece of the other shape is near it.
void require_manifolds(const ShapeRef& shape);

/// Tests many triangles at one pose against one convex shape, whose cell of the table is looked up
/// only once. It borrows its arguments.
class TriangleTests {
 public:
  TriangleTests(const Pose<double>& pose, const ShapeRef& convex);

  bool intersects(const Triangle<double>& triangle, double margin) const {
    return cell_->intersects(*this, triangle, margin);
  }
  Distance<double> distance(const Triangle<double>& triangle, double max_distance) const {
    return cell_->distance(*this, triangle, max_distance);
  }

 private:
  struct Kernels {
    bool (*intersects)(const TriangleTests&, const Triangle<double>&, double);
    Distance<double> (*distance)(const TriangleTests&, const Triangle<double>&, double);
  };

  template <class Proxy>
  PosedProxies<Triangle<double>, Proxy> pair_with(const Triangle<double>& triangle) const {
    return {triangle, pose_, *static_cast<const Proxy*>(proxy_), proxy_pose_};
  }

  const Pose<double>& pose_;
  const Pose<double>& proxy_pose_;
  const void* proxy_ = nullptr;
  const Kernels* cell_ = nullptr;
};

}  // namespace abut::detail
