// The largest ball in two solids, by carving away the places where a larger one cannot be centred.
//
// Those that remain are kept as convex cells. A cell is cut along the bodies' own planes, moved in
// by the radius to rule out, so the work follows the number of faces and not their lengths. Each
// centre that is found raises that radius, and the search ends when no cell is left.
#include <abut/bvh/volumes/box_tests.hpp>
#include <abut/clash/ball/body.hpp>
#include <abut/clash/ball/search.hpp>
#include <abut/clash/classify.hpp>
#include <abut/narrow/triangle/filter.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/shapes/nearest.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// The search proves that no ball is this many times as large as the best that it has found.
constexpr double kLargerBy = 1.05;
/// While the best is still too small to count, the search proves more.
constexpr double kLargerAtFloor = 1.002;
/// For each cell that it starts from.
constexpr int kMostSteps = 400'000;

using Point3 = Vec3<double>;

struct BallCell {
  ConvexCell centers;
  /// Three axes for a box around it, and the normal of the plane that it was last split by.
  Vec3<Doubles> directions;
  std::array<NearTriangles, 2> near = {};
};

/// The triangle, or the point of a convex shape, that is nearest to some point.
struct NearestFeature {
  double distance = kInfinity<double>;
  std::optional<Triangle<double>> triangle = {};
};

Point3 step_to(const Triangle<double>& triangle, const Point3& from) {
  return nearest_to_origin(shifted(triangle, -from));
}

Vec3<Doubles> axes_in_lanes(const Mat3<double>& axes) {
  Vec3<Doubles> directions = splat<Doubles>(axes.z);
  for (int k = 0; k < 2; ++k) set_lane(directions, k, axes[k]);
  return directions;
}

class BallSearch {
 public:
  BallSearch(const ShapeRef& a, const ShapeRef& b, const Aabb<double>& region, double floor)
      : origin_(centroid(region)),
        region_(shifted(region, -origin_)),
        bodies_{BallBody(a, origin_), BallBody(b, origin_)},
        first_solid_(has_volume(a) ? 0 : 1),
        floor_(floor) {
    set_goal();
  }

  Overlap run() {
    const BallBody& a = bodies_[0];
    const Vec3<Doubles> directions = axes_in_lanes(rotation_for_boxes());
    if (first_solid_ == 0 || a.is_convex) {
      search({ConvexCell(region_), directions});
    } else {
      search_near(a.shape.surface(), a.shape.pose, {as_box(shifted(region_, origin_))},
                  Collector(0),
                  [&](std::int32_t index) { search({ConvexCell(a.triangle(index)), directions}); });
    }
    return {first_solid_ == 0 ? 2 * best_ : best_, origin_ + center_, converged_};
  }

 private:
  /// That of the smaller body, whose bounds shape the cells most.
  Mat3<double> rotation_for_boxes() const {
    const auto size = [](const BallBody& body) {
      return norm(half_extents(loose_bounds(body.shape)));
    };
    const Mat3<double>& rotation =
        bodies_[size(bodies_[0]) < size(bodies_[1]) ? 0 : 1].shape.pose.rotation;
    const Point3 x = normalized(rotation.x);
    const Point3 z = normalized(cross(x, rotation.y));
    return {x, cross(z, x), z};
  }

  void set_goal() {
    const double to_prove =
        best_ > floor_ ? kLargerBy * best_ : max(floor_, kLargerAtFloor * best_);
    goal_.slack = min(to_prove - best_, to_prove / 64) / 16;
    goal_.radius = to_prove - 3 * goal_.slack;
  }

  void search(BallCell start) {
    for (int k = first_solid_; k < 2; ++k) {
      if (!bodies_[k].is_convex) bodies_[k].clip_to_bounds(start.centers, goal_.radius);
    }
    pending_.push_back(std::move(start));
    for (int steps = 0; !pending_.empty() && converged_;) {
      BallCell cell = std::move(pending_.back());
      pending_.pop_back();
      while (!cell.centers.empty() && converged_) {
        poll_interrupt();
        examine(cell);
        converged_ = ++steps < kMostSteps;
      }
    }
    pending_.clear();
  }

  /// Takes a step that shrinks the cell or raises the goal. Pieces of it may become pending.
  void examine(BallCell& cell) {
    if (clip_by_tangents(cell)) return;
    const Prism* to_subtract = nullptr;
    std::size_t fewest = SIZE_MAX;
    for (const int k : simpler_first()) {
      if (k < first_solid_ || bodies_[k].is_convex) continue;
      const Prism* const prism = carve_by_list(cell, k);
      if (cell.centers.empty()) return;
      if (prism == nullptr || cell.near[k].prisms.size() >= fewest) continue;
      to_subtract = prism;
      fewest = cell.near[k].prisms.size();
    }
    if (to_subtract != nullptr && is_listed(cell)) return subtract(cell, *to_subtract);
    examine_center(cell, to_subtract);
  }

  std::array<int, 2> simpler_first() const {
    const auto pieces = [&](int k) {
      return bodies_[k].is_convex ? 0 : bodies_[k].shape.surface().piece_count();
    };
    return pieces(0) <= pieces(1) ? std::array{0, 1} : std::array{1, 0};
  }

  bool is_listed(const BallCell& cell, int k) const {
    return k < first_solid_ || bodies_[k].is_convex || cell.near[k].reach > 0;
  }
  bool is_listed(const BallCell& cell) const { return is_listed(cell, 0) && is_listed(cell, 1); }

  /// A convex body rules out a half-space at each centre that is not deep enough in it.
  bool clip_by_tangents(BallCell& cell) const {
    for (int k = 0; k < 2; ++k) {
      if (!bodies_[k].is_convex) continue;
      const Point3 center = cell.centers.center();
      SurfacePoint<double> nearest = bodies_[k].nearest_to(center);
      if (k >= first_solid_ && nearest.distance > 0 && bodies_[k].contains(center))
        nearest.normal = -nearest.normal;
      const double level =
          dot(nearest.point, nearest.normal) - (k < first_solid_ ? -goal_.slack : goal_.radius);
      if (dot(center, nearest.normal) <= level + goal_.slack) continue;
      cell.centers.clip(nearest.normal, level);
      return true;
    }
    return false;
  }

  static Box<double> box_around(const BallCell& cell) {
    const Projections own(cell.centers, cell.directions);
    Box<double> box;
    for (int k = 0; k < 3; ++k) {
      box.axes[k] = get_lane<double>(cell.directions, k);
      box.center += box.axes[k] * ((own.low[k] + own.high[k]) / 2);
      box.half_extents[k] = (own.high[k] - own.low[k]) / 2;
    }
    return box;
  }

  /// Brings a surface's list up to date, and cuts the cell by it as far as that takes no split.
  /// Returns the best prism to subtract, if there is one.
  const Prism* carve_by_list(BallCell& cell, int k) {
    BallBody& body = bodies_[k];
    NearTriangles& near = cell.near[k];
    if (near.reach < goal_.radius) body.gather(box_around(cell), goal_.radius, near);
    if (near.reach == 0) return nullptr;
    Survey survey = sift(cell, near);
    if (body.clip_by_supporting_planes(cell.centers, near, goal_)) {
      if (cell.centers.empty()) return nullptr;
      survey = sift(cell, near);
    }
    if (!survey.is_crossed && !near.is_wholly_inside) {
      const std::optional<Point3> inner = body.inner_point(cell.centers);
      if (!inner) cell.centers = {};
      near.is_wholly_inside = inner && !body.has_holes();
    }
    return survey.to_subtract;
  }

  struct Survey {
    bool is_crossed = false;
    const Prism* to_subtract = nullptr;
  };

  /// Drops the triangles that are beyond the goal, by separating axes.
  Survey sift(const BallCell& cell, NearTriangles& near) const {
    const auto [radius, slack] = goal_;
    const Projections own(cell.centers, cell.directions);
    Survey survey;
    double most_covered = 0;
    std::erase_if(near.prisms, [&](const Prism* prism) {
      const double box_gap =
          greatest(own.gaps_to(Projections(prism->triangle, cell.directions)))[0];
      if (box_gap >= radius - slack) return true;
      const Projections across(cell.centers, prism->directions);
      const Doubles gaps = prism->extents.gaps_to(across);
      const double side_gap = max(gaps[1], gaps[2], gaps[3]);
      if (max(gaps[0], side_gap) >= radius - slack) return true;
      if (side_gap >= -slack) return false;
      const bool crosses = max(gaps[0], box_gap) < -slack;
      survey.is_crossed = survey.is_crossed || crosses;
      // A narrow prism would only cut a cell into slices, where the ball covers more than it does.
      const Doubles common =
          min(across.high, prism->extents.high) - max(across.low, prism->extents.low);
      const Doubles widths = prism->extents.high - prism->extents.low;
      const double covered =
          min(common[1], common[2], common[3]) * max(common[1], common[2], common[3]) +
          kTiny<double>;
      if ((crosses || min(widths[1], widths[2], widths[3]) > radius) && covered > most_covered) {
        most_covered = covered;
        survey.to_subtract = prism;
      }
      return false;
    });
    return survey;
  }

  /// Makes what lies beyond a plane pending, unless it is too thin to matter.
  void set_aside(BallCell& cell, const Point3& normal, double level) {
    if (cell.centers.empty() ||
        dot(cell.centers.support(normal), normal) <= level + goal_.slack / 2)
      return;
    set_lane(cell.directions, 3, normal);
    pending_.push_back({cell.centers.split(normal, level), cell.directions, cell.near});
  }

  /// Every point of a prism as high as the goal, to both sides, is too near to its triangle.
  void subtract(BallCell& cell, const Prism& prism) {
    const Point3 normal = get_lane<double>(prism.directions, 0);
    const auto first_piece = std::ssize(pending_);
    set_aside(cell, normal, prism.extents.high[0] + goal_.radius);
    set_aside(cell, -normal, goal_.radius - prism.extents.low[0]);
    for (int k = 1; k < 4; ++k)
      set_aside(cell, get_lane<double>(prism.directions, k), prism.extents.high[k]);
    // Those that are far from the plane may hold large balls, so they go first.
    std::reverse(pending_.begin() + first_piece, pending_.end());
    cell.centers = {};
  }

  NearestFeature nearest_in(const BallCell& cell, int k, const Point3& point) const {
    const BallBody& body = bodies_[k];
    NearestFeature nearest;
    if (!body.is_convex) {
      for (const Prism* const prism : cell.near[k].prisms) {
        const Doubles along = dot(splat<Doubles>(point), prism->directions);
        if (greatest(max(along - prism->extents.high, prism->extents.low - along))[0] >=
            nearest.distance)
          continue;
        const double distance = norm(step_to(prism->triangle, point));
        if (distance < nearest.distance) nearest = {distance, prism->triangle};
      }
      if (nearest.distance < cell.near[k].reach - 4 * goal_.slack) return nearest;
    }
    const SurfacePoint<double> found = body.nearest_to(point);
    if (body.is_convex) return {found.distance};
    return {found.distance, body.triangle(found.triangle)};
  }

  /// The cell's centre; or, in a solid with holes that does not hold that, a point that it holds.
  Point3 sample_of(const BallCell& cell) const {
    Point3 point = cell.centers.center();
    for (int k = first_solid_; k < 2; ++k) {
      if (bodies_[k].has_holes() && is_listed(cell) && !bodies_[k].contains(point))
        point = bodies_[k].inner_point(cell.centers).value_or(point);
    }
    return first_solid_ == 1 && bodies_[0].is_convex ? bodies_[0].nearest_to(point).point : point;
  }

  void examine_center(BallCell& cell, const Prism* to_subtract) {
    const Point3 point = sample_of(cell);
    double size = 0;
    for (const auto& vertex : cell.centers.vertices())
      size = max(size, squared_norm(vertex.point - point));
    size = sqrt(size);
    NearestFeature nearest;
    NearestFeature unlisted;
    bool is_inside = true;
    for (int k = first_solid_; k < 2; ++k) {
      const NearestFeature own = nearest_in(cell, k, point);
      if (own.triangle && own.distance < goal_.radius && is_covered(cell, *own.triangle)) {
        cell.centers = {};
        return;
      }
      const bool matters = own.distance > best_ || own.distance + goal_.radius > size;
      if (matters && !cell.near[k].is_wholly_inside && !bodies_[k].contains(point)) {
        is_inside = false;
        // Depth changes no faster than position.
        if (own.distance + goal_.radius > size &&
            (!bodies_[k].has_holes() || size < goal_.radius)) {
          cell.centers = {};
          return;
        }
      }
      if (own.distance < nearest.distance) nearest = own;
      if (!is_listed(cell, k) && own.distance < unlisted.distance) unlisted = own;
    }
    if (is_inside && nearest.distance > best_ + goal_.slack) {
      best_ = nearest.distance;
      center_ = point;
      return climb();
    }
    if (to_subtract != nullptr) return subtract(cell, *to_subtract);
    if (is_inside && nearest.triangle && (is_listed(cell) || size < kNearSize * goal_.radius))
      return split_by_tangent(cell, *nearest.triangle, point);
    bisect(cell, unlisted.triangle);
  }

  /// From the nearest point of either solid's surface to `point`.
  Point3 clearance_at(const Point3& point) const {
    Point3 shortest = point - bodies_[1].nearest_to(point).point;
    if (first_solid_ == 1) return shortest;
    const Point3 other = point - bodies_[0].nearest_to(point).point;
    return squared_norm(other) < squared_norm(shortest) ? other : shortest;
  }

  /// Moves the best centre uphill, so that the goal rises in a few large steps. Each move is
  /// shorter than the radius, so it crosses no triangle. One that fails bends the direction away
  /// from the surface that it ran into.
  void climb() {
    constexpr int kMostFailures = 4;
    Point3 center = center_;
    double radius = best_;
    Point3 direction = normalized(clearance_at(center));
    double stride = 0.99;
    for (int failures = 0; failures < kMostFailures && first_solid_ == 0;) {
      const Point3 next = center + normalized(direction) * (stride * radius);
      const Point3 clearance = clearance_at(next);
      if (norm(clearance) > 1.02 * radius && max_norm(next) < max_norm(region_.max)) {
        center = next;
        radius = norm(clearance);
        continue;
      }
      ++failures;
      const Edge<double> between(direction, normalized(clearance));
      const Point3 bent = between.at(between.nearest_t(-direction));
      if (norm(bent) > 0.1) direction = bent;
      stride /= 2;
    }
    const auto holds = [&](const BallBody& body) {
      return !body.has_holes() || body.contains(center);
    };
    if (radius > best_ && holds(bodies_[0]) && holds(bodies_[1])) {
      best_ = radius;
      center_ = center;
    }
    set_goal();
  }

  /// The distance to a triangle is convex, so it is greatest at a vertex.
  bool is_covered(const BallCell& cell, const Triangle<double>& triangle) const {
    return std::ranges::all_of(cell.centers.vertices(), [&](const auto& vertex) {
      return squared_norm(step_to(triangle, vertex.point)) <= square(goal_.radius + goal_.slack);
    });
  }

  /// Splits along a plane that touches the rounded triangle: the one that faces `point` if that
  /// parts off anything, or else the one that faces the farthest vertex.
  void split_by_tangent(BallCell& cell, const Triangle<double>& triangle, const Point3& point) {
    const double radius = (3 * goal_.radius + best_) / 4;
    Point3 normal = normalized(-step_to(triangle, point));
    const auto top = [&] { return max_component(heights(triangle, normal)); };
    if (dot(cell.centers.support(normal), normal) <= top() + goal_.radius) {
      Point3 longest;
      for (const auto& vertex : cell.centers.vertices()) {
        const Point3 step = step_to(triangle, vertex.point);
        if (squared_norm(step) > squared_norm(longest)) longest = step;
      }
      normal = normalized(-longest);
    }
    set_aside(cell, normal, top() + radius);
  }

  /// Halves the cell across a triangle's length, along it or parallel to it. A cut across a long
  /// triangle and its like would leave them all on both sides.
  void bisect(BallCell& cell, const std::optional<Triangle<double>>& guide) {
    double length = 0;
    if (guide) {
      Point3 along;
      for (int k = 0; k < 3; ++k) {
        const Point3 edge = (*guide)[next_corner(k)] - (*guide)[k];
        if (squared_norm(edge) > squared_norm(along)) along = edge;
      }
      length = norm(along);
      const Point3 x = normalized(along);
      const Point3 y =
          normalized(cross(normalized(area_normal(*guide)), x), Mat3<double>::from_z(x).x);
      const Point3 z = normalized(cross(x, y));
      cell.directions = axes_in_lanes({x, cross(z, x), z});
    }
    const Box<double> box = box_around(cell);
    Point3 worth = box.half_extents;
    if (worth.x < length) worth.x *= kLongWeight;
    const Point3 normal = box.axes[largest_axis(worth)];
    set_aside(cell, normal, dot(box.center, normal));
  }

  static constexpr double kNearSize = 4;
  static constexpr double kLongWeight = 0.125;

  Point3 origin_;
  Aabb<double> region_;
  std::array<BallBody, 2> bodies_;
  /// 1 if the first body has no volume.
  int first_solid_;
  double floor_;
  BallGoal goal_;
  std::vector<BallCell> pending_;
  double best_ = 0;
  Point3 center_;
  bool converged_ = true;
};

}  // namespace

Overlap inscribed_ball(const ShapeRef& a, const ShapeRef& b, double touch) {
  const double floor = has_volume(a) ? touch / 2 : touch;
  Aabb<double> region = intersection(loose_bounds(a), loose_bounds(b));
  if (!(min_component(region.max - region.min) >= 0)) return {};
  if (!is_bounded(region)) {  // two unbounded shapes are measured near where they meet
    const Point3 meeting = pair_distance(a, b, {.depth = Depth::kPieces}).point_a;
    region = intersection(region, grown(Aabb<double>{meeting, meeting}, 1e5 * floor + 1));
  }
  const double noise = kNoThickness * max_norm(region.max - region.min) +
                       1024 * kDoubleSlack * max(max_norm(region.min), max_norm(region.max)) +
                       kLeastPadding;
  return BallSearch(a, b, region, max(floor, noise)).run();
}

}  // namespace abut::detail
