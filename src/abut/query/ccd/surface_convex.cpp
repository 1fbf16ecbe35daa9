// The first contact of a surface and a convex shape. In the surface's frame, each corner of a box
// around the shape's core moves almost in a straight line. So the gap along any axis stays above
// the chord between its first and last values, and that gives a window of time in which it may be
// closed. The tree and then eight triangles at a time are filtered by such windows, in float, and
// the triangles that remain are cast against earliest first.
#include <abut/mesh/search/leaf_source.hpp>
#include <abut/query/ccd/first_contact.hpp>
#include <abut/query/composite/facets.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::detail {
namespace {

/// A box, which may be skewed, by its centre and the steps from there to three of its faces.
template <class Real>
struct CoreBox {
  Vec3<Real> center;
  Mat3<Real> arms;
};

/// How the box around a convex shape's core moves through the frame of a mesh over an interval.
struct CorePath {
  CoreBox<double> start;
  CoreBox<double> end;
  /// The shape is in contact only with what comes this near to the straight paths of the box.
  double radius;
  /// How many of the box's arms are not zero. They are the last ones.
  int arm_count;
  bool turns;

  CorePath(const SweptShape& mesh, const SweptShape& convex, const TimeInterval& interval)
      : turns(!mesh.motion.is_straight() || !convex.motion.is_straight()) {
    const auto [box, convex_radius] = box_around(convex.shape);
    const Vec3<double>& half = box.half_extents;
    const Mat3<double> arms = {box.axes.x * half.x, box.axes.y * half.y, box.axes.z * half.z};
    arm_count = half.x + half.y > 0 ? 3 : int{half.z > 0};
    const Pose<double> frame = mesh.at(interval.from).pose;
    const Mat3<double> back = inverse(frame.rotation);
    const auto seen_from = [&](const Vec3<double>& origin, const Mat3<double>& turn, double time) {
      const Pose<double> pose = convex.motion.at(time);
      return CoreBox<double>{turn * (pose * box.center - origin), turn * pose.rotation * arms};
    };
    start = seen_from(frame.position, back, interval.from);
    const Vec3<double> travel = convex.motion.travel - mesh.motion.travel;
    const double reach = sum_norm(box.center) + sum_norm(half);
    double bend = 0;
    if (turns) {
      const Pose<double> last = mesh.at(interval.to).pose;
      end = seen_from(last.position, inverse(last.rotation), interval.to);
      bend = path_bend(convex.motion, norm(box.center) + norm(half), mesh.motion, interval);
    } else {
      end = {start.center + back * travel * (interval.to - interval.from), start.arms};
    }
    const double lengths = reach + sum_norm(start.center) + sum_norm(mesh.shape.pose.position) +
                           sum_norm(frame.position) + sum_norm(convex.motion.start.position) +
                           sum_norm(convex.motion.travel) + sum_norm(mesh.motion.travel);
    // A curved shape is in contact a little sooner, as is one whose poses are only nearly rigid.
    radius = (convex_radius + interval.margin + bend) * (1 + kSkewSlack) + kSkewSlack * reach +
             (8 * kDoubleSlack + mesh.motion.skew) * lengths;
  }

  /// A box along the surface's axes that holds the shape as it goes from one centre to the other.
  SweptBox swept_bounds(const TimeInterval& interval) const {
    const Vec3<double> extent = max(abs(start.arms) * uniform(1.0), abs(end.arms) * uniform(1.0));
    return {
        {{start.center, extent}, radius}, end.center - start.center, interval.from, interval.to};
  }
};

/// The shares of an interval in which gaps that change steadily are all closed.
class ClosedWindow {
 public:
  /// `start` and `end` are the gaps at the ends of the interval.
  ABUT_INLINE void clip(Floats start, Floats end) {
    const Floats fall = start - end;
    const Floats crossing = start / max(abs(fall), Floats(kLeastDivisor<float>));
    const auto is_closing = fall >= Floats(0);
    enter_ = max(enter_, select(is_closing, crossing, Floats(0)));
    exit_ = min(exit_, select(is_closing, Floats(1), -crossing));
  }

  ABUT_INLINE Floats enter() const { return enter_; }
  /// Infinity where the window is empty.
  ABUT_INLINE Floats first() const {
    return select(enter_ <= exit_, enter_, Floats(kInfinity<float>));
  }

 private:
  Floats enter_ = 0;
  Floats exit_ = 1;
};

/// The windows of a node's boxes. Each side of the box around the path moves at its own speed.
class NodeFilter {
 public:
  /// Around the whole path.
  Aabb<float> region;

  NodeFilter(const TreeExtent& mesh, const CorePath& path) {
    const auto around = [&](const CoreBox<double>& box) {
      const Vec3<double> extent = abs(box.arms) * uniform(1.0) + uniform(path.radius);
      return Aabb<double>{box.center - mesh.center - extent, box.center - mesh.center + extent};
    };
    const Aabb<double> first = around(path.start);
    const Aabb<double> last = around(path.end);
    const double size = mesh.radius + max_norm(max(abs(first.min), abs(first.max))) +
                        max_norm(max(abs(last.min), abs(last.max)));
    const double padding = mesh.padding + kFloatSlack * size;
    const Aabb<double> all = grown(merge(first, last), padding);
    region = {cast<float>(all.min), cast<float>(all.max)};
    for (int k = 0; k < 3; ++k) {
      front_[k] = Side(first.max[k] + padding, last.max[k] - first.max[k], padding);
      back_[k] = Side(padding - first.min[k], first.min[k] - last.min[k], padding);
    }
  }

  ABUT_INLINE Floats keys(const Aabb<Floats>& boxes) const {
    Floats enter = 0;
    Floats exit = 1;
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      front_[k].clip(boxes.min[k], enter, exit);
      back_[k].clip(-boxes.max[k], enter, exit);
    }
    return select(enter <= exit, enter, Floats(kInfinity<float>));
  }

 private:
  /// A plane that moves steadily along its own normal.
  struct Side {
    float height = 0;
    float pace = 0;
    /// Infinite either way, to leave out the end of the window that this side does not set.
    float latest_enter = 0;

    Side() = default;
    /// It moves a little farther than `travel` rather than all but stand still.
    Side(double start, double travel, double padding)
        : height(static_cast<float>(start)),
          pace(static_cast<float>(1 / (abs(travel) < padding ? padding : travel))),
          latest_enter(copy_sign(kInfinity<float>, pace)) {}

    /// Keeps the times at which the plane is beyond `other`.
    ABUT_INLINE void clip(Floats other, Floats& enter, Floats& exit) const {
      const Floats crossing = (other - height) * pace;
      enter = max(enter, min(crossing, Floats(latest_enter)));
      exit = min(exit, max(crossing, Floats(latest_enter)));
    }
  };

  Side front_[3];
  Side back_[3];
};

/// The windows of a leaf's triangles, by the separating axes of a triangle and a box with `kArms`
/// arms. Lengths are from the box's first centre, as shares of the size of the leaf and the path.
template <int kArms, bool kTurns>
class TriangleFilter {
 public:
  ABUT_INLINE TriangleFilter(const TreeExtent& mesh, const TriangleLeaf& leaf,
                             const CorePath& path) {
    const Vec3<double> offset = leaf.origin - path.start.center;
    const Vec3<double> travel = path.end.center - path.start.center;
    const Vec3<double> extent = abs(path.start.arms) * uniform(1.0);
    const double scale = reciprocal(leaf.radius + sum_norm(offset) + sum_norm(travel) +
                                    sum_norm(extent) + path.radius + kLeastPadding);
    const auto scaled = [&](const Vec3<double>& v) ABUT_LAMBDA { return splat<Floats>(v * scale); };
    triangles_ = map_corners(leaf.triangles,
                             [&, from = scaled(offset)](const Vec3<Floats>& corner) ABUT_LAMBDA {
                               return corner * Floats(static_cast<float>(scale)) + from;
                             });
    travel_ = scaled(travel);
    ABUT_UNROLL
    for (int k = 0; k < kArms; ++k) {
      first_arms_[k] = scaled(path.start.arms[2 - k]);
      if constexpr (kTurns) last_arms_[k] = scaled(path.end.arms[2 - k]);
    }
    const double rounding = kDoubleSlack * (sum_norm(mesh.center) + mesh.radius) + kLeastPadding;
    radius_ = static_cast<float>((path.radius + rounding) * scale) + kFloatSlack;
  }

  /// The keys of `lanes`. Those that are found not to be below `limit` are taken out.
  ABUT_INLINE Floats keys(unsigned& lanes, float limit) {
    const auto any_left = [&]() ABUT_LAMBDA {
      return (lanes &= bits(window_.first() < Floats(limit))) != 0;
    };
    const auto& [a, b, c] = triangles_;
    const Vec3<Floats> edges[] = {b - a, c - b, a - c};
    clip(cross(edges[0], edges[1]));
    if (!any_left()) return window_.first();
    if constexpr (kArms == 3) {
      ABUT_UNROLL
      for (int k = 0; k < 3; ++k) clip(cross(arm(k), arm((k + 1) % 3)));
      if (!any_left()) return window_.first();
      for (int k = 0; k < 3; ++k) {
        ABUT_UNROLL
        for (const Vec3<Floats>& edge : edges) clip(cross(arm(k), edge));
      }
    } else {
      clip(toward_triangles());
      if (!any_left()) return window_.first();
      clip(toward_triangles());
    }
    return window_.first();
  }

 private:
  /// Where the windows open.
  ABUT_INLINE Vec3<Floats> arm(int k) const {
    if constexpr (kTurns) {
      return first_arms_[k] + (last_arms_[k] - first_arms_[k]) * min(window_.enter(), Floats(1));
    } else {
      return first_arms_[k];
    }
  }

  /// The way from a point or a segment to each triangle, as its window opens.
  ABUT_INLINE Vec3<Floats> toward_triangles() const {
    const Triangle<Floats> seen = shifted(triangles_, -(travel_ * min(window_.enter(), Floats(1))));
    if constexpr (kArms == 0) {
      return nearest_to_origin(seen);
    } else {
      const Vec3<Floats> half = arm(0);
      const Edge<Floats> core(-half, half);
      const Face<Floats> face(seen);
      // The nearest points are on an edge, or under the end that is nearer to the face.
      Vec3<Floats> best = face.below(half) - half;
      const auto offer = [&](const Vec3<Floats>& step) ABUT_LAMBDA {
        best = select(squared_norm(step) < squared_norm(best), step, best);
      };
      offer(face.below(-half) + half);
      ABUT_UNROLL
      for (const Edge<Floats>& edge : face.edges) offer(shortest_bridge(core, edge).step);
      return best;
    }
  }

  /// Any vector will do as an axis, since every length along it is measured.
  ABUT_INLINE void clip(const Vec3<Floats>& axis) {
    const Vec3<Floats> height = heights(triangles_, axis);
    Floats first = sqrt(dot(axis, axis)) * radius_ + kLeastPadding;
    Floats last = first;
    ABUT_UNROLL
    for (int k = 0; k < kArms; ++k) {
      first += abs(dot(first_arms_[k], axis));
      if constexpr (kTurns) last += abs(dot(last_arms_[k], axis));
    }
    if constexpr (!kTurns) last = first;
    const Floats travel = dot(travel_, axis);
    const Floats low = min_component(height);
    const Floats high = max_component(height);
    window_.clip(low - first, low - last - travel);
    window_.clip(-high - first, travel - high - last);
  }

  Triangle<Floats> triangles_;
  Vec3<Floats> travel_;
  Vec3<Floats> first_arms_[3];
  Vec3<Floats> last_arms_[3];
  Floats radius_;
  ClosedWindow window_;
};

using EarliestContact = ClosestCollector<FirstContact<double>>;

/// Keys are shares of the interval.
class SurfaceSweep : public Pruning<TimeShareKey> {
 public:
  SurfaceSweep(const SweptShape& surface, const TreeExtent& extent, const SweptShape& convex,
               const TimeInterval& interval, EarliestContact& earliest)
      : Pruning(earliest, {interval.from, interval.to}),
        surface_(surface),
        extent_(extent),
        convex_(convex),
        path_(surface, convex, interval),
        nodes_(extent, path_),
        interval_(interval),
        earliest_(earliest) {}

  void run(const TriangleBvh& mesh) {
    mesh_ = &mesh;
    traverse(mesh.ray_tree, *this);
  }

  void run(const LeafSource& source) {
    const Surface& surface = surface_.shape.surface();
    const auto test_index = [&](std::int32_t index, double share) {
      test(surface.triangle(index), index, share);
    };
    PrunedLeafSearch search(
        earliest_, TimeShareKey{interval_.from, interval_.to},
        [&](const Aabb<Floats>& boxes) { return keys(boxes); },
        [&](const TriangleLeaf& leaf, Ints indices, Pruning& pruning) {
          search_leaf(leaf, pruning,
                      [&](int lane, double share) { test_index(indices[lane], share); });
        });
    if (source.walk(nodes_.region, search)) return;
    source.search_long(path_.swept_bounds(interval_), earliest_,
                       [&](std::int32_t index) { test_index(index, 0); });
  }

  ABUT_INLINE Floats keys(const Aabb<Floats>& boxes) const { return nodes_.keys(boxes); }

  void leaf(int index) {
    search_leaf(mesh_->leaves[index], *this, [&](int lane, double share) {
      test(mesh_->triangle(index, lane), mesh_->leaf_triangles[index][lane], share);
    });
  }

 private:
  template <int kArms, bool kTurns>
  ABUT_OUTLINE Floats filter(const TriangleLeaf& leaf, unsigned& lanes, float most) const {
    return TriangleFilter<kArms, kTurns>(extent_, leaf, path_).keys(lanes, most);
  }

  ABUT_INLINE Floats shares_of(const TriangleLeaf& leaf, unsigned& lanes, float most) const {
    if (path_.arm_count == 0) return filter<0, false>(leaf, lanes, most);
    if (path_.arm_count == 1)
      return path_.turns ? filter<1, true>(leaf, lanes, most) : filter<1, false>(leaf, lanes, most);
    return path_.turns ? filter<3, true>(leaf, lanes, most) : filter<3, false>(leaf, lanes, most);
  }

  template <class Test>
  ABUT_INLINE void search_leaf(const TriangleLeaf& leaf, Pruning& pruning, const Test& test_lane) {
    unsigned lanes = leaf.used;
    const Floats shares = shares_of(leaf, lanes, pruning.limit);
    pruning.test_lanes(shares, lanes, [&](int lane) { test_lane(lane, shares[lane]); });
  }

  ABUT_OUTLINE void test(const Triangle<double>& triangle, std::int32_t index, double share) {
    TimeInterval rest = interval_.until(earliest_.bound());
    // The filter has done the first steps of conservative advancement.
    if (path_.turns) rest.from += share * (1 - kFloatSlack) * (rest.to - rest.from);
    FirstContact<double> first = convex_first_contact(
        {{AnyProxy<double>(triangle), surface_.shape.pose}, surface_.motion}, convex_, rest);
    if (!first.hit()) return;
    surface_.shape.surface().name_piece(index, first.gap.child_a, first.gap.triangle_a);
    earliest_.add(first, first.time, index);
    if (first.time == 0 && interval_.resting == nullptr && first.converged) earliest_.stop();
  }

  const SweptShape& surface_;
  const TreeExtent& extent_;
  const SweptShape& convex_;
  const TriangleBvh* mesh_ = nullptr;
  CorePath path_;
  NodeFilter nodes_;
  const TimeInterval& interval_;
  EarliestContact& earliest_;
};

}  // namespace

FirstContact<double> surface_convex_first_contact(const SweptShape& a, const SweptShape& b,
                                                  const TimeInterval& interval) {
  const Surface& surface = a.shape.surface();
  EarliestContact earliest(interval.last());
  if (const Mesh* const mesh = surface.mesh()) {
    SurfaceSweep(a, extent_of(mesh->data()), b, interval, earliest).run(mesh->data());
  } else if (const LeafSource* const source = surface.leaf_source()) {
    SurfaceSweep(a, source->extent, b, interval, earliest).run(*source);
  } else {
    return pieces_first_contact(a, b, interval);
  }
  return earliest.hit;
}

}  // namespace abut::detail
