// The largest ball in two solids, by branch and bound over boxes of possible centres.
//
// If a ball of radius r about x is in both, then x + r u is in one and x - r u in the other, for
// any unit u. So a box holds no such centre if the solids are apart there once they are pulled
// apart by 2 r. That clears a whole mating face at once, however it is tessellated. Where the ball
// is wedged between three faces or more, a weighted mean of the distances to those bounds it
// instead.
#include <abut/bvh/volumes/box_tests.hpp>
#include <abut/clash/classify.hpp>
#include <abut/clash/inscribed_ball.hpp>
#include <abut/clash/patch.hpp>
#include <abut/narrow/triangle/exact.hpp>
#include <abut/shapes/kdop.hpp>

#include <algorithm>
#include <queue>

namespace abut::detail {
namespace {

/// The search proves that no ball is this many times as large as the best that it has found.
constexpr double kLargerBy = 1.05;
/// While the best is still too small to count, the search proves more.
constexpr double kLargerAtFloor = 1.002;
/// A cell is split as if depths changed by at least this much per length along each axis.
constexpr double kLeastChange = 0.25;
constexpr int kMostExamined = 400'000;

/// A member as it is seen from one point.
class PointSample {
 public:
  /// The normal points outwards.
  SurfacePoint<double> nearest;

  PointSample(const Member& member, const Point3& point)
      : nearest(member.nearest_to(point)), member_(member), point_(point) {}

  bool is_inside() const { return member_.is_inside(point_); }

 private:
  const Member& member_;
  Point3 point_;
};

/// `b` is a solid. If `a` is a surface, the ball has its centre on that, and lies only in `b`.
class BallSearch {
 public:
  BallSearch(const Member& a, const Member& b, double touch)
      : a_(a), b_(b), is_solid_(has_volume(a.shape)), floor_(is_solid_ ? touch / 2 : touch) {}

  Overlap run() {
    region_ = intersection(loose_bounds(a_.shape), loose_bounds(b_.shape));
    if (!is_bounded(region_)) {  // two unbounded shapes are measured near where they meet
      const Point3 meeting = pair_distance(a_.shape, b_.shape, {.depth = Depth::kPieces}).point_a;
      region_ = intersection(region_, grown(Aabb<double>{meeting, meeting}, 1e5 * floor_ + 1));
    }
    floor_ = max(floor_, kNoThickness * max_norm(region_.max - region_.min) +
                             64 * kDoubleSlack * max_norm(region_.max));
    cells_.push({kInfinity<double>, region_});
    for (int count = 0; !cells_.empty() && cells_.top().bound > radius(); ++count) {
      if (count == kMostExamined) return result(false);
      const Aabb<double> cell = cells_.top().box;
      cells_.pop();
      examine(intersection(cell, grown(is_solid_ ? region_ : loose_bounds(b_.shape), -radius())));
    }
    return result(true);
  }

 private:
  struct Cell {
    double bound;
    Aabb<double> box;

    bool operator<(const Cell& other) const { return bound < other.bound; }
  };

  /// The radius to rule out.
  double radius() const {
    return best_ > floor_ ? kLargerBy * best_ : max(floor_, kLargerAtFloor * best_);
  }
  Overlap result(bool converged) const {
    return {is_solid_ ? 2 * best_ : best_, center_, converged};
  }

  void try_center(const Point3& point) {
    const PointSample second(b_, point);
    if (second.nearest.distance <= best_) return;
    const PointSample first(a_, point);
    const double depth =
        min(second.nearest.distance, is_solid_ ? first.nearest.distance : kInfinity<double>);
    if (depth <= best_ || !second.is_inside() || (is_solid_ && !first.is_inside())) return;
    best_ = depth;
    center_ = point;
  }

  /// Tries the middle of the way from a point of one surface straight through both solids.
  void try_chord(const SurfacePoint<double>& from) {
    const double start = max(best_, floor_) / 2;
    const Ray<double> ray = {from.point - from.normal * start, -from.normal};
    const double length = start + shape_raycast(b_.shape, ray, kInfinity<double>).t;
    const double shortest = min(length, start + shape_raycast(a_.shape, ray, length).t);
    if (shortest > 2 * best_ && shortest < kInfinity<double>)
      try_center(from.point - from.normal * (shortest / 2));
  }

  void examine(const Aabb<double>& cell) {
    if (!(min_component(cell.max - cell.min) >= 0)) return;
    const Point3 center = centroid(cell);
    const double size = norm(half_extents(cell));
    const PointSample first(a_, center);
    const PointSample second(b_, center);
    // Depth changes no faster than position.
    const auto is_too_far_outside = [&](const PointSample& sample) {
      return sample.nearest.distance + radius() > size && !sample.is_inside();
    };
    const double bound =
        size + min(second.nearest.distance, is_solid_ ? first.nearest.distance : kInfinity<double>);
    if (bound <= radius() ||
        (is_solid_ ? is_too_far_outside(first) : first.nearest.distance > size) ||
        is_too_far_outside(second))
      return;

    try_center(is_solid_ ? center : first.nearest.point);
    if (is_solid_) {
      try_chord(first.nearest);
      try_chord(second.nearest);
    }
    if (bound <= radius() || size < radius() / 1024 || is_cleared(cell, first, second)) return;
    // Depths change little along a ridge, so cells may be long there.
    const Point3 change =
        max(abs(first.nearest.normal), abs(second.nearest.normal), uniform(kLeastChange));
    const int axis = largest_axis(times(cell.max - cell.min, change));
    Aabb<double> halves[] = {cell, cell};
    halves[0].max[axis] = halves[1].min[axis] = center[axis];
    for (const Aabb<double>& half : halves) cells_.push({bound, half});
  }

  bool is_cleared(const Aabb<double>& cell, const PointSample& first,
                  const PointSample& second) const {
    const double r = radius();
    const auto patch_b = b_.patch(true, cell, r, second.nearest);
    const auto patch_a = patch_b ? a_.patch(is_solid_, cell, r, first.nearest) : nullptr;
    if (!patch_a) return false;
    const Patch& a = *patch_a;
    const Patch& b = *patch_b;
    if (is_solid_ && min_component(cell.max - cell.min) < 4 * r) {
      std::vector<CornerValues> depths;
      for (const Patch* patch : {&a, &b}) patch->add_depth_bounds(kMostBlended / 2, depths);
      if (blend_stays_below(depths, r)) return true;
    }
    const Point3& out_of_a = first.nearest.normal;
    const Point3& out_of_b = second.nearest.normal;
    const auto part_along = [&](const Point3& u) {
      return are_apart(a, is_solid_ ? u * r : Point3{}, b, u * -r, u);
    };
    const Point3 common = normalized(a.facing() - b.facing(), -out_of_b);
    if (part_along(common) || (!(common == -out_of_b) && part_along(-out_of_b))) return true;
    if (!is_solid_) return false;
    // Either solid alone may be too thin here.
    const auto is_thin = [&](const Patch& patch, const Point3& u) {
      return are_apart(patch, u * r, patch, u * -r, u);
    };
    return part_along(out_of_a) || (first.nearest.distance < r && is_thin(a, out_of_a)) ||
           (second.nearest.distance < r && is_thin(b, out_of_b));
  }

  const Member& a_;
  const Member& b_;
  bool is_solid_;
  double floor_;
  Aabb<double> region_;
  std::priority_queue<Cell> cells_;
  double best_ = 0;
  Point3 center_;
};

/// The longest move, to within 5%, after which two surfaces still meet in each of 28 directions.
Overlap untangling_move(const ShapeRef& a, const ShapeRef& b, double touch) {
  const Distance<double> meeting =
      pair_distance(a, b, {.max_distance = 0, .depth = Depth::kPieces});
  if (meeting.distance > 0) return {};
  std::vector<Point3> directions = {meeting.normal};
  for (int k = 0; k < Kdop<26>::kDirections; ++k)
    directions.push_back(normalized(cast<double>(Kdop<26>::direction(k))));
  const auto holds = [&](double length) {
    const auto meets_after = [&](const Point3& move) {
      return pair_intersects(a, {b.shape, {b.pose.position + move, b.pose.rotation}});
    };
    return std::ranges::all_of(directions, [&](const Point3& u) {
      return meets_after(u * length) && meets_after(u * -length);
    });
  };
  double length = max(touch, kNoThickness * max_norm(meeting.point_a) + kLeastPadding) * kLargerBy;
  if (!holds(length)) return {};
  for (const double factor : {2.0, 1.2, kLargerBy}) {
    while (length < 1e12 && holds(length * factor)) length *= factor;
  }
  return {length, meeting.point_a};
}

Overlap member_overlap(const Member& a, const Member& b, double touch) {
  if (is_empty(loose_bounds(a.shape)) || is_empty(loose_bounds(b.shape))) return {};
  if (has_volume(b.shape)) return BallSearch(a, b, touch).run();
  return has_volume(a.shape) ? BallSearch(b, a, touch).run()
                             : untangling_move(a.shape, b.shape, touch);
}

}  // namespace

Overlap measure_overlap(const ShapeRef& a, const ShapeRef& b, double touch) {
  Overlap most;
  for_members_near(a, b, [&](const Member& first) {
    for_members_near(b, first.shape, [&](const Member& second) {
      const Overlap own = member_overlap(first, second, touch);
      most = {max(most.thickness, own.thickness),
              own.thickness > most.thickness ? own.center : most.center,
              most.converged && own.converged};
    });
  });
  return most;
}

}  // namespace abut::detail
