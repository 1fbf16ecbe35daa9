#include <abut/world/contact_anchors.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

bool first_is_larger(const BodyStore& store, IndexPair pair) {
  return squared_norm(store.own_box(pair.a).half_extents) >=
         squared_norm(store.own_box(pair.b).half_extents);
}

/// Subtracting first keeps the precision of a body that is far from the origin.
struct OwnFrame {
  V origin;
  Mat3<double> back;

  explicit OwnFrame(const Pose<double>& pose)
      : origin(pose.position), back(inverse(pose.rotation)) {}
  V operator()(const V& point) const { return back * (point - origin); }
};

/// No point of a box moves farther between two poses than `shift + turn`.
struct Travel {
  double shift;
  double turn;

  Travel(const OwnBox& box, const Pose<double>& from, const Pose<double>& to) {
    const Mat3<double> change = {to.rotation.x - from.rotation.x, to.rotation.y - from.rotation.y,
                                 to.rotation.z - from.rotation.z};
    shift = norm(to.position - from.position + change * box.center);
    turn = norm(abs(change) * box.half_extents);
  }
};

}  // namespace

void ContactAnchors::fix(const BodyStore& store, IndexPair pair,
                         std::span<const Manifold<double>> manifolds) {
  const bool a_is_larger = first_is_larger(store, pair);
  const OwnFrame in_a(store.placed(pair.a).pose);
  const OwnFrame in_b(store.placed(pair.b).pose);
  const OwnFrame& in_larger = a_is_larger ? in_a : in_b;
  const Pose<double>& smaller = store.placed(a_is_larger ? pair.b : pair.a).pose;
  relative = {in_larger(smaller.position), in_larger.back * smaller.rotation};
  is_carried = false;

  std::size_t count = 0;
  for (const Manifold<double>& manifold : manifolds) count += 1 + 2 * manifold.count;
  points.resize(count);
  auto point = points.begin();
  for (const Manifold<double>& manifold : manifolds) {
    *point++ = in_larger.back * manifold.normal;
    for (const Contact<double>& contact : manifold) {
      *point++ = in_a(contact.position - manifold.normal * contact.penetration);
      *point++ = in_b(contact.position);
    }
  }
}

bool ContactAnchors::try_carry(const BodyStore& store, IndexPair pair, double reuse_distance,
                               std::span<Manifold<double>> manifolds) {
  const bool a_is_larger = first_is_larger(store, pair);
  const Pose<double> a = store.placed(pair.a).pose;
  const Pose<double> b = store.placed(pair.b).pose;
  const Pose<double>& larger = a_is_larger ? a : b;
  const Travel travel(store.own_box(a_is_larger ? pair.b : pair.a), larger * relative,
                      a_is_larger ? b : a);
  // A turn counts twice: it may lift the contacts that a manifold kept, and sink one that it left
  // out. Between two unbounded bodies it is infinite or NaN.
  const double hidden = travel.shift + travel.turn * (manifolds.empty() ? 1 : 2);
  if (!(hidden * (1 + kSkewSlack) <= reuse_distance)) return false;

  is_carried = is_carried || either_has_moved(store, pair);
  auto point = points.begin();
  for (Manifold<double>& manifold : manifolds) {
    const V turned = larger.rotation * *point++;
    const V normal = turned * (1 / norm(turned));
    manifold.normal = normal;
    for (Contact<double>& contact : std::span(manifold.contacts, manifold.count)) {
      const V on_a = a * *point++;
      const V on_b = b * *point++;
      contact.position = on_b;
      contact.penetration = dot(on_b - on_a, normal);
    }
  }
  return true;
}

}  // namespace abut::detail
