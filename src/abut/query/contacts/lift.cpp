// The steps, each on eight triangles at once:
// 1. Gather the triangles within the margin, with an axis for each along which its gap is widest.
// 2. If any crosses the shape's core, which then gives no axis, move them all well clear along
//    their mean normal and measure again.
// 3. Each axis and its gap make a clearing. Take the shortest move that is in them all, and measure
//    again until its direction settles. This is the local projection of PolyDepth (Je et al. 2012).
// 4. Drop the triangles from whose witness the surface clearly rises. Those are ghost contacts.
//
// Here the triangles move, and the convex shape stays at the origin.
#include <abut/query/composite/lane_search.hpp>
#include <abut/query/contacts/lift.hpp>
#include <abut/query/overlap/shortest_move.hpp>

#include <memory_resource>

namespace abut::detail {
namespace {

constexpr int kMostLiftRounds = 4;
constexpr int kMostLiftPivots = 12;
constexpr std::size_t kUsualSets = 16;
constexpr std::size_t kMostSets = 25'000;

using F = Vec3<float>;

/// The lanes' gaps are from the core, and before any move.
class LiftSearch {
 public:
  LiftSearch(const ShapeRef& surface, const ConvexSearch& search, const BoxedCore& shape)
      : neighbors_(*surface.surface().neighbors()),
        rotation_(surface.pose.rotation),
        search_(search),
        core_(search_.core()),
        radius_(search_.scaled(shape.radius)),
        inner_radius_(search_.scaled(shape.inner_radius())),
        size_(search_.scaled(shape.size())) {}

  std::optional<Lift> run(double margin) {
    if (!gather(margin)) return {};
    if (sets_.empty()) return Lift{};
    if (error_ > kMostLiftError * size_) return {};
    const bool crosses = has_crossing_;
    if (crosses && !(step_clear() && settle())) return {};
    const std::optional<F> move = shortest_lift(2 * error_);
    if (!move) return {};

    Lift lift = {rotation_ * search_.to_tree(-*move), norm(search_.to_tree({2 * error_}))};
    if (crosses) {
      judge_evenness(*move, lift);
    } else {
      lift.is_nearly_shortest = norm(*move) <= longest_short_move();
    }
    list_contacts(*move, lift.triangles);
    if (lift.triangles.empty()) return {};
    return lift;
  }

 private:
  bool gather(double margin) {
    const float limit = search_.limit_for(margin);
    sets_.reserve(kUsualSets);
    const bool is_whole = search_.gather(margin, [&](TriangleLanes& near) {
      const float tolerance = kSkewSlack * size_ + near.error;
      if (!core_.is_point()) {
        narrow_gaps(core_, near.triangles, near.lanes, {limit + near.error, 0, tolerance},
                    near.gaps);
        near.lanes &= bits(near.gaps.lower <= Floats(limit + near.error));
      }
      if (near.lanes == 0) return true;
      error_ = max(error_, near.error + kFloatSlack * size_);
      has_crossing_ |= crossing_lanes(near) != 0;
      sets_.push_back(near);
      return sets_.size() < kMostSets;
    });
    return is_whole && sets_.size() < kMostSets;
  }

  unsigned crossing_lanes(const TriangleLanes& near) const {
    return near.lanes & bits(near.gaps.lower < Floats(2 * (kSkewSlack * size_ + near.error)));
  }

  /// Finds a first move that parts every triangle from the core, however long.
  bool step_clear() {
    Vec3<Floats> sum;
    for (TriangleLanes& near : sets_) {
      const unsigned crossing = crossing_lanes(near);
      if (crossing != 0)
        sum += select(Floats::from_bits(crossing), normal_from_origin(near.triangles), {});
    }
    const F direction = normalized(F{total(sum.x)[0], total(sum.y)[0], total(sum.z)[0]}, {});
    if (direction == F{}) return false;
    const Vec3<Floats> way = in_all_lanes<Floats>(direction);
    const Floats extent = core_.extent(way, 1)[0];
    const Floats gap = kMeasuringGap * size_;
    Floats length = 0;
    for (const TriangleLanes& near : sets_) {
      const Floats along_way = gap + extent - min_component(heights(near.triangles, way));
      const Floats speed = dot(near.gaps.axis, way);
      const Floats along_axis = (gap - near.gaps.lower) / speed;
      const Floats needed =
          select(speed > Floats(kRiseErrorF32), min(along_way, along_axis), along_way);
      length = max(length, select(Floats::from_bits(crossing_lanes(near)), needed, Floats(0)));
    }
    measured_at_ = direction * greatest(length)[0];
    return true;
  }

  /// Measures the axes nearer and nearer to a locally shortest move.
  bool settle() {
    for (int round = 1;; ++round) {
      measure();
      const std::optional<F> next = shortest_lift(max(kMeasuringGap * size_ - radius_, 0));
      if (!next) return false;
      const float turn2 = squared_norm(cross(*next, measured_at_));
      if (round == kMostLiftRounds ||
          turn2 <= square(kSettledLift) * squared_norm(*next) * squared_norm(measured_at_))
        return true;
      measured_at_ = *next;
    }
  }

  void measure() {
    const Vec3<Floats> move = in_all_lanes<Floats>(measured_at_);
    for (TriangleLanes& near : sets_) {
      TriangleGaps& gaps = near.gaps;
      gaps.lower += dot(gaps.axis, move);
      gaps.upper = kInfinity<float>;
      narrow_gaps(core_, shifted(near.triangles, move), near.lanes,
                  {kInfinity<float>, 0, kSkewSlack * size_ + near.error}, gaps);
      gaps.lower = gaps.lower - dot(gaps.axis, move);
    }
  }

  /// The shortest move that leaves `clearance` along every axis. Only the clearings that it comes
  /// to violate are looked at one by one.
  std::optional<F> shortest_lift(float clearance) const {
    Clearing active[kMostLiftPivots];
    F move;
    for (int count = 0; count < kMostLiftPivots;) {
      const TriangleLanes* worst = nullptr;
      float least_slack = -error_ / 4;
      Floats slacks = 0;
      for (const TriangleLanes& near : sets_) {
        const Floats gaps = near.gaps.lower + dot(near.gaps.axis, in_all_lanes<Floats>(move));
        const Floats own =
            select(Floats::from_bits(near.lanes), gaps - (radius_ + clearance), Floats(0));
        if (!(least(own)[0] < least_slack)) continue;
        worst = &near;
        slacks = own;
        least_slack = least(own)[0];
      }
      if (worst == nullptr) return move;
      const int lane = least_lane(slacks);
      active[count++] = {cast<double>(lane_of(worst->gaps.axis, lane)),
                         radius_ + clearance - worst->gaps.lower[lane],
                         {}};
      const std::optional<Vec3<double>> found =
          count == 1 ? active[0].normal * active[0].offset
                     : shortest_move(std::span(active, count), error_ / 16);
      if (!found) return {};
      move = cast<float>(*found);
    }
    return {};
  }

  /// Where no triangle crosses the core, each gap is that pair's own, and bounds every move.
  float longest_short_move() const {
    Floats nearest = kInfinity<float>;
    for (const TriangleLanes& near : sets_)
      nearest = min(nearest, select(Floats::from_bits(near.lanes), near.gaps.lower, nearest));
    const float depth = max(radius_ - least(nearest)[0], 0);
    return float{1 + kContactOptimality} * (depth + 2 * error_);
  }

  /// A surface with no rim and no slope beyond 45° lets a shape out no more than √2 times sooner to
  /// the side. Going out through the other side takes the ball within the shape along, and so is
  /// longer than its radius. The side is sure if the shape's centre sees every triangle from there.
  void judge_evenness(const F& move, Lift& lift) const {
    if (move == F{}) return;
    const Vec3<Floats> way = in_all_lanes<Floats>(normalized(move));
    bool is_even = norm(move) <= inner_radius_;
    for (const TriangleLanes& near : sets_) {
      const unsigned touching = near.lanes & bits(near.gaps.lower < Floats(radius_ + error_));
      const Floats cosine = dot(normal_from_origin(near.triangles), way);
      lift.may_be_wrong_side |= (touching & bits(cosine < Floats(0))) != 0;
      is_even = is_even && (touching & ~bits(abs(cosine) >= Floats(kEvenSurface))) == 0;
      for (const int lane : LanesOf(is_even ? touching : 0))
        is_even = is_even && !neighbors_.is_at_rim(near.indices[lane]);
    }
    lift.is_nearly_shortest = is_even;
  }

  void list_contacts(const F& move, std::vector<Lift::Near>& triangles) const {
    // A point has a contact only where it is nearest. Anything longer may lie flat on a face.
    const auto most_rise =
        static_cast<float>(core_.is_point() ? kMostRiseAtEdge : kMostRiseAtFace + kRiseErrorF32);
    const Vec3<Floats> step = in_all_lanes<Floats>(move - measured_at_);
    triangles.reserve(kWidth);
    for (const TriangleLanes& near : sets_) {
      // The axes were measured somewhere else, and a step across one may turn it.
      const Vec3<Floats>& axis = near.gaps.axis;
      const Floats gap = near.gaps.lower + dot(axis, in_all_lanes<Floats>(measured_at_));
      const Floats turn =
          (norm(cross(step, axis)) + kSkewSlack * size_ + near.error) * reciprocal(gap);
      const Floats allowed = turn + most_rise;
      const Floats lean = norm(cross(normal_from_origin(near.triangles), axis));
      const unsigned off_face = near.lanes & bits(lean > allowed);
      for (const int lane : LanesOf(near.lanes & ~ghost_lanes(near, off_face, allowed))) {
        triangles.push_back(
            {near.indices[lane], rotation_ * search_.direction_in_tree(-lane_of(axis, lane))});
      }
    }
  }

  /// Those of `lanes` in which the surface rises against the axis by more than `slope`, from the
  /// vertex or the edge of the triangle that leads that way.
  unsigned ghost_lanes(const TriangleLanes& near, unsigned lanes, Floats slope) const {
    if (lanes == 0) return 0;
    const Vec3<Floats> up = -near.gaps.axis;
    const auto rises = [&](const Vec3<Floats>& step, Floats sine) ABUT_LAMBDA {
      return bits(square(max(dot(step, up), Floats(0))) > square(sine) * squared_norm(step));
    };
    // Each triangle is turned until its top corner comes first.
    const Triangle<Floats>& t = near.triangles;
    const Vec3<Floats> height = heights(t, up);
    const auto is_a = height.x >= max(height.y, height.z);
    const auto is_b = height.y >= height.z;
    const auto from_top = [&](const Triangle<Floats>& corners, int k) ABUT_LAMBDA {
      return select(is_a, corners[k], select(is_b, corners[(k + 1) % 3], corners[(k + 2) % 3]));
    };
    const Vec3<Floats> top = from_top(t, 0);
    const Triangle<Floats> far = far_corners(near, lanes);

    // An edge at the top corner that is nearly level may hold the witness.
    unsigned at_edge = 0;
    unsigned stays = 0;
    unsigned rises_from_top = 0;
    for (const auto& [edge, end] : {std::pair(0, 1), std::pair(2, 2)}) {
      const Vec3<Floats> wing = from_top(far, edge) - top;
      const Edge<Floats> side(top, from_top(t, end));
      const unsigned is_level = ~rises(-side.along, kRiseErrorF32);
      // Rounding tilts a short step.
      const auto rises_surely = [&](const Vec3<Floats>& step) ABUT_LAMBDA {
        return rises(step, slope) & bits(dot(step, up) > Floats(4 * near.error));
      };
      at_edge |= is_level;
      stays |= is_level & ~rises_surely(side.across(wing));
      rises_from_top |= rises_surely(wing);
    }
    unsigned ghosts = lanes & ((at_edge & ~stays) | (~at_edge & rises_from_top));
    for (const int lane : LanesOf(lanes & ~at_edge & ~rises_from_top)) {
      const int corner = largest_axis(lane_of(height, lane));
      const Vec3<double> way = search_.direction_in_tree(lane_of(up, lane));
      const bool is_ghost =
          neighbors_.steepest_rise2(near.indices[lane], corner, way) > square(slope[lane]);
      ghosts |= unsigned{is_ghost} << lane;
    }
    return ghosts;
  }

  /// As `Neighbors::far_corners`. A triangle's own third corner never rises from an edge.
  Triangle<Floats> far_corners(const TriangleLanes& near, unsigned lanes) const {
    Triangle<Floats> far = {};
    for (const int lane : LanesOf(lanes))
      set_lane(far, lane, shifted(neighbors_.far_corners(near.indices[lane]), -search_.center()));
    return map_corners(far, [&](const Vec3<Floats>& p) ABUT_LAMBDA { return search_.to_core(p); });
  }

  const Neighbors& neighbors_;
  const Mat3<double>& rotation_;
  const ConvexSearch& search_;
  const ConvexCore& core_;
  float radius_;
  float inner_radius_;
  float size_;
  /// Most queries need no more memory than this.
  alignas(TriangleLanes) std::byte room_[kUsualSets * sizeof(TriangleLanes)];
  std::pmr::monotonic_buffer_resource memory_{room_, sizeof(room_)};
  std::pmr::vector<TriangleLanes> sets_{&memory_};
  /// Bounds the rounding of their gaps.
  float error_ = 0;
  /// Whether any triangle is too near to the core to have an axis.
  bool has_crossing_ = false;
  /// The move at which the axes were found.
  F measured_at_;
};

}  // namespace

std::optional<Lift> find_lift(const ShapeRef& surface, const ShapeRef& convex, double margin) {
  std::optional<Lift> lift;
  if (surface.surface().neighbors() == nullptr) return lift;
  with_convex_search(surface, convex, [&](const ConvexSearch& search, const BoxedCore& core) {
    lift = LiftSearch(surface, search, core).run(margin);
  });
  return lift;
}

}  // namespace abut::detail
