// A shape of any type as the run-time verbs see it, and those verbs.
#pragma once

#include <abut/query/composite/composite.hpp>
#include <abut/query/typed.hpp>

#include <variant>

namespace abut::detail {

/// A shape is convex and bounded, unbounded, or composite. This borrows hulls, custom shapes and
/// composites.
using AnyShape = std::variant<AnyProxy<double>, HalfSpace<double>, Plane<double>, Line<double>,
                              Ray<double>, const Surface*, const Composite*>;

/// What an `AnyShape` holds of a convex shape, bounded or not.
template <class Held>
concept HeldConvex = std::is_same_v<Held, AnyProxy<double>> || Unbounded<Held>;

template <class... Cases>
struct Overloads : Cases... {
  using Cases::operator()...;
};

struct ShapeRef {
  const AnyShape& shape;
  Pose<double> pose;

  /// Calls the case that takes what it holds. A case for `Composite` also takes a `Surface`, unless
  /// there is one for that. It fails to compile if a kind of shape has no case.
  template <class... Cases>
  auto visit(const Cases&... cases) const {
    const Overloads<Cases...> all = {cases...};
    const auto call = [&]<class Held>(const Held& held) {
      if constexpr (std::is_pointer_v<Held>) {
        return all(*held);
      } else {
        return all(held);
      }
    };
    return std::visit(call, shape);
  }

  ShapeKind kind() const {
    return visit([](const AnyProxy<double>& /*convex*/) { return ShapeKind::kConvex; },
                 [](const Unbounded auto& /*convex*/) { return ShapeKind::kUnbounded; },
                 [](const Composite& composite) { return composite.kind(); });
  }
  bool is_convex() const { return kind() >= ShapeKind::kConvex; }

  /// The kernels in the table of pairs use these, as they know what they are given.
  const AnyProxy<double>& proxy() const { return std::get<AnyProxy<double>>(shape); }
  const Surface& surface() const { return *std::get<const Surface*>(shape); }
  const Composite& composite() const {
    return *visit(
        [](const HeldConvex auto& /*convex*/) -> const Composite* {
          throw std::bad_variant_access();
        },
        [](const Composite& own) { return &own; });
  }
};

// Two shapes. The `any_` verbs check their poses and options, and the others check nothing.

struct IntersectRequest {
  double margin = 0;
  Cache* cache = nullptr;
  Front* front = nullptr;
  /// Leaves out the `Inside` of each composite, so that only their pieces count.
  bool hollow = false;
};

/// What a distance is in overlap.
enum class Depth : std::uint8_t {
  kNone,    ///< 0, with points and a normal that say nothing
  kPieces,  ///< at most 0, with the points and the normal of some two pieces that overlap
  kWhole,   ///< minus the move that parts the shapes
};

constexpr Depth depth_if(bool wanted) { return wanted ? Depth::kWhole : Depth::kNone; }

struct DistanceRequest {
  double max_distance = kInfinity<double>;
  Cache* cache = nullptr;
  Front* front = nullptr;
  Depth depth = Depth::kWhole;
};

struct ContactsRequest : ContactRequest<double> {
  bool reduce = false;
};

using Manifolds = std::vector<Manifold<double>>;

bool pair_intersects(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request = {});
Distance<double> pair_distance(const ShapeRef& a, const ShapeRef& b,
                               const DistanceRequest& request = {});
/// In order of the pieces that they name.
Manifolds sorted_contacts(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request);

/// Throws `Error` unless both poses are rigid.
void require_poses(const ShapeRef& a, const ShapeRef& b);

bool any_intersects(const ShapeRef& a, const ShapeRef& b, const IntersectOptions& options);
Distance<double> any_distance(const ShapeRef& a, const ShapeRef& b, const DistanceOptions& options);
Manifold<double> any_contact(const ShapeRef& a, const ShapeRef& b, const ContactOptions& options);
Manifolds any_contacts(const ShapeRef& a, const ShapeRef& b, const ContactOptions& options);
std::vector<IndexPair> any_intersecting_triangles(const ShapeRef& a, const ShapeRef& b,
                                                  const TrianglePairOptions& options);

// One shape and a ray or a point. Here too, only the `any_` verbs check their arguments.

RayHit<double> shape_raycast(const ShapeRef& shape, const Ray<double>& ray, double max_t);
/// Every crossing up to `max_t`, nearest first.
std::vector<RayHit<double>> shape_raycast_all(const ShapeRef& shape, const Ray<double>& ray,
                                              double max_t);
SurfacePoint<double> shape_closest_point(const ShapeRef& shape, const Vec3<double>& point);
double shape_signed_distance(const ShapeRef& shape, const Vec3<double>& point);
bool shape_contains(const ShapeRef& shape, const Vec3<double>& point);

RayHit<double> any_raycast(const ShapeRef& shape, const Ray<double>& ray, double max_t);
std::vector<RayHit<double>> any_raycast_all(const ShapeRef& shape, const Ray<double>& ray,
                                            double max_t);
SurfacePoint<double> any_closest_point(const ShapeRef& shape, const Vec3<double>& point);
double any_signed_distance(const ShapeRef& shape, const Vec3<double>& point);
bool any_contains(const ShapeRef& shape, const Vec3<double>& point);
/// Throws `Error` unless the shape is convex.
Span<double> any_span_inside(const Stretch<double>& stretch, const ShapeRef& shape);

Aabb<double> any_bounds(const ShapeRef& shape);
/// A box around `shape` that takes no time to find, even for a mesh.
Aabb<double> loose_bounds(const ShapeRef& shape);

}  // namespace abut::detail
