// The first contact of two meshes. Over a short turn, the volumes of their trees move almost in
// straight lines, so each pair of them has a time before which it cannot touch. The trees are
// traversed earliest pair first, and the triangles that remain get conservative advancement.
#include <abut/query/ccd/first_contact.hpp>
#include <abut/query/composite/facets.hpp>

namespace abut::detail {
namespace {

/// How the boxes of one mesh move through the tree of another over an interval.
class BoxMotion {
 public:
  /// From the frame of the moving tree to that of the other, at the start.
  Pose<Floats> place;

  BoxMotion(const SweptShape& moving, const SweptShape& frame, const TimeInterval& interval) {
    const auto& own = data_as<MeshData>(moving.shape);
    const auto& other = data_as<MeshData>(frame.shape);
    const RelativeMotion motion(moving, frame, interval);
    const Pose<double> start = {motion.start * own.center - other.center, motion.start.rotation};
    const Pose<double> end = {motion.end * own.center - other.center, motion.end.rotation};
    place = splat<Floats>(start);
    step_ = splat<Floats>(end * inverse(start));
    turn_ = static_cast<float>(motion.turn);
    const double size = other.radius + own.radius + interval.margin + sum_norm(start.position) +
                        sum_norm(end.position);
    padding_ = static_cast<float>(interval.margin + motion.bend +
                                  (kFloatSlack + kSkewSlack) * size + motion.rounding) +
               kLeastPadding;
  }

  /// The share of the interval for which `box`, which is in the other's frame, misses each volume.
  ABUT_INLINE Floats free_share(const Box<Floats>& volumes, const Box<Floats>& box) const {
    return first_approach(volumes, box, step_ * box.center - box.center,
                          padding_ + turn_ * norm(box.half_extents));
  }

 private:
  Pose<Floats> step_;
  Floats turn_;
  Floats padding_;
};

using EarliestContact = ClosestCollector<FirstContact<double>>;

/// Keys are shares of the interval.
class MeshPairSweep : public Pruning<TimeShareKey> {
 public:
  MeshPairSweep(const SweptShape& a, const SweptShape& b, const TimeInterval& interval,
                EarliestContact& earliest)
      : Pruning(earliest, {interval.from, interval.to}),
        a_(a),
        b_(b),
        mesh_a_(data_as<MeshData>(a.shape)),
        mesh_b_(data_as<MeshData>(b.shape)),
        in_a_(b, a, interval),
        in_b_(a, b, interval),
        interval_(interval),
        earliest_(earliest) {}

  void run() {
    const RelativePose frames = {in_a_.place, in_b_.place};
    const auto search = [&](const auto& a, const auto& b) {
      PairTraversal(a, b, frames, *this).run();
    };
    const bool are_oriented =
        mesh_a_.volume == mesh_b_.volume && mesh_a_.volume == VolumeKind::kBox;
    are_oriented ? search(mesh_a_.tree, mesh_b_.tree) : search(mesh_a_.ray_tree, mesh_b_.ray_tree);
  }

  ABUT_INLINE Floats keys(const auto& volumes, const Box<Floats>& box) const {
    return in_a_.free_share(as_box(volumes), box);
  }
  ABUT_INLINE Floats keys_in_b(const auto& volumes, const Box<Floats>& box) const {
    return in_b_.free_share(as_box(volumes), box);
  }

  ABUT_OUTLINE void leaves(auto a, auto b) {
    const int leaf_a = leaf_index(a.child());
    const int leaf_b = leaf_index(b.child());
    const Box<Floats> boxes_a = as_box(mesh_a_.piece_boxes(leaf_a));
    const Box<Floats> boxes_b = as_box(mesh_b_.piece_boxes(leaf_b));
    const Box<Floats> a_in_b = moved(boxes_a, in_b_.place);
    test_lanes(keys(boxes_a, moved(b.template box<Floats>(), in_a_.place)),
               mesh_a_.leaves[leaf_a].used, [&](int i) {
                 test_lanes(keys_in_b(boxes_b, get_lane<Floats>(a_in_b, i)),
                            mesh_b_.leaves[leaf_b].used,
                            [&](int j) { test(leaf_a, i, leaf_b, j); });
               });
  }

 private:
  void test(int leaf_a, int lane_a, int leaf_b, int lane_b) {
    FirstContact<double> first = convex_first_contact(
        {{AnyProxy<double>(mesh_a_.triangle(leaf_a, lane_a)), a_.shape.pose}, a_.motion},
        {{AnyProxy<double>(mesh_b_.triangle(leaf_b, lane_b)), b_.shape.pose}, b_.motion},
        interval_.until(earliest_.bound()));
    first.gap.triangle_a = mesh_a_.leaf_triangles[leaf_a][lane_a];
    first.gap.triangle_b = mesh_b_.leaf_triangles[leaf_b][lane_b];
    earliest_.add(first, first.time);
  }

  const SweptShape& a_;
  const SweptShape& b_;
  const MeshData& mesh_a_;
  const MeshData& mesh_b_;
  BoxMotion in_a_;
  BoxMotion in_b_;
  TimeInterval interval_;
  EarliestContact& earliest_;
};

}  // namespace

FirstContact<double> mesh_pair_first_contact(const SweptShape& a, const SweptShape& b,
                                             const TimeInterval& interval) {
  EarliestContact earliest(interval.last());
  MeshPairSweep(a, b, interval, earliest).run();
  return earliest.hit;
}

}  // namespace abut::detail
