// Ten boxes dropped into a stack, held up by a small impulse solver that abut's manifolds feed.
// The contacts' ids carry each impulse over to the next step, which is what keeps a stack still.
#include <abut/abut.hpp>

#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>

namespace {

using Vec3 = abut::Vec3<double>;

constexpr double kStep = 1.0 / 960;
constexpr double kFriction = 0.6;
/// Carrying over all of an impulse would keep the solver's own errors swinging.
constexpr double kCarried = 0.99;
constexpr abut::Box<double> kCrate = {.half_extents = {0.5, 0.5, 0.5}};

/// A unit cube of unit mass, whose inertia is 1/6 about every axis; or the ground, which has none.
struct Body {
  Vec3 position;
  abut::Quat<double> orientation;
  double inverse_mass = 1;
  Vec3 velocity = {};
  Vec3 spin = {};

  abut::Pose<double> pose() const {
    return abut::Pose<double>::from_quaternion(position, orientation);
  }
  Vec3 velocity_at(const Vec3& point) const { return velocity + cross(spin, point - position); }
  double yield(const Vec3& point, const Vec3& direction) const {
    return inverse_mass * (1 + 6 * squared_norm(cross(point - position, direction)));
  }
  void push(const Vec3& point, const Vec3& impulse) {
    velocity += impulse * inverse_mass;
    spin += cross(point - position, impulse) * (6 * inverse_mass);
  }
};

struct Constraint {
  Body* a;
  Body* b;
  abut::Contact<double> contact;
  abut::Mat3<double> frame;  // its z is the normal
  Vec3 impulse;              // on b, in the world's frame

  void apply(const Vec3& change) {
    a->push(contact.position, -change);
    b->push(contact.position, change);
  }

  void solve() {
    const Vec3& point = contact.position;
    // A gap may close within the step. An overlap is undone gently.
    const double least_speed = -contact.penetration / (contact.penetration > 0 ? kStep : 0.5);
    for (const int axis : {2, 0, 1}) {
      const Vec3& direction = frame[axis];
      const double speed = dot(b->velocity_at(point) - a->velocity_at(point), direction);
      const double held = dot(impulse, direction);
      const double wanted = held + ((axis == 2 ? least_speed : 0) - speed) /
                                       (a->yield(point, direction) + b->yield(point, direction));
      const double grip = kFriction * std::max(dot(impulse, frame.z), 0.0);
      const double change =
          (axis == 2 ? std::max(wanted, 0.0) : std::clamp(wanted, -grip, grip)) - held;
      impulse += direction * change;
      apply(direction * change);
    }
  }
};

using Constraints = std::map<std::pair<std::size_t, std::uint64_t>, Constraint>;

/// Body 0 is the ground, and each other body rests on the one before it.
Constraints find_contacts(std::vector<Body>& bodies, const Constraints& before) {
  const abut::ContactOptions options = {.margin = 0.05};
  Constraints found;
  for (std::size_t i = 1; i < bodies.size(); ++i) {
    const auto upper = abut::at(kCrate, bodies[i].pose());
    const abut::Manifold<double> manifold =
        i == 1 ? abut::contact(abut::HalfSpace<double>{}, upper, options)
               : abut::contact(abut::at(kCrate, bodies[i - 1].pose()), upper, options);
    for (const abut::Contact<double>& contact : manifold) {
      const auto last = before.find({i, contact.id});
      found[{i, contact.id}] = {&bodies[i - 1], &bodies[i], contact,
                                abut::Mat3<double>::from_z(manifold.normal),
                                last != before.end() ? last->second.impulse * kCarried : Vec3{}};
    }
  }
  return found;
}

}  // namespace

int main() {
  std::vector<Body> bodies = {{.position = {}, .orientation = {}, .inverse_mass = 0}};
  for (int i = 0; i < 10; ++i) {
    bodies.push_back({{0.02 * (i % 3), 0, 0.51 + 1.01 * i},
                      abut::Quat<double>::from_axis_angle({0, 0, 1}, i % 4 == 3 ? 0.3 : 0)});
  }
  const Vec3 resting_top = {0, 0, 9.5};

  Constraints constraints;
  double speed = 0;
  for (int step = 0; step < 9600; ++step) {
    for (Body& body : bodies) body.velocity.z -= 9.81 * kStep * body.inverse_mass;
    constraints = find_contacts(bodies, constraints);
    for (auto& [key, constraint] : constraints) constraint.apply(constraint.impulse);
    for (int pass = 0; pass < 20; ++pass) {  // up the stack, and down again
      for (auto& [key, constraint] : constraints) constraint.solve();
      for (auto it = constraints.rbegin(); it != constraints.rend(); ++it) it->second.solve();
    }
    if (step >= 4800) speed = std::max(speed, norm(bodies.back().velocity));
    for (Body& body : bodies) {
      body.position += body.velocity * kStep;
      body.orientation = abut::Quat<double>::from_axis_angle(body.spin, norm(body.spin) * kStep) *
                         body.orientation;
    }
  }

  const double drift = norm(bodies.back().position - resting_top);
  std::printf(
      "After 10 s the top box is %.4f from its place. Since 5 s its speed has been at most %.4f: "
      "the stack %s\n",
      drift, speed, drift < 0.02 && speed < 0.001 ? "stands" : "fell");
}
