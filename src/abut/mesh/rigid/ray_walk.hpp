// The first triangle that a ray hits, found one node or leaf at a time, so that the steps of many
// rays can take turns and hide each other's waits for memory.
//
// The walk is in `float`. It puts off the exact test of a triangle that the ray surely hits, in
// case there is a nearer one. So most rays take just one exact test. Depths are measured along the
// axis on which the ray moves fastest, and triangles are sheared so that the ray is that axis
// (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
#pragma once

#include <abut/mesh/rigid/ray_search.hpp>
#include <abut/mesh/search/ray_crossings.hpp>

namespace abut::detail {

class RayWalk {
 public:
  /// `ray` is in the mesh's frame, and outlives this. Its direction is not zero. The walk starts
  /// next to the mesh, so that its precision does not depend on how far away the origin is.
  ABUT_INLINE RayWalk(const TriangleBvh& mesh, const Ray<double>& ray, double max_t)
      : ray_(&ray), max_t_(max_t) {
    const auto in_lanes = [](const Point3& v) ABUT_LAMBDA { return Doubles::of(v.x, v.y, v.z, 0); };
    const Doubles direction = in_lanes(ray.direction);
    const Doubles center = in_lanes(mesh.center);
    const Doubles offset = in_lanes(ray.origin) - center;
    const Doubles speed = greatest(abs(direction));
    const Doubles step = direction / speed;
    const int axis = first_lane(bits(abs(direction) == speed));
    const double error = total(abs(offset) + abs(center))[0] * kDoubleSlack;
    const double sign = copy_sign(1.0, direction[axis]);
    speed_ = speed[0];
    skipped_ = max(-offset[axis] * sign - mesh.radius - error, 0);
    const Doubles start = offset + step * skipped_;
    start_ = start + center;
    shear_ = step * sign;
    sign_ = static_cast<float>(sign);
    axis_ = axis;
    padding_ = static_cast<float>(4 * kFloatSlack * mesh.radius + error);
    shift_ = static_cast<float>(2 * (error + kDoubleSlack * mesh.radius));
    limit_ = depth_at(min(max_t * speed_ - skipped_, 4 * mesh.radius + error));

    // Turning the ray by far less than it is rounded keeps infinities out.
    const Four way = narrowed(step);
    const Four slowness = narrowed(speed / max(abs(direction), speed * kLeastSlabSpeed));
    pace_ = copy_sign(slowness, way);
    entry_offset_ = -narrowed(start) * pace_ - slowness * padding_;
    exit_offset_ = -narrowed(start) * pace_ + slowness * padding_;
    const Planes first = Planes::of(0, sizeof(Floats), 2 * sizeof(Floats), 0);
    const Planes flip = select(bits_of(way) < Planes(0), Planes(3 * sizeof(Floats)), Planes(0));
    entry_plane_ = first + flip;
    exit_plane_ = first + Planes(3 * sizeof(Floats)) - flip;
    waiting_[0] = kDone;
  }

  /// What `open_node` and `open_leaf` give in place of the next child.
  static constexpr Child kDone = 0;

  /// Which way it goes cannot be predicted, so there is no branch.
  ABUT_INLINE Child open_node(const Node<Aabb>& node) {
    const std::ptrdiff_t top = top_;
    if (top > kMostWaiting) [[unlikely]] {
      is_too_deep_ = true;
      return kDone;
    }
    // Depths that are not negative are in the order of their bits, and integers compare sooner.
    const auto depth = [&](const Planes& planes, const Four& offset, int k) ABUT_LAMBDA {
      const auto* const sides =
          reinterpret_cast<const char*>(&node.volumes) + static_cast<std::uint32_t>(planes[k]);
      return bits_of(*reinterpret_cast<const Floats*>(sides) * pace_[k] + offset[k]);
    };
    const auto entry = [&](int k) ABUT_LAMBDA { return depth(entry_plane_, entry_offset_, k); };
    const auto exit = [&](int k) ABUT_LAMBDA { return depth(exit_plane_, exit_offset_, k); };
    const Ints enter = max(max(entry(0), entry(1)), max(entry(2), Ints(0)));
    const Ints leave = min(min(exit(0), exit(1)), min(exit(2), bits_of(Floats(limit_))));
    const Ints children = node.children;
    // A child that the ray misses gets the key -1, which is the greatest if it has no sign.
    const Ints keys = all_ones_where(either(enter > leave, children == Ints(0)),
                                     (enter & Ints(-kWidth)) + Ints::indices());
    const Ints nearest = least_unsigned(keys);
    const unsigned others = bits(keys > nearest);

    const std::int32_t key = nearest[0];
    const Child waiting = waiting_[top];
    children.store_lanes(others, waiting_ + top + 1);
    keys.store_lanes(others, keys_ + top + 1);
    const std::int32_t misses_all = key >> 31;
    top_ = static_cast<int>(top) + std::popcount(others) + misses_all;
    const Child child = node.children[key & (kWidth - 1)];
    return (child & ~misses_all) | (waiting & misses_all);
  }

  ABUT_INLINE Child open_leaf(const TriangleBvh& mesh, int index) {
    const TriangleLeaf& leaf = mesh.leaves[index];
    static constexpr int kNext[] = {1, 2, 0, 1};
    const int i = kNext[axis_];
    const int j = kNext[axis_ + 1];
    const auto to_leaf = [&](int k) ABUT_LAMBDA { return (&leaf.origin.x)[k] - start_[k]; };
    const auto x = static_cast<float>(to_leaf(i) - shear_[i] * to_leaf(axis_));
    const auto y = static_cast<float>(to_leaf(j) - shear_[j] * to_leaf(axis_));
    const float z = static_cast<float>(to_leaf(axis_)) * sign_;
    const Triangle<Floats> t = map_corners(leaf.triangles, [&](const auto& corner) ABUT_LAMBDA {
      const Floats* const parts = &corner.x;
      return Vec3<Floats>{parts[i] + x - parts[axis_] * static_cast<float>(shear_[i]),
                          parts[j] + y - parts[axis_] * static_cast<float>(shear_[j]),
                          parts[axis_] * sign_ + z};
    });
    const auto side = [](const auto& p, const auto& q)
                          ABUT_LAMBDA { return p.x * q.y - p.y * q.x; };
    const Vec3<Floats> sides = {side(t.a, t.b), side(t.b, t.c), side(t.c, t.a)};
    const float size = 2 * leaf.radius + abs(x) + abs(y);
    const float error = kFloatSlack * size * size + 4 * shift_ * (size + shift_) + kTiny<float>;
    const Floats low = min_component(sides);
    const Floats high = max_component(sides);
    const Floats nearest = min(t.a.z, t.b.z, t.c.z);
    const Floats behind = max(t.a.z, t.b.z, t.c.z) + padding_;
    const auto misses = either(min(-low, high) > Floats(error),
                               either(nearest > Floats(limit_), behind < Floats(0)));
    if (const unsigned candidates = leaf.used & ~bits(misses); candidates != 0) {
      prefetch(mesh.leaf_triangles[index]);
      const unsigned hits = bits(both(max(low, -high) > Floats(error), nearest > Floats(padding_)));
      for (const int lane : LanesOf(candidates)) {
        if ((hits >> lane & 1) != 0 && behind[lane] < sure_.nearest) {
          sure_ = {index, lane, nearest[lane]};
          limit_ = min(limit_, behind[lane]);
        } else {
          test(mesh, index, lane);
        }
      }
      drop_those_beyond();
    }
    return waiting_[top_--];
  }

  /// The first hit, with a normal of any length. Call it once, when the walk is done. If others may
  /// tie with that hit, it gives `break_tie(hit)`.
  template <class BreakTie>
  ABUT_INLINE RayHit<double> finish(const TriangleBvh& mesh, const BreakTie& break_tie) {
    if (either(is_too_deep_, found_.has_value())) [[unlikely]] {
      const auto& [nearest, runner_up] = settle(mesh);
      const bool may_tie = (runner_up - nearest.hit.t) * speed_ <=
                           kRayTie * (mesh.radius + nearest.hit.t * sum_norm(ray_->direction));
      return nearest.hit && may_tie ? break_tie(nearest.hit) : nearest.hit;
    }
    if (sure_.nearest == kInfinity<float>) return {};
    const Triangle3 triangle = mesh.triangle(sure_.leaf, sure_.lane);
    const double t = piercing_time(*ray_, triangle);
    if (t > max_t_) return {};
    return triangle_hit(*ray_, t, triangle, mesh.leaf_triangles[sure_.leaf][sure_.lane]);
  }

 private:
  using Four = Lanes<float, 4>;
  using Planes = Lanes<std::int32_t, 4>;
  static constexpr int kMostWaiting = 31;

  /// The least limit that keeps whatever is at `depth`.
  ABUT_INLINE float depth_at(double depth) const { return static_cast<float>(depth) + padding_; }

  FirstCrossing& found() {
    return found_ ? *found_
                  : found_.emplace(FirstCrossing{ClosestCollector<RayHit<double>>(max_t_)});
  }

  ABUT_OUTLINE void test(const TriangleBvh& mesh, int leaf, int lane) {
    poll_interrupt_at(tests_++);
    found().test(*ray_, mesh.triangle(leaf, lane), mesh.leaf_triangles[leaf][lane]);
    const double depth = found().nearest.bound() * speed_ - skipped_;
    if (depth < limit_) limit_ = min(limit_, depth_at(depth));
  }

  ABUT_INLINE void drop_those_beyond() {
    const Ints limit = bits_of(Floats(limit_)) + kWidth;
    const int count = std::exchange(top_, 0);
    for (int first = 0; first < count; first += kWidth) {
      const Ints keys = Ints::load(keys_ + first + 1);
      const unsigned kept = bits(both(keys < limit, Ints::indices() < Ints(count - first)));
      Ints::load(waiting_ + first + 1).store_lanes(kept, waiting_ + top_ + 1);
      keys.store_lanes(kept, keys_ + top_ + 1);
      top_ += std::popcount(kept);
    }
  }

  /// Makes the exact tests that are left. Unlike the walk, `search_triangles` has room for any
  /// tree.
  ABUT_OUTLINE const FirstCrossing& settle(const TriangleBvh& mesh) {
    if (is_too_deep_) {
      found_.reset();
      search_triangles(mesh, *ray_, found().nearest,
                       [&](const Triangle3& triangle, std::int32_t index) {
                         found().test(*ray_, triangle, index);
                       });
    } else if (sure_.nearest < kInfinity<float>) {
      test(mesh, sure_.leaf, sure_.lane);
    }
    return found();
  }

  /// Where the walk starts, and how far the ray moves on each axis for a unit on `axis_`.
  Doubles start_;
  Doubles shear_;
  /// For each axis: the side of a box by which the ray enters and that by which it leaves, as
  /// offsets in a node, and the terms of the slab test.
  Planes entry_plane_;
  Planes exit_plane_;
  Four pace_;
  Four entry_offset_;
  Four exit_offset_;
  /// Nothing that starts beyond this depth can be the first hit, or tie with it.
  float limit_;
  /// The rounding of a depth, and how far rounding may have moved the ray aside.
  float padding_;
  float shift_;
  float sign_;
  int axis_;

  /// A triangle that the ray surely hits, and the depth of its nearest corner.
  struct {
    int leaf = 0;
    int lane = 0;
    float nearest = kInfinity<float>;
  } sure_;
  const Ray<double>* ray_;
  double max_t_;
  /// The depth at `t` is `t * speed_ - skipped_`.
  double speed_;
  double skipped_;
  std::uint32_t tests_ = 0;
  bool is_too_deep_ = false;

  /// The children that wait their turn, up to the place `top_`, and where the ray enters each.
  int top_ = 0;
  Child waiting_[kMostWaiting + kWidth + 2];
  std::int32_t keys_[kMostWaiting + kWidth + 2];
  std::optional<FirstCrossing> found_;
};

}  // namespace abut::detail
