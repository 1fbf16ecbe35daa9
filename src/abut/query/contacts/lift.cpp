// The steps, each on eight triangles at once:
// 1. Gather the triangles within the margin, with an axis for each along which its gap is widest.
// 2. If any crosses the shape's core, which then gives no axis, move them all well clear along
//    their mean normal and measure again.
// 3. Each axis and its gap make a clearing. Take the shortest move that is in them all, and measure
//    again until its direction settles. This is the local projection of PolyDepth (Je et al. 2012).
// 4. Drop the triangles from whose witness the mesh clearly rises. Those are ghost contacts.
//
// Here the triangles move, and the convex shape stays at the origin.
#include <abut/mesh/convex/convex_search.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/query/contacts/lift.hpp>
#include <abut/query/overlap/shortest_move.hpp>

namespace abut::detail {
namespace {

/// As shares of the shape's size: the gap at which axes are measured, and the most rounding that
/// leaves them of use.
constexpr float kMeasuringGap = 2e-3F;
constexpr float kMostLiftError = 1e-4F;
/// A move has settled once it turns by less than this sine.
constexpr float kSettledLift = 0.03F;
/// A surface is even if its normals have this cosine with the move.
constexpr float kEvenSurface = 0.7F;
/// How well the slope of a mesh from a witness is known in `float`, as a sine.
constexpr float kRiseErrorF32 = 0.03F;

constexpr int kMostRounds = 4;
constexpr int kMostPivots = 12;
constexpr std::size_t kMostSets = 25'000;

using F = Vec3<float>;

/// The lanes' gaps are from the core, and before any move.
class LiftSearch {
 public:
  LiftSearch(const MeshData& mesh, const ShapeRef& surface, const BoxedCore& shape,
             const Pose<double>& pose)
      : mesh_(mesh),
        rotation_(surface.pose.rotation),
        search_(mesh, surface.pose, shape, pose),
        core_(search_.core()),
        radius_(search_.scaled(shape.radius)),
        size_(search_.scaled(shape.size())) {}

  std::optional<Lift> run(double margin) {
    if (!gather(margin)) return {};
    if (sets_.empty()) return Lift{};
    if (error_ > kMostLiftError * size_) return {};
    const bool crosses = has_crossing_;
    if (crosses && !(step_clear() && settle())) return {};
    const std::optional<F> move = shortest_lift(2 * error_);
    if (!move) return {};

    Lift lift = {rotation_ * search_.to_mesh(-*move), norm(search_.to_mesh({2 * error_}))};
    lift.is_nearly_shortest = crosses ? is_even(*move) : norm(*move) <= longest_short_move();
    list_contacts(*move, lift.triangles);
    if (lift.triangles.empty()) return {};
    return lift;
  }

 private:
  bool gather(double margin) {
    const float limit = search_.limit_for(margin);
    search_.gather(margin, [&](NearTriangles& near) {
      const float tolerance = kSkewSlack * size_ + near.error;
      if (core_.kind() != ConvexCore::Kind::kPoint) {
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
    return sets_.size() < kMostSets;
  }

  unsigned crossing_lanes(const NearTriangles& near) const {
    return near.lanes & bits(near.gaps.lower < Floats(2 * (kSkewSlack * size_ + near.error)));
  }

  /// Finds a first move that parts every triangle from the core, however long.
  bool step_clear() {
    Vec3<Floats> sum;
    for (NearTriangles& near : sets_) {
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
    for (const NearTriangles& near : sets_) {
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
      if (round == kMostRounds ||
          turn2 <= square(kSettledLift) * squared_norm(*next) * squared_norm(measured_at_))
        return true;
      measured_at_ = *next;
    }
  }

  void measure() {
    const Vec3<Floats> move = in_all_lanes<Floats>(measured_at_);
    for (NearTriangles& near : sets_) {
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
    Clearing active[kMostPivots];
    F move;
    for (int count = 0; count < kMostPivots;) {
      const NearTriangles* worst = nullptr;
      float least_slack = -error_ / 4;
      Floats slacks = 0;
      for (const NearTriangles& near : sets_) {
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
    for (const NearTriangles& near : sets_)
      nearest = min(nearest, select(Floats::from_bits(near.lanes), near.gaps.lower, nearest));
    const float depth = max(radius_ - least(nearest)[0], 0);
    return float{1 + kContactOptimality} * (depth + 2 * error_);
  }

  /// A surface with no rim and no slope beyond 45° lets a shape out no more than √2 times sooner to
  /// the side. The way out through the other side is longer if the overlap is shallow, and if the
  /// shape's centre sees every triangle from the side that it leaves by.
  bool is_even(const F& move) const {
    if (move == F{}) return true;
    const Vec3<Floats> way = in_all_lanes<Floats>(normalized(move));
    if (norm(move) > (radius_ + core_.extent(way, 1)[0]) / 2) return false;
    const Creases& creases = mesh_.creases();
    for (const NearTriangles& near : sets_) {
      const unsigned touching = near.lanes & bits(near.gaps.lower < Floats(radius_ + error_));
      const Floats cosine = dot(normal_from_origin(near.triangles), way);
      if ((touching & ~bits(cosine >= Floats(kEvenSurface))) != 0) return false;
      for (const int lane : LanesOf(touching)) {
        if (creases.owned(near.indices[lane]).is_at_rim) return false;
      }
    }
    return true;
  }

  void list_contacts(const F& move, std::vector<std::int32_t>& triangles) const {
    // A point has a contact only where it is nearest. Anything longer may lie flat on a face.
    const auto most_rise = static_cast<float>(core_.kind() == ConvexCore::Kind::kPoint
                                                  ? kMostRiseAtEdge
                                                  : kMostRiseAtFace + kRiseErrorF32);
    const Vec3<Floats> step = in_all_lanes<Floats>(move - measured_at_);
    triangles.reserve(kWidth);
    for (const NearTriangles& near : sets_) {
      // The axes were measured somewhere else, and a step across one may turn it.
      const Vec3<Floats>& axis = near.gaps.axis;
      const Floats gap = near.gaps.lower + dot(axis, in_all_lanes<Floats>(measured_at_));
      const Floats turn =
          (norm(cross(step, axis)) + kSkewSlack * size_ + near.error) * reciprocal(gap);
      const Floats allowed = turn + most_rise;
      const Floats lean = norm(cross(normal_from_origin(near.triangles), axis));
      const unsigned off_face = bits(lean > allowed);
      for (const int lane : LanesOf(near.lanes)) {
        const std::int32_t index = near.indices[lane];
        if ((off_face >> lane & 1) == 0 || !rises(index, lane_of(axis, lane), allowed[lane]))
          triangles.push_back(index);
      }
    }
  }

  /// Whether the mesh rises against `axis` by more than `slope`, from the vertex or the edge of a
  /// triangle that leads that way.
  bool rises(std::int32_t index, const F& axis, double slope) const {
    const Vec3<double> normal = normalized(search_.to_mesh(-axis));
    const Triangle<double> t = mesh_.triangle(index);
    const int top = largest_axis(heights(shifted(t, -t.a), normal));
    const auto rises_along = [&](const Vec3<double>& edge, double sine) {
      return square(max(dot(edge, normal), 0)) > square(sine) * squared_norm(edge);
    };
    // An edge at the top corner that is nearly level may hold the witness.
    bool has_level_edge = false;
    for (const int edge : {top, next_corner(next_corner(top))}) {
      const int other = edge == top ? next_corner(top) : edge;
      if (rises_along(t[top] - t[other], kRiseErrorF32)) continue;
      has_level_edge = true;
      const std::int32_t far = mesh_.adjacency().far_vertices(index)[edge];
      if (far == kNoIndex ||
          !rises_along(Edge<double>(t[top], t[other]).across(mesh_.vertices[far] - t[top]), slope))
        return false;
    }
    if (has_level_edge) return true;
    const Creases& creases = mesh_.creases();
    return std::ranges::any_of(
        creases.ring(creases.welded(mesh_.triangles[index][top])),
        [&](std::int32_t next) { return rises_along(mesh_.vertices[next] - t[top], slope); });
  }

  const MeshData& mesh_;
  const Mat3<double>& rotation_;
  ConvexSearch search_;
  const ConvexCore& core_;
  float radius_;
  float size_;
  std::vector<NearTriangles> sets_;
  /// Bounds the rounding of their gaps.
  float error_ = 0;
  /// Whether any triangle is too near to the core to have an axis.
  bool has_crossing_ = false;
  /// The move at which the axes were found.
  F measured_at_;
};

}  // namespace

std::optional<Lift> find_lift(const ShapeRef& surface, const ShapeRef& convex, double margin) {
  const Mesh* const mesh = surface.surface().mesh();
  const std::optional<BoxedCore> core =
      convex.proxy().visit([](const auto& proxy) { return boxed_core(proxy); });
  if (!core) return {};
  return LiftSearch(mesh->data(), surface, *core, convex.pose).run(margin);
}

}  // namespace abut::detail
