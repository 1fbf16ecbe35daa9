#include <abut/query/composite/lane_search.hpp>
#include <abut/query/contacts/ball_contacts.hpp>
#include <abut/query/contacts/reduce.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// A centre that is nearer to the surface than this share of the radius gives no reliable normal.
constexpr double kLeastCenterGap = 1e-3;

class BallContacts {
 public:
  Manifolds manifolds;

  BallContacts(const ShapeRef& shape, const ConvexSearch& search, double radius, double margin)
      : surface_(shape.surface()),
        pose_(shape.pose),
        center_(search.center()),
        radius_(radius),
        margin_(margin),
        rounding_(kDoubleSlack * (sum_norm(center_) + sum_norm(pose_.position) + radius)) {}

  /// False if the triangle needs the general search.
  bool add(std::int32_t index) {
    const Triangle<double> seen = shifted(surface_.triangle(index), -center_);
    const V nearest = nearest_to_origin(seen);
    const V step = pose_.rotation * nearest;
    const double distance = norm(step);
    const double gap = distance - radius_;
    if (gap > margin_ + rounding_) return true;
    if (distance <= kLeastCenterGap * radius_ + kClearOfRounding * rounding_) return false;

    const V normal = nearest * (-1 / distance);
    const double error = kPieceNormalError + rounding_ / distance;
    const V face = area_normal(seen);
    if (dot(face, normal) <= 0) return true;
    if (squared_norm(cross(face, normal)) > square(error) * squared_norm(face)) {
      const double near = rounding_ + kDoubleSlack * sum_norm(seen.a);
      const std::optional<EdgeRise> rise = rise_past_edges(
          *surface_.neighbors(), index, seen, {-center_}, nearest, normal, square(8 * near));
      if (!rise) return false;
      if (rise->sine > error) return true;
    }

    Manifold<double>& manifold = manifolds.emplace_back();
    manifold.normal = V{} - step * (1 / distance);
    manifold.contacts[manifold.count++] = {pose_ * center_ - manifold.normal * radius_,
                                           min(snapped(gap, rounding_), margin_), 0};
    surface_.name_piece(index, manifold.child_a, manifold.triangle_a);
    return true;
  }

 private:
  const Surface& surface_;
  const Pose<double>& pose_;
  /// In the surface's frame.
  V center_;
  double radius_;
  double margin_;
  double rounding_;
};

}  // namespace

std::optional<Manifolds> ball_contacts(const ShapeRef& surface, const ShapeRef& convex,
                                       const ContactsRequest& request) {
  const LeafSource* const source = surface.surface().leaf_source();
  if (source == nullptr || !convex.proxy().holds<Sphere<double>>()) return {};
  const auto& ball = convex.proxy().get<Sphere<double>>();
  const std::optional<BoxedCore> core = boxed_core(ball);
  if (!core) return {};
  const ConvexSearch search(*source, surface.pose, *core, convex.pose);
  if (surface.surface().inside()->encloses(search.center())) return {};

  BallContacts found(surface, search, ball.radius, request.margin);
  bool is_plain = true;
  const bool is_whole = search.gather(request.margin, [&](const TriangleLanes& near) {
    for (const int lane : LanesOf(near.lanes)) is_plain = is_plain && found.add(near.indices[lane]);
    return is_plain;
  });
  if (!is_plain || !is_whole) return {};
  if (request.reduce)
    merge_ball_contacts(found.manifolds, request.most, request.margin + ball.radius);
  return std::move(found.manifolds);
}

}  // namespace abut::detail
