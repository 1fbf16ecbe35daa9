#include <abut/query/dispatch/convex_table.hpp>
#include <abut/runtime/error.hpp>

namespace abut::detail {
namespace {

[[noreturn]] void refuse_manifold() { throw Error(kNoManifold); }

/// One cell of the table. Each is compiled once, and serves both orders of its pair.
template <class A, class B>
struct Cell {
  static ABUT_OUTLINE bool intersects(const PosedProxies<A, B>& proxies, double margin,
                                      Cache* cache) {
    if constexpr (kRank<A> > kRank<B>) {
      return Cell<B, A>::intersects(reversed(proxies), margin, cache);
    } else if constexpr (Unbounded<A>) {
      return distance(proxies, margin, cache).distance < kInfinity<double>;
    } else {
      return convex_intersects(proxies, margin, cache);
    }
  }

  static ABUT_OUTLINE Distance<double> distance(const PosedProxies<A, B>& proxies,
                                                double max_distance, Cache* cache,
                                                bool depth = true) {
    if constexpr (kRank<A> > kRank<B>) {
      return mirrored(Cell<B, A>::distance(reversed(proxies), max_distance, cache, depth));
    } else {
      return convex_distance(proxies, max_distance, cache, depth);
    }
  }

  static ABUT_OUTLINE void contact(const PosedProxies<A, B>& proxies,
                                   const ContactRequest<double>& request, Manifold<double>& out) {
    if constexpr (!kHasManifold<A, B>) {
      refuse_manifold();
    } else if constexpr (kRank<A> > kRank<B>) {
      Cell<B, A>::contact(reversed(proxies), request, out);
      mirror(out);
    } else {
      convex_contact(proxies, request, out);
    }
  }
};

template <class Use>
auto with_cell(const ShapeRef& a, const ShapeRef& b, const Use& use) {
  return visit_proxy(a, [&]<class A>(const A& first) {
    return visit_proxy(b, [&]<class B>(const B& second) {
      return use(Cell<A, B>{}, PosedProxies<A, B>{first, a.pose, second, b.pose});
    });
  });
}

}  // namespace

void require_manifolds(const ShapeRef& shape) {
  shape.visit(
      []<HeldConvex Held>(const Held& /*convex*/) {
        if constexpr (Linear<Held>) refuse_manifold();
      },
      [](const Composite& /*composite*/) {});
}

bool table_intersects(const ShapeRef& a, const ShapeRef& b, double margin, Cache* cache) {
  return with_cell(a, b, [&](auto cell, const auto& proxies) {
    return cell.intersects(proxies, margin, cache);
  });
}

Distance<double> table_distance(const ShapeRef& a, const ShapeRef& b, double max_distance,
                                Cache* cache, bool depth) {
  return with_cell(a, b, [&](auto cell, const auto& proxies) {
    return cell.distance(proxies, max_distance, cache, depth);
  });
}

void table_contact(const ShapeRef& a, const ShapeRef& b, const ContactRequest<double>& request,
                   Manifold<double>& out) {
  with_cell(a, b, [&](auto cell, const auto& proxies) { cell.contact(proxies, request, out); });
}

TriangleTests::TriangleTests(const Pose<double>& pose, const ShapeRef& convex)
    : pose_(pose), proxy_pose_(convex.pose) {
  visit_proxy(convex, [&]<class Proxy>(const Proxy& proxy) {
    using Pair = Cell<Triangle<double>, Proxy>;
    static constexpr Kernels kCell = {
        [](const TriangleTests& tests, const Triangle<double>& triangle, double margin) {
          return Pair::intersects(tests.pair_with<Proxy>(triangle), margin, nullptr);
        },
        [](const TriangleTests& tests, const Triangle<double>& triangle, double max_distance) {
          return Pair::distance(tests.pair_with<Proxy>(triangle), max_distance, nullptr);
        }};
    proxy_ = &proxy;
    cell_ = &kCell;
  });
}

}  // namespace abut::detail
