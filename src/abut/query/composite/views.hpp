// The library's own composite shapes, and their registration.
#pragma once

#include <abut/mesh/deformable.hpp>
#include <abut/query/composite/composite.hpp>

namespace abut {

class Compound;

namespace detail {

struct CompoundData;

class MeshComposite final : public Surface, private Inside, private Neighbors {
 public:
  explicit MeshComposite(const Mesh& shape) : MeshComposite(shape, &shape.data()) {}
  explicit MeshComposite(const TetMesh& shape) : MeshComposite(shape.boundary(), &shape) {}

  std::int32_t piece_count() const override;
  Triangle<double> triangle(std::int32_t index) const override;
  Aabb<double> local_bounds() const override;
  void search_near(const RoundedBox& region, const Collector& collector,
                   CandidateTest test) const override;
  void search_ray(const RoundedRay& region, const Collector& collector,
                  CandidateTest test) const override;
  void search_sweep(const SweptBox& region, const Collector& collector,
                    CandidateTest test) const override;

  bool is_closed() const override { return mesh_.is_closed(); }
  Vec3<double> outward_normal(std::int32_t index) const override;
  bool is_one_sided() const override { return mesh_.is_one_sided() && !exists(); }
  bool may_bury_faces() const override;
  const ConvexHull* convex_equal() const override;
  void append_triangles(const Pose<double>& pose, std::vector<Vec3<double>>& vertices,
                        std::vector<Corners>& triangles) const override;
  const Inside* inside() const override;
  bool has_holes() const override;
  const Neighbors* neighbors() const override { return this; }
  const Mesh* mesh() const override { return &mesh_; }
  const void* identity() const override { return identity_; }
  void prepare() const override;

  Aabb<double> bounds(const Pose<double>& pose) const override;
  RayHit<double> raycast(const Pose<double>& pose, const Ray<double>& ray,
                         double max_t) const override;
  SurfacePoint<double> closest_point(const Pose<double>& pose,
                                     const Vec3<double>& point) const override;
  double signed_distance(const Pose<double>& pose, const Vec3<double>& point) const override;
  bool contains(const Pose<double>& pose, const Vec3<double>& point) const override;
  std::optional<Vec3<double>> find_seed(const Pose<double>& pose, PointTest test,
                                        const ShapeRef* outer) const override;

 private:
  MeshComposite(const Mesh& mesh, const void* identity)
      : Surface(ShapeKind::kMesh), mesh_(mesh), identity_(identity) {}

  bool exists() const override { return mesh_.is_solid(); }
  bool encloses(const Vec3<double>& point) const override;

  bool is_at_rim(std::int32_t index) const override;
  Triangle<double> far_corners(std::int32_t index) const override;
  double steepest_rise2(std::int32_t index, int corner, const Vec3<double>& up) const override;

  const Mesh& mesh_;
  const void* identity_;
};

/// A deformable as it is now. Its pieces are its elements, with their thickness.
class DeformableComposite final : public Composite, private Inside {
 public:
  explicit DeformableComposite(const Deformable& shape)
      : Composite(ShapeKind::kDeformable), data_(shape.data()) {}

  std::int32_t piece_count() const override;
  void with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const override;
  Aabb<double> local_bounds() const override;
  void search_near(const RoundedBox& region, const Collector& collector,
                   CandidateTest test) const override;
  void search_ray(const RoundedRay& region, const Collector& collector,
                  CandidateTest test) const override;
  void search_sweep(const SweptBox& region, const Collector& collector,
                    CandidateTest test) const override;

  const Inside* inside() const override { return this; }
  bool has_holes() const override;
  const DeformableData* deformable() const override { return &data_; }
  const void* identity() const override { return &data_; }
  void prepare() const override;

  Aabb<double> bounds(const Pose<double>& pose) const override;
  double signed_distance(const Pose<double>& pose, const Vec3<double>& point) const override;
  std::optional<Vec3<double>> find_seed(const Pose<double>& pose, PointTest test,
                                        const ShapeRef* outer) const override;

  void name_piece(std::int32_t index, std::int32_t& /*child*/,
                  std::int32_t& triangle) const override {
    triangle = index;
  }

 private:
  bool exists() const override;
  bool encloses(const Vec3<double>& point) const override;

  const DeformableData& data_;
};

class CompoundComposite final : public Composite {
 public:
  explicit CompoundComposite(const Compound& shape);

  std::int32_t piece_count() const override;
  void with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const override;
  Aabb<double> local_bounds() const override;
  void search_near(const RoundedBox& region, const Collector& collector,
                   CandidateTest test) const override;
  void search_ray(const RoundedRay& region, const Collector& collector,
                  CandidateTest test) const override;
  void search_sweep(const SweptBox& region, const Collector& collector,
                    CandidateTest test) const override;

  const PiecePairTree* pair_tree() const override;
  bool holds_line() const override;
  bool may_enclose() const override;
  bool has_holes() const override;
  int nesting() const override;
  const void* identity() const override { return &data_; }

 private:
  const CompoundData& data_;
};

template <>
struct ViewOf<Mesh> {
  using Type = MeshComposite;
};
template <>
struct ViewOf<TetMesh> {
  using Type = MeshComposite;
};
template <>
struct ViewOf<Deformable> {
  using Type = DeformableComposite;
};
template <>
struct ViewOf<Compound> {
  using Type = CompoundComposite;
};

}  // namespace detail
}  // namespace abut
