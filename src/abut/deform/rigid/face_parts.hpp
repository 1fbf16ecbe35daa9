// The vertices and edges of the faces that are near a rigid shape.
#pragma once

#include <abut/deform/pairs/vertex_paths.hpp>
#include <abut/deform/searches.hpp>

namespace abut::detail {

/// Each vertex of `faces` once, as (a, a, a).
std::vector<Corners> vertices_of(const DeformableTopology& topology,
                                 std::span<const std::int32_t> faces);
/// Each edge of `faces` once, as (lower, upper, upper).
std::vector<Corners> edges_of(const DeformableTopology& topology,
                              std::span<const std::int32_t> faces);

/// Fills in the kind, and which vertices make up `point`, which lies on `triangle`. A point that is
/// all but on the rim is put there.
void locate(FeatureImpact& features, const Corners& corners, const Triangle<double>& triangle,
            const Vec3<double>& point);

/// The smaller feature that holds the point of `features`, if that is on their rim.
std::optional<Corners> rim_feature(const FeatureImpact& features);

/// For each vertex of some faces, the plane that parts it from a convex shape. A feature that lies
/// behind the plane of one of its corners needs no test of its own.
class VertexPlanes {
 public:
  /// It has no planes if the shape is not convex.
  VertexPlanes(const VertexPaths& body, std::span<const std::int32_t> faces, const ShapeRef& shape,
               Executor* executor);

  /// Whether the feature surely stays farther than `distance` from where the shape is.
  bool stays_beyond(const Corners& corners, double distance) const;
  /// A corner that is as near to the shape as any other point of the feature, or `kNoIndex`.
  std::int32_t nearest_corner(const Corners& corners) const;

 private:
  struct Plane {
    /// Towards the shape, all of which is at least `gap` beyond the vertex.
    Vec3<double> normal;
    double gap;
  };

  const VertexPaths& body_;
  /// By vertex, and set only for those of the faces.
  Buffer<Plane> planes_;
};

}  // namespace abut::detail
