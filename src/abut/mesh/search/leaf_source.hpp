// A surface that stores no triangles, but makes them as they are asked for. It gives them in the
// leaves that a mesh has, so the same kernels serve both.
#pragma once

#include <abut/mesh/convex/core_frame.hpp>
#include <abut/mesh/rigid/triangle_bvh.hpp>

namespace abut::detail {

/// Steers a walk, as the searches of bvh/traverse/traverse.hpp steer a traversal.
class LeafSearch {
 public:
  /// Boxes whose key is not below it are skipped. It may fall.
  float limit = 0;
  /// Whether boxes should be taken by rising key.
  bool is_ordered = true;

  /// The boxes are measured from the source's centre. Only `lanes` need be right.
  virtual Floats keys(const Aabb<Floats>& boxes, unsigned lanes) = 0;
  virtual void take(const TriangleLeaf& leaf, Ints indices) = 0;

 protected:
  ~LeafSearch() = default;
};

class LeafSource {
 public:
  TreeExtent extent;

  /// Gives `search` the leaves whose keys are below its limit. It wants none outside `region`,
  /// which is measured from the centre and may be infinite. Returns false if the region may also
  /// hold triangles that are in no leaf.
  virtual bool walk(const Aabb<float>& region, LeafSearch& search) const = 0;

  /// As the searches of a `Composite`, for the triangles that are too long for `float` and so are
  /// in no leaf.
  virtual void search_long(const RoundedBox& /*region*/, const Collector& /*collector*/,
                           CandidateTest /*test*/) const {}
  virtual void search_long(const SweptBox& /*region*/, const Collector& /*collector*/,
                           CandidateTest /*test*/) const {}

  /// As those of a `Composite`, for all its triangles.
  void search(const RoundedBox& region, const Collector& collector, CandidateTest test) const;
  void search(const SweptBox& region, const Collector& collector, CandidateTest test) const;

 protected:
  ~LeafSource() = default;
};

/// A `LeafSearch` that a collector prunes. `box_keys(boxes, lanes)` gives the keys, and
/// `test_leaf(leaf, indices, pruning)` tests the triangles.
template <class ToKey, class BoxKeys, class TestLeaf>
class PrunedLeafSearch final : public LeafSearch {
 public:
  PrunedLeafSearch(const Collector& collector, const ToKey& to_key, const BoxKeys& box_keys,
                   const TestLeaf& test_leaf)
      : pruning_(collector, to_key), box_keys_(box_keys), test_leaf_(test_leaf) {
    limit = pruning_.limit;
  }

  Floats keys(const Aabb<Floats>& boxes, unsigned /*lanes*/) override { return box_keys_(boxes); }
  void take(const TriangleLeaf& leaf, Ints indices) override {
    test_leaf_(leaf, indices, pruning_);
    limit = pruning_.limit;
  }

 private:
  Pruning<ToKey> pruning_;
  BoxKeys box_keys_;
  TestLeaf test_leaf_;
};

inline TreeExtent extent_of(const TriangleBvh& mesh) {
  return {mesh.center, mesh.radius, mesh.search_padding()};
}

/// The extent of a tree in `float` around `box`, whose volumes are measured from `center`.
inline TreeExtent extent_around(const Aabb<double>& box, const Vec3<double>& center) {
  if (is_empty(box)) return {};
  const double radius = norm(max(box.max - center, center - box.min));
  return {center, radius,
          kFloatSlack * radius + kDoubleSlack * (sum_norm(center) + radius) + kLeastPadding};
}

}  // namespace abut::detail
