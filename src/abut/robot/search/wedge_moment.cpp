#include <abut/query/dispatch/pair_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/robot/search/wedge_moment.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// The parted shapes are moved on by this share of the smaller one's size, and touch within a few
/// times that.
constexpr double kWedgeGap = 1e-6;
constexpr double kWedgeMargin = 4;

/// Normals that differ by less are one. Forces that sum to the normal within this are a solution.
constexpr double kWedgeSine = 1e-4;

constexpr std::size_t kMostWedgeContacts = 12;

struct ContactForce {
  double gap;
  Vec3<double> normal;
  Vec3<double> moment;
};

/// One for each normal, nearest first.
std::vector<ContactForce> forces_when_parted(const ColliderPair& pair,
                                             const Distance<double>& depth) {
  const double gap = kWedgeGap * min(pair.a.size, pair.b.size);
  ShapeRef parted = pair.shape_b();
  parted.pose.position += depth.normal * (gap - depth.distance);
  std::vector<ContactForce> all;
  for (const Manifold<double>& manifold :
       pair_contacts(pair.shape_a(), parted, {{kWedgeMargin * gap, 1}})) {
    for (const Contact<double>& contact : manifold)
      all.push_back(
          {contact.penetration, manifold.normal, cross(contact.position, manifold.normal)});
  }
  std::ranges::stable_sort(all, {}, &ContactForce::gap);
  std::vector<ContactForce> distinct;
  for (const ContactForce& force : all) {
    const auto is_same = [&](const ContactForce& kept) {
      return norm(kept.normal - force.normal) < kWedgeSine;
    };
    if (distinct.size() < kMostWedgeContacts && std::ranges::none_of(distinct, is_same))
      distinct.push_back(force);
  }
  return distinct;
}

/// The moment of pushes along three normals that sum to `total`, if there are such.
std::optional<Vec3<double>> shared_moment(const ContactForce& a, const ContactForce& b,
                                          const ContactForce& c, const Vec3<double>& total) {
  const Vec3<double> shares = inverse(Mat3<double>{a.normal, b.normal, c.normal}) * total;
  if (!is_finite(shares) || min_component(shares) < -kWedgeSine) return {};
  return Mat3<double>{a.moment, b.moment, c.moment} * shares;
}

}  // namespace

Vec3<double> wedge_moment(const ColliderPair& pair, const Distance<double>& depth) {
  const Vec3<double> at_witness = cross(depth.point_a, depth.normal);
  if (holds_line(pair.shape_b())) return at_witness;
  const std::vector<ContactForce> forces = forces_when_parted(pair, depth);
  for (std::size_t c = 0; c < forces.size(); ++c) {
    if (norm(forces[c].normal - depth.normal) < kWedgeSine) return at_witness;
    for (std::size_t b = 0; b < c; ++b) {
      // Two contacts bear the force alone if it lies in the plane of their normals.
      const ContactForce across = {0, normalized(cross(forces[b].normal, forces[c].normal)), {}};
      if (abs(dot(across.normal, depth.normal)) < kWedgeSine) {
        if (const auto moment = shared_moment(across, forces[b], forces[c], depth.normal))
          return *moment;
      }
      for (std::size_t a = 0; a < b; ++a) {
        if (const auto moment = shared_moment(forces[a], forces[b], forces[c], depth.normal))
          return *moment;
      }
    }
  }
  return at_witness;
}

}  // namespace abut::detail
