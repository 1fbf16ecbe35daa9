// Overlaps of meshes whose depth is bounded by construction, and the judges of answers about them.
#pragma once

#include "support/meshes.hpp"

namespace abut::test {

/// A box about the origin, with `cuts` squares along each edge.
Soup cuboid(const V& half, int cuts = 1);
/// About the z axis, with `steps` squares each way round.
Soup torus(double radius, double tube, int steps);

struct Specimen {
  std::string name;
  Shape shape;
  /// The same solid as a convex shape, if it is one.
  std::optional<Shape> convex;
  /// A terrain, which is only met from above and only as the first shape.
  bool is_ground = false;
};

/// Two shapes that were brought along a line until they touched, and then `length` farther.
struct Overlap {
  const Specimen& a;
  const Specimen& b;
  P pose_a;
  P pose_b;
  double length;
  /// About the size of the shapes.
  double scale;

  Shape first() const { return at(a.shape, pose_a); }
  Shape second(const V& move = {}) const { return at(b.shape, P{move} * pose_b); }
  /// The signed distance of the same solids as convex shapes.
  std::optional<double> exact_distance() const;
};

std::ostream& operator<<(std::ostream& out, const Overlap& overlap);

/// Coarse and fine, thin, concave and open meshes, and the primitives that they meet.
class OverlapFamilies {
 public:
  static constexpr int kMeshes = 8;
  static constexpr int kPartners = 14;

  /// The pairs are `scale` times their usual size, and about `place`.
  explicit OverlapFamilies(double scale = 1, const V& place = {});

  /// Brings a partner along `-back` towards `target`, and `length` beyond its first touch of a
  /// mesh. Lengths are before scaling. None if it never touches, or has passed through by then.
  std::optional<Overlap> approach(int mesh, int partner, P target, const V& back,
                                  double length) const;
  /// A third of these are square to each other. Only convex solids go deep.
  Overlap draw(Random& random) const;

 private:
  std::vector<Specimen> specimens_;
  double scale_;
  V place_;
};

/// Passes if the distance is not too deep, is that of the convex equals, and parts the pair.
testing::AssertionResult has_right_distance(const Overlap& overlap);
/// Passes if no contact is too deep, and a few pushes along the deepest free the pair.
testing::AssertionResult has_right_contacts(const Overlap& overlap, const ContactOptions& options);

/// A contact, with the normal of its manifold.
struct Push {
  V normal;
  double penetration = kInf;
};
Push deepest_of(std::span<const Manifold<double>> manifolds);

}  // namespace abut::test
