// The interface of every shape that is made of pieces. All verbs, the world, the assembly check and
// its page are written against it. docs/architecture.md tells how to add such a shape.
#pragma once

#include <abut/bvh/traverse/regions.hpp>
#include <abut/shapes/results.hpp>
#include <abut/shapes/triangle.hpp>

#include <span>

namespace abut {
class ConvexHull;
class Mesh;
}  // namespace abut

namespace abut::detail {

class DeformableData;
class LeafSource;
class PiecePairTree;
struct ShapeRef;

/// The rows and columns of the table of pairs. Of two shapes, the one whose kind comes first is
/// taken apart first. A composite needs a kind of its own only if it has kernels of its own.
enum class ShapeKind : std::uint8_t {
  kComposite,
  kCloud,  ///< of so many small pieces that a compound is taken apart before it
  kDeformable,
  kSurface,
  kMesh,
  kConvex,  ///< and bounded
  kUnbounded,
};

using PieceUse = FunctionRef<void(const ShapeRef&)>;
using PointTest = FunctionRef<bool(const Vec3<double>&)>;

/// The region that a composite's pieces enclose, beyond the pieces themselves.
class Inside {
 public:
  /// False if there turns out to be none, as for a mesh with holes. It may be slow to find out, so
  /// it is asked only when another shape is near.
  virtual bool exists() const { return true; }
  /// `point` is in the composite's own frame.
  virtual bool encloses(const Vec3<double>& point) const = 0;

 protected:
  ~Inside() = default;
};

/// The union of some pieces, and of their `Inside` if they have one. Results name a piece as
/// `child`. Any number of threads may call it at once, and it checks no argument.
class Composite {
 public:
  ShapeKind kind() const { return kind_; }

  // What every composite provides.

  virtual std::int32_t piece_count() const = 0;
  /// Calls `use` with a piece, as it lies when the composite is at `pose`. A piece is convex, or is
  /// a composite itself. Whatever it borrows, such as a hull, must last as long as the composite.
  virtual void with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const = 0;
  /// A box around all pieces, in its own frame. It need not be tight or finite, and must be quick.
  virtual Aabb<double> local_bounds() const = 0;

  /// Each of these calls `test` once for every piece that is within the collector's bound of a
  /// region in the composite's own frame, and perhaps for others. Nearest first is best. A test may
  /// lower the bound, and nothing is tested once the collector is done.
  virtual void search_near(const RoundedBox& region, const Collector& collector,
                           CandidateTest test) const = 0;
  virtual void search_ray(const RoundedRay& region, const Collector& collector,
                          CandidateTest test) const = 0;
  virtual void search_sweep(const SweptBox& region, const Collector& collector,
                            CandidateTest test) const = 0;

  // What some composites have.

  /// False for the numbers below `piece_count` that are left unused. A search may also give numbers
  /// beyond that, for the pieces of a part that has no end.
  virtual bool has_piece(std::int32_t /*index*/) const { return true; }
  /// As `local_bounds`, without such a part.
  virtual Aabb<double> finite_bounds() const { return local_bounds(); }
  /// As `search_near`, with another shape for the region and itself at `pose`. It returns
  /// false if it has nothing tighter than a box around that shape.
  virtual bool search_convex(const Pose<double>& /*pose*/, const ShapeRef& /*other*/,
                             const Collector& /*collector*/, CandidateTest /*test*/) const {
    return false;
  }
  /// Its points, if its pieces are equal balls around them, to be drawn.
  virtual std::span<const Vec3<double>> points() const { return {}; }
  virtual const Inside* inside() const { return nullptr; }
  /// The mesh that it is, for what only meshes offer.
  virtual const Mesh* mesh() const { return nullptr; }
  /// The hull that it is the same solid as, if it is known to be convex.
  virtual const ConvexHull* convex_equal() const { return nullptr; }
  /// The data of a body that moves by its vertices and not by a pose.
  virtual const DeformableData* deformable() const { return nullptr; }
  /// A tree over all its pieces, if it has one that can be searched against another's.
  virtual const PiecePairTree* pair_tree() const { return nullptr; }
  /// Whether a piece is or holds a line or a ray, which have no manifolds.
  virtual bool holds_line() const { return false; }
  /// False only if neither it nor any piece has an `inside`.
  virtual bool may_enclose() const { return true; }
  /// Whether it or a piece has an inside that can be entered without touching any piece.
  virtual bool has_holes() const { return false; }
  /// How many levels of compounds it is.
  virtual int nesting() const { return 0; }
  /// An address that copies of the shape have in common, if they share their data.
  virtual const void* identity() const { return this; }
  /// Does now whatever its first query would otherwise do.
  virtual void prepare() const {}

  // These go piece by piece, unless a composite knows a quicker way. All are in the world's frame.

  virtual Aabb<double> bounds(const Pose<double>& pose) const;
  virtual RayHit<double> raycast(const Pose<double>& pose, const Ray<double>& ray,
                                 double max_t) const;
  virtual SurfacePoint<double> closest_point(const Pose<double>& pose,
                                             const Vec3<double>& point) const;
  virtual double signed_distance(const Pose<double>& pose, const Vec3<double>& point) const;
  virtual bool contains(const Pose<double>& pose, const Vec3<double>& point) const;
  /// The first seed for which `test` holds. There is a seed on each connected component. Unless
  /// `outer` is null, the components that do not lie within that shape may be left out.
  virtual std::optional<Vec3<double>> find_seed(const Pose<double>& pose, PointTest test,
                                                const ShapeRef* outer) const;

  /// Writes the index of a piece into the field of a result that names it.
  virtual void name_piece(std::int32_t index, std::int32_t& child,
                          std::int32_t& /*triangle*/) const {
    child = index;
  }

 protected:
  explicit Composite(ShapeKind kind = ShapeKind::kComposite) : kind_(kind) {}
  ~Composite() = default;

  struct NearestPiece {
    double signed_distance = kInfinity<double>;
    std::int32_t index = kNoIndex;
  };
  NearestPiece nearest_piece(const Pose<double>& pose, const Vec3<double>& point) const;

 private:
  ShapeKind kind_;
};

/// What lies around each triangle of a `Surface`, in its own frame.
class Neighbors {
 public:
  /// Whether more may touch the triangle than the other two functions tell.
  virtual bool is_at_rim(std::int32_t index) const = 0;
  /// For the edge from each corner to the next, a point of the triangle past it. Where there is
  /// none, it is the triangle's own third corner.
  virtual Triangle<double> far_corners(std::int32_t index) const = 0;
  /// The squared sine by which the steepest edge at a corner rises along a unit vector, or 0.
  virtual double steepest_rise2(std::int32_t index, int corner, const Vec3<double>& up) const = 0;

 protected:
  ~Neighbors() = default;
};

/// The squared sine by which `edge` rises along a unit vector, or 0 if it falls.
inline double rise2_of(const Vec3<double>& edge, const Vec3<double>& up) {
  return square(max(dot(edge, up), 0)) / squared_norm(edge);
}

/// A `Surface` that is solid all the way down its own z. More ground may adjoin it, so the sides
/// below its border are never a way out.
class Ground {
 public:
  virtual bool is_side(std::int32_t index) const = 0;
  /// Whether a triangle is a side, or touches one.
  virtual bool is_at_border(std::int32_t index) const = 0;
  /// A triangle of the top itself, or the one above a wall.
  virtual std::int32_t top_of(std::int32_t index) const = 0;
  /// The sine by which it would rise along a unit vector, if it went on past its border at `point`.
  /// 0 unless that is within `reach` of the border. All is in its own frame.
  virtual double rise_past_border(const Vec3<double>& point, const Vec3<double>& up,
                                  double reach) const = 0;

 protected:
  ~Ground() = default;
};

/// A composite whose pieces are the triangles of one sheet or of a solid's boundary. Results name a
/// piece as `triangle`. A triangle's neighbours are those that `search_near` finds at its rim, and
/// the edges between them give no contacts of their own.
class Surface : public Composite {
 public:
  /// In its own frame.
  virtual Triangle<double> triangle(std::int32_t index) const = 0;
  /// Whether it has no rim.
  virtual bool is_closed() const = 0;

  /// A unit vector in its own frame, or zero for a triangle that has no area or is buried. By
  /// default, triangles are anticlockwise from outside. On a sheet, either side may be the outside.
  virtual Vec3<double> outward_normal(std::int32_t index) const;
  /// Whether it is a sheet whose contacts only push along `outward_normal`.
  virtual bool is_one_sided() const { return false; }
  /// Whether a solid may have faces inside itself.
  virtual bool may_bury_faces() const { return false; }
  virtual const Ground* ground() const { return nullptr; }
  /// With these two, or as a mesh, it meets convex shapes eight triangles at a time.
  virtual const Neighbors* neighbors() const { return nullptr; }
  virtual const LeafSource* leaf_source() const { return nullptr; }
  /// The cell that a triangle bounds, if it is made of cells. Results name that as `child`.
  virtual std::int32_t cell_of(std::int32_t /*index*/) const { return kNoIndex; }

  /// Appends the triangles at `pose`, to be drawn. By default they share no vertices.
  virtual void append_triangles(const Pose<double>& pose, std::vector<Vec3<double>>& vertices,
                                std::vector<Corners>& triangles) const;

  /// Watertight, as on a mesh.
  RayHit<double> raycast(const Pose<double>& pose, const Ray<double>& ray,
                         double max_t) const override;
  SurfacePoint<double> closest_point(const Pose<double>& pose,
                                     const Vec3<double>& point) const override;
  double signed_distance(const Pose<double>& pose, const Vec3<double>& point) const override;

  void with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const final;
  void name_piece(std::int32_t index, std::int32_t& child, std::int32_t& triangle) const final {
    triangle = index;
    child = index == kNoIndex ? kNoIndex : cell_of(index);
  }
  bool is_solid() const { return inside() != nullptr && inside()->exists(); }

 protected:
  explicit Surface(ShapeKind kind = ShapeKind::kSurface) : Composite(kind) {}
  ~Surface() = default;
};

/// Registers the shape type `S` as a composite, if it is specialised with a `Type` that derives
/// from `Composite` and is made from a `const S&`. That view borrows the shape.
template <class S>
struct ViewOf {
  using Type = const S&;
};

template <class S>
concept CompositeShape = std::is_base_of_v<Composite, typename ViewOf<S>::Type>;

}  // namespace abut::detail
