// A character controller that moves and slides an upright capsule through a world. Up is +z.
#pragma once

#include <abut/abut.hpp>

#include <cmath>
#include <vector>

namespace example {

class Character {
 public:
  using Vec = abut::Vec3<double>;

  static constexpr double kRadius = 0.3;
  static constexpr double kHeight = 1.8;
  /// The capsule is kept this far from everything.
  static constexpr double kSkin = 0.02;
  static constexpr double kStepHeight = 0.35;
  /// Ground is walkable if its normal has at least this much of z, which is a slope of 50°.
  static constexpr double kWalkable = 0.64;
  static constexpr double kGravity = 9.81;

  /// Adds the character's own body to `world`, so that others can bump into it.
  Character(abut::World& world, const Vec& feet)
      : world_(world), id_(world.add({.shape = kCapsule, .pose = {feet}})), path_{feet} {}

  Vec feet() const { return path_.back(); }
  bool is_on_ground() const { return is_on_ground_; }
  /// The corners of the way that the last `walk` took, from its start.
  const std::vector<Vec>& path() const { return path_; }

  void jump(double speed) {
    if (is_on_ground_) rise_speed_ = speed;
    is_on_ground_ = false;
  }

  /// Walks at a level `velocity` for the time `step`, and falls if there is nothing to stand on.
  void walk(const Vec& velocity, double step) {
    const Vec start = feet();
    const Vec stride = velocity * step;
    path_ = {start};
    if (slide(path_, stride) && is_on_ground_) try_step_up(start, stride);
    // A walking character keeps to ground that falls away by no more than a step.
    if (!is_on_ground_ || !settle(path_, kStepHeight)) fall(step);
    world_.move(id_, {feet()});
  }

 private:
  using Path = std::vector<Vec>;

  static constexpr abut::Capsule<double> kCapsule = {
      {0, 0, kRadius}, {0, 0, kHeight - kRadius}, kRadius};
  static constexpr int kMostSlides = 6;

  /// Whatever the capsule rests on stops it only if `move` leads further in.
  abut::BodyImpact cast(const Vec& from, const Vec& move) const {
    return world_.cast(abut::moving(kCapsule, {from}, {from + move}),
                       {.margin = kSkin, .ignore = {&id_, 1}, .skip_separating = true});
  }

  /// Goes as far along `move` as is free.
  abut::BodyImpact advance(Path& path, const Vec& move) const {
    const abut::BodyImpact impact = cast(path.back(), move);
    path.push_back(path.back() + move * (impact.hit ? impact.time : 1));
    return impact;
  }

  /// The move nearest to `move` that leads into none of the surfaces, whose normals point out.
  static Vec clip(const Vec& move, const std::vector<Vec>& normals) {
    Vec best;
    const auto offer = [&](const Vec& candidate) {
      for (const Vec& normal : normals) {
        if (dot(candidate, normal) < -1e-12 * norm(move)) return;
      }
      if (norm(candidate - move) < norm(best - move)) best = candidate;
    };
    for (const Vec& first : normals) {
      offer(move - first * dot(move, first));
      for (const Vec& second : normals) {
        const Vec crease = abut::normalized(cross(first, second), {});
        offer(crease * dot(move, crease));
      }
    }
    return best;
  }

  /// Follows `move`, and slides along what it meets. Returns whether that was too steep to walk on.
  bool slide(Path& path, Vec move) const {
    const bool is_level = move.z == 0;
    bool is_blocked = false;
    std::vector<Vec> normals;
    for (int k = 0; k < kMostSlides && !(move == Vec{}); ++k) {
      const Vec wanted = k == 0 ? move : clip(move, normals);
      const abut::BodyImpact impact = advance(path, wanted);
      if (!impact.hit) break;
      move = move * (1 - impact.time);
      const Vec out = -impact.normal;
      normals.push_back(out);
      if (out.z >= kWalkable) continue;
      is_blocked = true;
      // A steep slope also acts as a wall, or walking into it would lead up it.
      if (is_level && out.z > 0) normals.push_back(abut::normalized(Vec{out.x, out.y, 0}));
    }
    return is_blocked;
  }

  /// Whether the character can stand where it has landed. On the edge of a step the contact is
  /// steep, so the surface just beyond it decides.
  bool can_stand(const abut::BodyImpact& impact) const {
    if (-impact.normal.z >= kWalkable) return true;
    const Vec beyond = abut::normalized(Vec{impact.normal.x, impact.normal.y, 0}) * kSkin;
    const abut::BodyRayHit below =
        world_.raycast({impact.point + beyond + Vec{0, 0, kSkin}, {0, 0, -1}},
                       {.max_t = 2 * kSkin, .ignore = {&id_, 1}});
    return below.hit && below.t > 0 && below.normal.z >= kWalkable;
  }

  /// Goes down on to ground that is within `drop`. If there is none, `path` stays as it is.
  bool settle(Path& path, double drop) const {
    const abut::BodyImpact impact = advance(path, {0, 0, -drop});
    if (impact.hit && can_stand(impact) && impact.point.z <= path.front().z + kStepHeight)
      return true;
    path.pop_back();
    return false;
  }

  /// Goes up, along and down instead, if that gets further.
  void try_step_up(const Vec& start, const Vec& stride) {
    Path over = {start};
    advance(over, {0, 0, kStepHeight});
    slide(over, stride);
    if (settle(over, over.back().z - start.z + kSkin) && dot(over.back() - feet(), stride) > 0)
      path_ = over;
  }

  void fall(double step) {
    rise_speed_ -= kGravity * step;
    const Vec move = {0, 0, rise_speed_ * step};
    const abut::BodyImpact impact = advance(path_, move);
    is_on_ground_ = impact.hit && rise_speed_ < 0 && can_stand(impact);
    if (impact.hit && !is_on_ground_) {
      const double before = feet().z;
      slide(path_, move * (1 - impact.time));
      // Wedged between steep surfaces, the character stands too.
      is_on_ground_ = rise_speed_ < 0 && feet().z >= before;
      rise_speed_ = std::min(rise_speed_, 0.0);
    }
    if (is_on_ground_) rise_speed_ = 0;
  }

  abut::World& world_;
  abut::BodyId id_;
  Path path_;
  double rise_speed_ = 0;
  bool is_on_ground_ = false;
};

}  // namespace example
