// Height fields, point clouds and voxels as composite shapes, and their registration.
#pragma once

#include <abut/fields/height_field.hpp>
#include <abut/fields/voxels.hpp>
#include <abut/query/composite/composite.hpp>

namespace abut::detail {

/// A solid whose boundary is made of the triangles of a `LeafSource`.
class SourcedSolid : public Surface, protected Inside, protected Neighbors {
 public:
  void search_near(const RoundedBox& region, const Collector& collector,
                   CandidateTest test) const final;
  void search_sweep(const SweptBox& region, const Collector& collector,
                    CandidateTest test) const final;

  bool is_closed() const final { return true; }
  const Inside* inside() const final { return this; }
  const Neighbors* neighbors() const final { return this; }
  const void* identity() const final { return leaf_source(); }

 protected:
  ~SourcedSolid() = default;
};

class FieldComposite final : public SourcedSolid, private Ground {
 public:
  explicit FieldComposite(const HeightField& shape) : grid_(shape.data()) {}

  std::int32_t piece_count() const override;
  bool has_piece(std::int32_t index) const override;
  Triangle<double> triangle(std::int32_t index) const override;
  std::int32_t cell_of(std::int32_t index) const override;
  Aabb<double> local_bounds() const override;
  Aabb<double> finite_bounds() const override;
  void search_ray(const RoundedRay& region, const Collector& collector,
                  CandidateTest test) const override;

  const Ground* ground() const override { return this; }
  const LeafSource* leaf_source() const override;
  /// With the first layer of its walls. A large field is drawn with fewer samples.
  void append_triangles(const Pose<double>& pose, std::vector<Vec3<double>>& vertices,
                        std::vector<Corners>& triangles) const override;

  Aabb<double> bounds(const Pose<double>& pose) const override;
  std::optional<Vec3<double>> find_seed(const Pose<double>& pose, PointTest test,
                                        const ShapeRef* outer) const override;

 private:
  bool encloses(const Vec3<double>& point) const override;

  bool is_at_rim(std::int32_t index) const override;
  Triangle<double> far_corners(std::int32_t index) const override;
  double steepest_rise2(std::int32_t index, int corner, const Vec3<double>& up) const override;

  bool is_side(std::int32_t index) const override;
  bool is_at_border(std::int32_t index) const override;
  std::int32_t top_of(std::int32_t index) const override;
  double rise_past_border(const Vec3<double>& point, const Vec3<double>& up,
                          double reach) const override;

  const HeightGrid& grid_;
};

class VoxelComposite final : public SourcedSolid {
 public:
  explicit VoxelComposite(const Voxels& shape) : grid_(shape.data()) {}

  std::int32_t piece_count() const override;
  bool has_piece(std::int32_t index) const override;
  Triangle<double> triangle(std::int32_t index) const override;
  std::int32_t cell_of(std::int32_t index) const override;
  Aabb<double> local_bounds() const override;
  void search_ray(const RoundedRay& region, const Collector& collector,
                  CandidateTest test) const override;

  const LeafSource* leaf_source() const override;
  Aabb<double> bounds(const Pose<double>& pose) const override;

 private:
  bool encloses(const Vec3<double>& point) const override;

  bool is_at_rim(std::int32_t /*index*/) const override { return false; }
  Triangle<double> far_corners(std::int32_t index) const override;
  double steepest_rise2(std::int32_t index, int corner, const Vec3<double>& up) const override;

  const VoxelGrid& grid_;
};

class CloudComposite final : public Composite {
 public:
  explicit CloudComposite(const PointCloud& shape)
      : Composite(ShapeKind::kCloud), cloud_(shape.data()) {}

  std::int32_t piece_count() const override;
  bool has_piece(std::int32_t index) const override;
  void with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const override;
  Aabb<double> local_bounds() const override;
  void search_near(const RoundedBox& region, const Collector& collector,
                   CandidateTest test) const override;
  void search_ray(const RoundedRay& region, const Collector& collector,
                  CandidateTest test) const override;
  void search_sweep(const SweptBox& region, const Collector& collector,
                    CandidateTest test) const override;
  bool search_convex(const Pose<double>& pose, const ShapeRef& other, const Collector& collector,
                     CandidateTest test) const override;

  std::span<const Vec3<double>> points() const override;
  bool may_enclose() const override { return false; }
  const void* identity() const override { return &cloud_; }
  Aabb<double> bounds(const Pose<double>& pose) const override;

 private:
  /// How far a ball may reach from its point, under a pose that is only nearly rigid.
  double reach() const;

  const CloudData& cloud_;
};

template <>
struct ViewOf<HeightField> {
  using Type = FieldComposite;
};
template <>
struct ViewOf<Voxels> {
  using Type = VoxelComposite;
};
template <>
struct ViewOf<PointCloud> {
  using Type = CloudComposite;
};

}  // namespace abut::detail
