// A posed mesh, as the search for contacts between creases sees it.
#pragma once

#include <abut/query/composite/facets.hpp>
#include <abut/runtime/lanes.hpp>

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

namespace abut::detail {

/// A triangle, prepared for many tests.
struct Facing {
  /// Four planes. Those in lanes 0 to 2 stand on the edges and face inwards. The last is its own.
  Vec3<Doubles> normals;
  Doubles offsets;
  Triangle<double> triangle;
  /// By its winding.
  Vec3<double> normal;
  std::int32_t index = kNoIndex;
  Creases::Owned owned;

  static constexpr unsigned kEdgeLanes = 0b0111;
  static constexpr int kFaceLane = 3;

  /// The signed distance of a point from each plane.
  ABUT_INLINE Doubles heights(const Vec3<double>& point) const {
    return dot(normals, splat<Doubles>(point)) - offsets;
  }
};

/// One of the two meshes, at the pose that parts them.
class CreasedMesh {
  using V = Vec3<double>;

 public:
  explicit CreasedMesh(const ShapeRef& shape)
      : data_(data_as<MeshData>(shape)),
        creases_(data_.creases()),
        adjacency_(data_.adjacency()),
        pose_(shape.pose),
        is_solid_(data_.is_solid()) {}

  /// Numbers triangles in the order in which they are met.
  ABUT_INLINE std::int32_t number(std::int32_t index) {
    IndexPair& recent = recent_[static_cast<std::size_t>(index) % recent_.size()];
    if (recent.a != index) recent = {index, find_number(index)};
    return recent.b;
  }

  /// Of the triangles that have numbers, in that order.
  std::vector<Facing> facings() const {
    std::vector<Facing> all;
    all.reserve(indices_.size());
    for (const std::int32_t index : indices_) all.push_back(facing(index));
    return all;
  }

  /// Whether a contact may push from a triangle along `normal`.
  bool may_push(const Facing& face, const V& normal) const {
    if (!is_solid_ && !data_.one_sided) return true;
    return dot(face.normal, normal) * (is_solid_ ? adjacency_.winding(face.index) : 1) > 0;
  }
  bool is_one_sided() const { return !is_solid_ && data_.one_sided; }

  std::int32_t vertex(const Facing& face, int corner) const {
    return creases_.welded(data_.triangles[face.index][corner]);
  }

  /// The sum of the heights of a vertex's neighbours above it.
  double total_rise(std::int32_t vertex, const V& normal) const {
    V sum;
    for (const std::int32_t next : creases_.ring(vertex))
      sum += data_.vertices[next] - data_.vertices[vertex];
    return dot(pose_.rotation * sum, normal);
  }

  /// Whether a vertex stands out along `normal`, with no edge rising from it by more than `slope`.
  bool vertex_leads(std::int32_t vertex, const V& normal, double slope) const {
    const V local = along(pose_.rotation, normal);
    return std::ranges::none_of(creases_.ring(vertex), [&](std::int32_t next) {
      const V edge = data_.vertices[next] - data_.vertices[vertex];
      return square(max(dot(edge, local), 0)) > square(slope) * squared_norm(edge);
    });
  }

  /// Whether an edge stands out along `normal`, with neither face rising by more than `slope`.
  bool edge_leads(const Facing& face, int corner, const Edge<double>& edge, const V& normal,
                  double slope) const {
    const auto rise_to = [&](const V& point) {
      return dot(normalized(edge.across(point - edge.start)), normal);
    };
    const double own = rise_to(face.triangle[next_corner(next_corner(corner))]);
    if (own > slope) return false;
    const double far = rise_to(pose_ * data_.vertices[adjacency_.far_vertices(face.index)[corner]]);
    return far <= slope && own + far <= 0;
  }

 private:
  ABUT_OUTLINE std::int32_t find_number(std::int32_t index) {
    const auto [entry, is_new] =
        numbers_.try_emplace(index, static_cast<std::int32_t>(indices_.size()));
    if (is_new) indices_.push_back(index);
    return entry->second;
  }

  ABUT_INLINE Facing facing(std::int32_t index) const {
    const Triangle<double> t = transformed(data_.triangle(index), pose_);
    const V normal = area_normal(t);
    const auto lanes_of = [](const V& a, const V& b, const V& c, const V& d) {
      return Vec3<Doubles>{Doubles::of(a.x, b.x, c.x, d.x), Doubles::of(a.y, b.y, c.y, d.y),
                           Doubles::of(a.z, b.z, c.z, d.z)};
    };
    Vec3<Doubles> normals = lanes_of(cross(normal, t.b - t.a), cross(normal, t.c - t.b),
                                     cross(normal, t.a - t.c), normal);
    normals = normals * reciprocal(norm(normals));
    return {normals, dot(normals, lanes_of(t.a, t.b, t.c, t.a)),
            t,       get_lane<double>(normals, Facing::kFaceLane),
            index,   creases_.owned(index)};
  }

  const MeshData& data_;
  const Creases& creases_;
  const Adjacency& adjacency_;
  Pose<double> pose_;
  bool is_solid_;
  std::vector<std::int32_t> indices_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::int32_t, std::int32_t> numbers_{&arena_};
  /// Indices and their numbers. It spares most look-ups.
  std::array<IndexPair, 512> recent_ = {};
};

}  // namespace abut::detail
