// A small rigid-body solver on a `World`: sequential impulses with friction and a warm start.
// Gaps may close within a step, and overlaps are undone by split impulses, which add no energy.
#pragma once

#include <abut/abut.hpp>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace example {

using Vec3 = abut::Vec3<double>;
using Quat = abut::Quat<double>;

struct Twist {
  Vec3 linear;
  Vec3 angular;

  Vec3 at(const Vec3& arm) const { return linear + cross(angular, arm); }
};

/// It has unit mass and one inertia about all axes; or no inverse of either, if it is static.
struct RigidBody {
  abut::Shape shape;
  Vec3 position;
  Quat orientation;
  double inverse_inertia = 0;
  abut::BodyId id = {};
  Twist velocity = {};
  /// What undoes overlaps in this step. It is then forgotten.
  Twist correction = {};

  bool is_static() const { return inverse_inertia == 0; }
  abut::Pose<double> pose() const {
    return abut::Pose<double>::from_quaternion(position, orientation);
  }
  abut::Shape placed() const { return at(shape, pose()); }

  /// The speed that a unit impulse along `direction` gives the point at `arm`.
  double yield(const Vec3& arm, const Vec3& direction) const {
    return is_static() ? 0 : 1 + inverse_inertia * squared_norm(cross(arm, direction));
  }
  void push(Twist RigidBody::* twist, const Vec3& arm, const Vec3& impulse) {
    if (is_static()) return;
    (this->*twist).linear += impulse;
    (this->*twist).angular += cross(arm, impulse) * inverse_inertia;
  }
};

class Solver {
 public:
  static constexpr double kStep = 1.0 / 240;
  /// Bodies may overlap by this much before they are pushed apart.
  static constexpr double kSlop = 0.001;

  double friction = 0.6;
  /// The share of its speed that a body loses in a second.
  double damping = 0.5;
  std::vector<RigidBody> bodies;

  /// A body with no radius of gyration is static.
  void add(const abut::Shape& shape, const Vec3& position = {}, const Quat& orientation = {},
           double gyration = 0) {
    RigidBody body = {shape, position, orientation, gyration > 0 ? 1 / (gyration * gyration) : 0};
    body.id = world_.add({.shape = shape,
                          .pose = body.pose(),
                          .is_static = body.is_static(),
                          .user_data = bodies.size()});
    bodies.push_back(body);
  }

  const abut::World& world() const { return world_; }

  void step() {
    for (RigidBody& body : bodies) {
      if (body.is_static()) continue;
      body.velocity.linear.z -= 9.81 * kStep;
      body.correction = {};
      world_.move(body.id, body.pose());
    }
    world_.update({&one_thread_});
    find_rows();
    for (int pass = 0; pass < 20; ++pass) {
      for (Row& row : rows_) row.hold(friction);
    }
    for (int pass = 0; pass < 4; ++pass) {
      for (Row& row : rows_) row.separate();
    }
    impulses_.clear();
    for (const Row& row : rows_) impulses_[row.key] = row.frame * row.impulse;
    for (RigidBody& body : bodies) advance(body);
  }

 private:
  /// The two bodies, and the id of a merged contact.
  using Key = std::pair<abut::BodyPair, std::uint64_t>;

  struct Row {
    Key key;
    RigidBody* a;
    RigidBody* b;
    Vec3 arm_a;
    Vec3 arm_b;
    abut::Mat3<double> frame;  // its z is the normal
    double penetration;
    Vec3 impulse = {};  // on b, in that frame
    double separating_impulse = 0;

    void push(Twist RigidBody::* twist, const Vec3& change) const {
      a->push(twist, arm_a, -change);
      b->push(twist, arm_b, change);
    }

    /// The impulse along an axis that makes the bodies part at `speed`.
    double impulse_for(Twist RigidBody::* twist, int axis, double speed) const {
      const double now = dot((b->*twist).at(arm_b) - (a->*twist).at(arm_a), frame[axis]);
      return (speed - now) / (a->yield(arm_a, frame[axis]) + b->yield(arm_b, frame[axis]));
    }

    void hold(double coefficient) {
      for (const int axis : {0, 1, 2}) {
        const double speed = axis == 2 ? -std::max(penetration, 0.0) / kStep : 0;
        const double wanted = impulse[axis] + impulse_for(&RigidBody::velocity, axis, speed);
        const double grip = coefficient * impulse.z;
        const double held = axis == 2 ? std::max(wanted, 0.0) : std::clamp(wanted, -grip, grip);
        push(&RigidBody::velocity, frame[axis] * (held - impulse[axis]));
        impulse[axis] = held;
      }
    }

    void separate() {
      if (penetration > -kSlop) return;
      const double speed = std::min(-0.2 * (penetration + kSlop) / kStep, 3.0);
      const double held =
          std::max(separating_impulse + impulse_for(&RigidBody::correction, 2, speed), 0.0);
      push(&RigidBody::correction, frame.z * (held - separating_impulse));
      separating_impulse = held;
    }
  };

  void find_rows() {
    rows_.clear();
    for (const abut::BodyContact& pair : world_.contacts()) {
      RigidBody& a = bodies[world_.body(pair.a).user_data];
      RigidBody& b = bodies[world_.body(pair.b).user_data];
      for (const abut::Manifold<double>& m : pair.manifolds) {
        for (const abut::Contact<double>& contact : m) {
          Row row = {{{pair.a, pair.b}, contact.id},
                     &a,
                     &b,
                     contact.position - m.normal * contact.penetration - a.position,
                     contact.position - b.position,
                     abut::Mat3<double>::from_z(m.normal),
                     contact.penetration};
          if (const auto last = impulses_.extract(row.key)) {
            row.impulse = transposed(row.frame) * last.mapped();
            row.impulse.z = std::max(row.impulse.z, 0.0);
            row.push(&RigidBody::velocity, row.frame * row.impulse);
          }
          rows_.push_back(row);
        }
      }
    }
  }

  void advance(RigidBody& body) const {
    const Vec3 turn = (body.velocity.angular + body.correction.angular) * kStep;
    body.position += (body.velocity.linear + body.correction.linear) * kStep;
    body.orientation = Quat::from_axis_angle(turn, norm(turn)) * body.orientation;
    body.velocity.linear = body.velocity.linear * (1 - damping * kStep);
    body.velocity.angular = body.velocity.angular * (1 - 4 * damping * kStep);
  }

  abut::ThreadPool one_thread_{1};
  abut::World world_{{.margin = 0.02, .max_contacts = 4, .reduce = true}};
  std::vector<Row> rows_;
  std::map<Key, Vec3> impulses_;
};

}  // namespace example
