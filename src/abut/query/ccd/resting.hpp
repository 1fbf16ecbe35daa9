// `skip_separating` on shapes that are made of pieces.
//
// One of the two shapes is the body, and the other the ground. Each pair of pieces that starts in
// contact is a rest, and has a lift: the translation that just parts the two. A pair of pieces does
// not count if it goes no deeper than it starts, or if some lift would keep it apart throughout. So
// a body slides from one triangle or child of a floor on to the next, and still hits a wall.
#pragma once

#include <abut/query/ccd/convex_motion.hpp>

#include <vector>

namespace abut::detail {

struct Rest {
  /// From the body to the ground, at the start. It turns with the ground.
  Vec3<double> normal;
  RestLevels<double> levels;
};

/// The rests of one body. Only those that add something to the others are kept, deepest first.
class Rests {
 public:
  void add(const Rest& rest);

  auto begin() const { return kept_.begin(); }
  auto end() const { return kept_.end(); }

 private:
  std::vector<Rest> kept_;
};

/// Tells the kernels of the table of pairs to judge each pair of convex pieces by the rests.
struct RestingQuery {
  /// The ground is the shape that has this motion.
  const Motion<double>& ground;
  /// The margin between the whole shapes, and the size of the smaller one.
  double margin;
  double size;
  const Rests& rests;
  /// If this is set, each pair is only added to it if it rests, and is then given as a miss.
  Rests* found = nullptr;
};

/// The size of a shape, as `RestLevels` takes it. It may be infinite.
double resting_size(const ShapeRef& shape);

/// A body, and a convex piece of the ground, over the whole of their motion.
template <class Body>
class RestingPair {
 public:
  RestingPair(const Body& body, const SweptShape& ground, const RestingQuery& query)
      : body_(body), ground_(ground), rigid_(ground), query_(query) {}

  /// Adds the pair to `found` if it rests.
  void gather(Rests& found) {
    const Pair pair(body_.mover(), rigid_.mover(), 0);
    const Distance<double> gap = measure()(pair.state_a, pair.state_b);
    const RestLevels<double> levels = levels_at(gap.distance);
    if (gap.distance <= query_.margin + levels.slack &&
        !has_no_sides(pair, gap.normal, gap.distance, levels.slack))
      found.add({gap.normal, levels});
  }

  /// What is left of the pair's `first` contact, which is a hit. `cast(ground)` gives the first
  /// contact with the ground in another place.
  template <class Cast>
  FirstContact<double> judge(const FirstContact<double>& first, const Cast& cast) {
    for (const Rest& rest : query_.rests) {
      if (const Vec3<double> axis = normal_at(rest, first.time); is_flush(first.time, axis, rest)) {
        const FirstContact<double> deeper =
            deepening_contact(body_.mover(), rigid_.mover(), first, axis, rest.levels, measure());
        return deeper.hit() ? unless_lifted_clear(deeper, cast) : deeper;
      }
    }
    const FirstContact<double> own = unless_separating(body_.mover(), rigid_.mover(), first,
                                                       query_.margin, query_.size, measure());
    return own.hit() ? unless_lifted_clear(own, cast) : own;
  }

 private:
  using Pair = Instant<std::remove_cvref_t<decltype(std::declval<Body>().mover())>,
                       Mover<AnyProxy<double>>, double>;

  auto measure() { return measure_between(body_, rigid_, cache_); }

  RestLevels<double> levels_at(double distance) const {
    return {distance, query_.margin, query_.size,
            rounding_floor(body_.mover(), rigid_.mover(), query_.margin)};
  }

  /// A rest's normal in the ground's moving frame.
  Vec3<double> local_normal(const Rest& rest) const {
    return inverse(ground_.motion.start.rotation) * rest.normal;
  }

  Vec3<double> normal_at(const Rest& rest, double time) const {
    if (ground_.motion.is_straight()) return rest.normal;
    return normalized(ground_.motion.at(time).rotation * local_normal(rest));
  }

  /// Whether the piece is behind the plane of a rest, and the body does not come at that plane.
  bool is_flush(double time, const Vec3<double>& axis, const Rest& rest) const {
    const Approach<double> now =
        Pair(body_.mover(), rigid_.mover(), time).bound(axis, rest.levels.deepest).least_at(0);
    return now.gap > 0 && now.rate > -rest.levels.slack;
  }

  /// The ground, moved away from the body until a rest that is at `level` would be at the margin.
  SweptShape lifted(const Rest& rest, double level) const {
    Pose<double> pose = ground_.shape.pose;
    pose.position += local_normal(rest) * (query_.margin - level);
    return {{ground_.shape.shape, pose}, ground_.motion};
  }

  /// A miss if some lift keeps the pair apart. Otherwise `contact`, with the normal that the latest
  /// lifted body meets: its own may be that of an edge which the floor buries.
  template <class Cast>
  FirstContact<double> unless_lifted_clear(FirstContact<double> contact, const Cast& cast) {
    double latest = contact.time;
    for (const Rest& rest : query_.rests) {
      const FirstContact<double> other = cast(lifted(rest, rest.levels.dip()));
      if (!other.hit()) {
        const double last =
            body_.distance(body_.mover().at(1), lifted(rest, rest.levels.deepest).at(1), cache_)
                .distance;
        if (last > query_.margin) return {};
      } else if (other.time >= latest && other.time > 0) {
        latest = other.time;
        contact.gap.normal = other.gap.normal;
      }
    }
    return contact;
  }

  const Body& body_;
  const SweptShape& ground_;
  RigidBody rigid_;
  const RestingQuery& query_;
  Cache cache_;
};

/// Adds the rests of a body, at its start, on a shape that stays still.
void gather_rests(const MovingShapeRef& body, const MovingShapeRef& ground, double margin,
                  Rests& found);

/// How far from a shape of this size another can be, and yet be a rest.
inline double resting_reach(double margin, double size) {
  return margin + 2 * kRestingSlack<double> * (size + margin);
}

/// The first contact of two whole shapes with `skip_separating`. `shared` is as
/// `ImpactRequest::rests`.
FirstContact<double> resting_first_contact(const SweptShape& a, const SweptShape& b,
                                           const TimeInterval& whole, const Rests* shared);

}  // namespace abut::detail
