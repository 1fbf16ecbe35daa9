#include <abut/mesh/convex/convex_search.hpp>

#include <algorithm>

namespace abut::detail {

/// A node with more children than this in the shape's bounds is worth a tighter test.
constexpr int kFewChildren = 4;

/// Packs the triangles that are left of several leaves into full sets of lanes.
class TrianglePacker {
 public:
  int count() const { return count_; }

  ABUT_INLINE void add(const TriangleLanes& near) {
    int row = 0;
    for_each_field(near, [&](const Floats& field) ABUT_LAMBDA {
      field.store_lanes(near.lanes, &fields_[row++][count_]);
    });
    near.indices.store_lanes(near.lanes, &indices_[count_]);
    count_ += std::popcount(near.lanes);
    error_ = max(error_, near.error);
  }

  /// Takes the last eight, or all that there are.
  ABUT_INLINE TriangleLanes take() {
    const int taken = min(count_, kWidth);
    count_ -= taken;
    TriangleLanes near;
    int row = 0;
    for_each_field(
        near, [&](Floats& field) ABUT_LAMBDA { field = Floats::load(&fields_[row++][count_]); });
    near.indices = Ints::load(&indices_[count_]);
    near.lanes = lanes_below(taken);
    near.error = error_;
    return near;
  }

 private:
  static ABUT_INLINE void for_each_field(auto& near, const auto& visit) {
    const auto visit_vector = [&](auto& v) ABUT_LAMBDA {
      visit(v.x);
      visit(v.y);
      visit(v.z);
    };
    visit_vector(near.triangles.a);
    visit_vector(near.triangles.b);
    visit_vector(near.triangles.c);
  }

  static constexpr int kFields = 9;
  float fields_[kFields][2 * kWidth];
  std::int32_t indices_[2 * kWidth];
  int count_ = 0;
  float error_ = 0;
};

ConvexSearch::ConvexSearch(const TriangleBvh& mesh, const Pose<double>& mesh_pose,
                           const BoxedCore& shape, const Pose<double>& shape_pose)
    : CoreFrame(extent_of(mesh), mesh_pose, shape, shape_pose), mesh_(&mesh) {}

ConvexSearch::ConvexSearch(const LeafSource& source, const Pose<double>& source_pose,
                           const BoxedCore& shape, const Pose<double>& shape_pose)
    : CoreFrame(source.extent, source_pose, shape, shape_pose), source_(&source) {}

Floats ConvexSearch::node_gaps(Child index, unsigned lanes, float limit) const {
  if (mesh_->volume == VolumeKind::kBox)
    return box_gaps(mesh_->tree.node(index).volumes, lanes, limit);
  return box_gaps(as_box(mesh_->ray_tree.node(index).volumes), lanes, limit);
}

void ConvexSearch::find_long(const Collector& collector, CandidateTest test) const {
  if (source_ == nullptr || collector.is_done()) return;
  const Aabb<float> around = region(limit_for(0));
  const Box<double> box = as_box(Aabb<double>{cast<double>(around.min), cast<double>(around.max)});
  source_->search_long(RoundedBox{shifted(box, source_->extent.center)}, collector, test);
}

ABUT_INLINE TriangleLanes ConvexSearch::leaf_triangles(const TriangleLeaf& leaf, Ints indices,
                                                       float limit) const {
  const Vec3<float> offset = cast<float>(leaf.origin - center_);
  const Pose<Floats> to_core = splat<Floats>(Pose<float>{to_core_ * offset, to_core_});
  TriangleLanes near;
  near.triangles =
      map_corners(leaf.triangles, [&](const auto& p) ABUT_LAMBDA { return to_core * p; });
  near.error = kFloatSlack * scaled(leaf.radius + sum_norm(offset));
  near.indices = indices;
  const Triangle<Floats>& t = near.triangles;
  const Floats most2 = square(limit + near.error);

  // The axes of the core's box, and the triangle's normal. Neither needs a root.
  const Aabb<Floats> around = bounds(t);
  const Floats box_gap2 = gap_length2(max(around.min, -around.max) - core_.half_extents());
  const Vec3<Floats> normal = area_normal(t);
  const Vec3<Floats> height = heights(t, normal);
  const Floats plane_gap = max(min_component(height), -max_component(height)) -
                           dot(abs(normal), core_.half_extents()) - kLeastPadding;
  const auto is_off_plane = square(max(plane_gap, Floats(0))) > most2 * squared_norm(normal);
  near.lanes = leaf.used & bits(both(box_gap2 <= most2, !is_off_plane));
  return near;
}

ABUT_INLINE TriangleLanes ConvexSearch::leaf_triangles(int index, float limit) const {
  return leaf_triangles(mesh_->leaves[index], Ints::load(mesh_->leaf_triangles[index].items.data()),
                        limit);
}

ABUT_INLINE void ConvexSearch::bound_gaps(TriangleLanes& near, float limit) const {
  const Triangle<Floats>& t = near.triangles;
  const Floats most = limit + near.error;
  TriangleGaps& gaps = near.gaps;
  if (core_.is_point()) {
    const Vec3<Floats> nearest = nearest_to_origin(t);
    gaps.upper = norm(nearest);
    gaps.axis = unit_or_less(nearest);
    gaps.lower = min_component(heights(t, gaps.axis));
    near.lanes &= bits(gaps.lower <= most);
    return;
  }

  // The triangle's normal, and the way to its centre.
  gaps.axis = normal_from_origin(t);
  gaps.lower = min_component(heights(t, gaps.axis)) - core_.extent(gaps.axis, near.lanes);
  near.lanes &= bits(gaps.lower <= most);
  if (near.lanes == 0) return;
  const Vec3<Floats> heading = core_.heading_to((t.a + t.b + t.c) * (1.F / 3));
  const Floats gap = min_component(heights(t, heading)) - core_.extent(heading, near.lanes);
  gaps.offer(heading, gap, near.lanes & bits(squared_norm(heading) > Floats(0.5F)));
  near.lanes &= bits(gaps.lower <= most);
}

/// Packs the triangles of the leaves that it is given, and passes on each full set.
class ConvexSearch::Gatherer final : public LeafSearch {
 public:
  Gatherer(const ConvexSearch& search, float most, FunctionRef<bool(TriangleLanes&)> use)
      : search_(search), most_(most), use_(use) {
    limit = most;
    is_ordered = false;
  }

  /// False once no more are wanted.
  ABUT_INLINE bool add(const TriangleLanes& near) {
    ++triangle_counter_;
    packer_.add(near);
    return packer_.count() < kWidth || use_packed();
  }
  void finish() {
    if (limit != kStop && packer_.count() > 0) use_packed();
  }

  Floats keys(const Aabb<Floats>& boxes, unsigned lanes) override {
    return search_.gaps_to(boxes, lanes, most_);
  }
  void take(const TriangleLeaf& leaf, Ints indices) override {
    add(search_.leaf_triangles(leaf, indices, most_));
  }

 private:
  ABUT_OUTLINE bool use_packed() {
    TriangleLanes near = packer_.take();
    search_.bound_gaps(near, most_);
    if (near.lanes != 0 && !use_(near)) limit = kStop;
    return limit != kStop;
  }

  const ConvexSearch& search_;
  float most_;
  FunctionRef<bool(TriangleLanes&)> use_;
  TrianglePacker packer_;
  TriangleCounter triangle_counter_;
};

ABUT_INLINE void ConvexSearch::gather_in_mesh(float limit, Gatherer& gatherer) const {
  const TriangleBvh& mesh = *mesh_;
  const Aabb<Floats> around = splat<Floats>(region(limit));
  const VolumeCounter volume_counter;

  // Which children are near cannot be predicted, so they are listed with no branch. Leaves wait
  // until there are a few, which gives their memory time to arrive.
  Child nodes[kMaxDepth * kWidth];
  Child leaves[2 * kWidth];
  nodes[0] = max(mesh.ray_tree.root().child(), 0);
  for (int node_count = 1; node_count > 0;) {
    int leaf_count = 0;
    do {
      const Child index = nodes[--node_count];
      const Node<Aabb>& node = mesh.ray_tree.node(index);
      ++volume_counter;
      unsigned near = node.used() & bits(boxes_meet(node.volumes, around));
      if (std::popcount(near) > kFewChildren)
        near &= bits(node_gaps(index, near, limit) <= Floats(limit));
      const unsigned inner = near & bits(node.children > Ints(0));
      node.children.store_lanes(inner, nodes + node_count);
      node.children.store_lanes(near ^ inner, leaves + leaf_count);
      node_count += std::popcount(inner);
      leaf_count += std::popcount(near ^ inner);
    } while (both(node_count > 0, leaf_count < kWidth));

    for (const Child leaf : std::span(leaves, leaf_count)) {
      prefetch(mesh.leaves[leaf_index(leaf)]);
      prefetch(mesh.leaf_triangles[leaf_index(leaf)]);
    }
    for (const Child leaf : std::span(leaves, leaf_count)) {
      if (!gatherer.add(leaf_triangles(leaf_index(leaf), limit))) return;
    }
  }
}

bool ConvexSearch::gather_leaves(double margin, FunctionRef<bool(TriangleLanes&)> use) const {
  const float limit = limit_for(margin);
  Gatherer gatherer(*this, limit, use);
  if (mesh_ != nullptr) gather_in_mesh(limit, gatherer);
  const bool is_whole = mesh_ != nullptr || source_->walk(region(limit), gatherer);
  gatherer.finish();
  return is_whole;
}

bool ConvexSearch::gather(double margin, FunctionRef<bool(TriangleLanes&)> use) const {
  if (gather_leaves(margin, use)) return true;
  AnyCollector<std::int32_t> left_out(margin);
  find_long(left_out, [&](std::int32_t index) { left_out.add(index); });
  return !left_out.hit;
}

void ConvexSearch::find_any(const Collector& collector, CandidateTest test) const {
  const float limit = limit_for(collector.bound());
  const bool is_whole = gather_leaves(collector.bound(), [&](TriangleLanes& near) {
    const float most = limit + near.error;
    TriangleGaps& gaps = near.gaps;
    // Each round stops at the first triangle that seems to touch, which is mostly the last.
    for (unsigned open = near.lanes; open != 0;) {
      unsigned due = open;
      if (!core_.is_point()) {
        gaps.upper = kInfinity<float>;
        narrow_gaps(core_, near.triangles, open, {most, most, near.error, true}, gaps);
        open &= bits(gaps.lower <= Floats(most));
        const unsigned touching = open & bits(gaps.upper <= Floats(most));
        due = touching != 0 ? touching : open;
      }
      for (const int lane : LanesOf(due)) {
        test(near.indices[lane]);
        if (collector.is_done()) return false;
      }
      open &= ~due;
    }
    return true;
  });
  if (!is_whole) find_long(collector, test);
}

/// A traversal that trusts the estimates of `float` for its bound, and lists the triangles that
/// may be nearest. Only those that are still within the bound at the end are tested.
class ConvexSearch::NearestFirst final : public LeafSearch {
 public:
  NearestFirst(const ConvexSearch& search, const Collector& collector, CandidateTest test)
      : search_(search), collector_(collector), test_(test) {}

  void run() {
    search_tree();
    // An estimate that the tests did not bear out may have hidden the nearest triangle.
    if (collector_.is_done() || search_.limit_for(collector_.bound()) <= estimate_) return;
    trusts_estimates_ = false;
    estimate_ = kInfinity<float>;
    search_tree();
  }

  Floats keys(const Aabb<Floats>& boxes, unsigned lanes) override {
    ++volume_counter_;
    return search_.gaps_to(boxes, lanes, limit);
  }
  void take(const TriangleLeaf& leaf, Ints indices) override {
    TriangleLanes near = search_.leaf_triangles(leaf, indices, limit);
    measure(near);
  }

 private:
  struct Candidate {
    float gap;
    std::int32_t index;
  };

  void search_tree() {
    follow_bound();
    if (search_.source_ != nullptr) {
      search_.source_->walk(search_.region(limit), *this);
    } else {
      open_node(max(search_.mesh_->ray_tree.root().child(), 0));
    }
    test_candidates();
  }

  void follow_bound() {
    limit = collector_.is_done() ? kStop : min(search_.limit_for(collector_.bound()), estimate_);
  }

  void open_node(Child index) {
    const Node<Aabb>& node = search_.mesh_->ray_tree.node(index);
    ++volume_counter_;
    Floats gaps = search_.rough_gaps(node.volumes);
    const unsigned near = node.used() & bits(gaps <= Floats(limit));
    if (std::popcount(near) > 1) gaps = max(gaps, search_.node_gaps(index, near, limit));
    for_each_below<true>(gaps, near, limit, [&](int lane) ABUT_LAMBDA {
      const Child child = node.children[lane];
      is_leaf(child) ? open_leaf(leaf_index(child)) : open_node(child);
    });
  }

  ABUT_OUTLINE void open_leaf(int index) {
    TriangleLanes near = search_.leaf_triangles(index, limit);
    measure(near);
  }

  ABUT_OUTLINE void measure(TriangleLanes& near) {
    ++triangle_counter_;
    if (near.lanes != 0) search_.bound_gaps(near, limit);
    if (near.lanes == 0) return;
    TriangleGaps& gaps = near.gaps;
    const float touching = search_.limit_for(0) + near.error;
    const float tolerance = search_.shape_error_ + near.error;
    if (!search_.core_.is_point()) {
      narrow_gaps(search_.core_, near.triangles, near.lanes,
                  {limit + near.error, touching, tolerance, true}, gaps);
    }
    const float nearest =
        least(select(Floats::from_bits(near.lanes), gaps.upper, Floats(kInfinity<float>)))[0];
    if (trusts_estimates_)
      estimate_ = min(estimate_, max(nearest, touching) * (1 + 2 * kSkewSlack) + 2 * tolerance);
    follow_bound();

    const Floats sure = gaps.lower - near.error;
    for (const int lane : LanesOf(near.lanes & bits(sure <= Floats(limit)))) {
      // One that seems to touch is tested first, as it may end the search.
      const bool seems_to_touch = gaps.upper[lane] <= touching;
      candidates_[count_++] = {seems_to_touch ? -kInfinity<float> : sure[lane], near.indices[lane]};
    }
    if (nearest <= touching || count_ > kMostCandidates - kWidth) test_candidates();
  }

  void test_candidates() {
    const std::span<Candidate> all(candidates_.items, std::exchange(count_, 0));
    std::ranges::sort(all, {}, &Candidate::gap);
    for (const auto& [gap, index] : all) {
      if (collector_.is_done() || gap > limit) break;
      test_(index);
      follow_bound();
    }
  }

  static constexpr int kMostCandidates = 64;

  const ConvexSearch& search_;
  const Collector& collector_;
  CandidateTest test_;
  bool trusts_estimates_ = true;
  /// A gap from the core that the nearest triangle seems to be within. The limit is the least of
  /// that and the collector's bound.
  float estimate_ = kInfinity<float>;
  Scratch<Candidate, kMostCandidates> candidates_;
  int count_ = 0;
  VolumeCounter volume_counter_;
  TriangleCounter triangle_counter_;
};

void ConvexSearch::find_nearest(const Collector& collector, CandidateTest test) const {
  NearestFirst(*this, collector, test).run();
  find_long(collector, test);
}

}  // namespace abut::detail
