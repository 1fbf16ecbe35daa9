// The corners of any region in which two polyhedra touch are a vertex of one over a face of the
// other, or two edges that cross. Only vertices and edges that stand out can be such corners. Each
// is tested once, and not once for each triangle around it, and nothing is clipped.
#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/query/composite/facets.hpp>
#include <abut/query/contacts/crease_contacts.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// A triangle, prepared for many tests.
struct Facing {
  std::int32_t index = kNoIndex;
  Creases::Owned owned;
  /// Its number among the triangles of both meshes that have been met.
  std::int32_t number = 0;
  Triangle<double> triangle;
  /// By its winding.
  V normal;
  /// For each edge, and into the triangle, as long as the edge.
  std::array<V, 3> inward;
};

/// One of the two meshes, at the pose that parts them.
class CreasedMesh {
 public:
  CreasedMesh(const ShapeRef& shape, std::int32_t& triangles_met)
      : data_(data_as<MeshData>(shape)),
        creases_(data_.creases()),
        adjacency_(data_.adjacency()),
        pose_(shape.pose),
        is_solid_(data_.is_solid()),
        triangles_met_(triangles_met) {}

  const Facing& facing(std::int32_t index) {
    const Facing*& recent = recent_[index % recent_.size()];
    if (recent != nullptr && recent->index == index) return *recent;
    const auto [entry, is_new] = facings_.try_emplace(index);
    if (is_new) {
      const Triangle<double> t = transformed(data_.triangle(index), pose_);
      const V normal = normalized(area_normal(t), {});
      entry->second = {
          index,
          creases_.owned(index),
          triangles_met_++,
          t,
          normal,
          {cross(normal, t.b - t.a), cross(normal, t.c - t.b), cross(normal, t.a - t.c)}};
    }
    return *(recent = &entry->second);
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
  const MeshData& data_;
  const Creases& creases_;
  const Adjacency& adjacency_;
  Pose<double> pose_;
  bool is_solid_;
  std::int32_t& triangles_met_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::int32_t, Facing> facings_{&arena_};
  /// Spares most look-ups.
  std::array<const Facing*, 256> recent_ = {};
};

/// Ids are a vertex's index, or the hash of an edge's triangle and corner with the top bit set.
std::uint64_t edge_id(const Facing& face, int corner) {
  return (mixed_hash(face.index, corner) & 0xffffffff) | 1U << 31;
}

class CreaseSearch {
 public:
  std::vector<LoosePoint> points;
  bool has_met_rim = false;

  CreaseSearch(const LocalPair& pair, const CreaseRequest& request)
      : request_(request),
        rounding_(pair.rounding),
most_gap_(request.margin + 4 * pair.world_rounding),
        a_(pair.shapes(Side::kFirst)[0], triangles_met_),
        b_(pair.moved(request.move), triangles_met_) {}

  void test(IndexPair pair) {
    const Facing& s = a_.facing(pair.a);
    const Facing& t = b_.facing(pair.b);
    has_met_rim = has_met_rim || s.owned.is_at_rim || t.owned.is_at_rim;
    if (has_met_rim) return;
    near_.push_back({s.number, t.number});
    for (const int corner : LanesOf(t.owned.vertices)) test_vertex<Side::kSecond>(s, t, corner);
    for (const int corner : LanesOf(s.owned.vertices)) test_vertex<Side::kFirst>(s, t, corner);
    for (const int i : LanesOf(s.owned.edges)) {
      for (const int j : LanesOf(t.owned.edges)) test_edges(s, i, t, j);
    }
  }

  /// Triangles that are near each other are in one patch.
  void label_patches() {
    DisjointSets patches(triangles_met_);
    for (const auto [first, second] : near_) patches.join(first, second);
    for (LoosePoint& point : points) point.patch = patches.find(point.patch);
  }

 private:
  /// `normal` is from the first mesh to the second, and `on_b` is where the move has taken it.
  void add(const Facing& s, const Facing& t, const V& normal, const V& on_b, double penetration,
           std::uint64_t id, bool is_vertex) {
    penetration = abs(penetration) <= 4 * rounding_ ? 0 : min(penetration, request_.margin);
    points.push_back(
        {{on_b, penetration, id}, normal, s.number, is_vertex, {0, {}, {s.index, t.index}}});
  }

  template <Side kOwner>
  void test_vertex(const Facing& s, const Facing& t, int corner) {
    constexpr bool kIsFirst = kOwner == Side::kFirst;
    const Facing& own = kIsFirst ? s : t;
    const Facing& face = kIsFirst ? t : s;
    const V& point = own.triangle[corner];
    const double height = dot(point - face.triangle.a, face.normal);
    if (abs(height) > request_.reach) return;
    for (int k = 0; k < 3; ++k) {
      const V& inward = face.inward[k];
      if (dot(point - face.triangle[k], inward) < -request_.skin / 4 * sum_norm(inward)) return;
    }
    const CreasedMesh& owner = kIsFirst ? a_ : b_;
    const std::int32_t vertex = owner.vertex(own, corner);
    // A vertex that is on the face has the rest of its mesh on one side.
    const double side =
        abs(height) > 4 * rounding_ ? height : owner.total_rise(vertex, face.normal);
    const V up = V{} + face.normal * copy_sign(1.0, side);
    const V normal = kIsFirst ? V{} - up : up;
    const double penetration = abs(height) - dot(normal, request_.move);
    if (penetration > most_gap_ || !(kIsFirst ? b_ : a_).may_push(face, up) ||
        (owner.is_one_sided() && !owner.may_push(own, -up)) ||
        !owner.vertex_leads(vertex, -up, kMostRiseAtFace))
      return;
    const auto id = static_cast<std::uint64_t>(vertex) + 1;
    add(s, t, normal, kIsFirst ? point + normal * penetration : point - request_.move, penetration,
        kIsFirst ? id << 32 : id, true);
  }

  /// Two edges that do not cross may still be nearest at an end of either.
  void test_edges(const Facing& s, int i, const Facing& t, int j) {
    // A normal leads away from both faces at an edge, so the other edge cannot be wholly over one.
    const auto is_over = [&](const Facing& face, int corner, const V& p, const V& q) {
      const V& inward = face.inward[corner];
      const double least =
          min(dot(p - face.triangle[corner], inward), dot(q - face.triangle[corner], inward));
      return least > 0 &&
             square(least) > square(kMostRiseAtFace * request_.reach) * squared_norm(inward);
    };
    if (is_over(s, i, t.triangle[j], t.triangle[next_corner(j)]) ||
        is_over(t, j, s.triangle[i], s.triangle[next_corner(i)]))
      return;
    const Edge<double> e(s.triangle[i], s.triangle[next_corner(i)]);
    const Edge<double> f(t.triangle[j], t.triangle[next_corner(j)]);
    const auto [start, step] = shortest_bridge(e, f);
    if (squared_norm(step) > square(request_.reach)) return;

    // The corner that a witness is at, or -1.
    const auto end_at = [](const Edge<double>& edge, const V& point, int corner) {
      const double share = edge.share(point - edge.start);
      return share < kRimWeight ? corner : share > 1 - kRimWeight ? next_corner(corner) : -1;
    };
    const int end_a = end_at(e, start, i);
    const int end_b = end_at(f, start + step, j);
    const double gap = norm(step);
    V normal = normalized(step);
    if (gap < request_.skin / 4) {
      // So near, an end is over a face. Edges that cross give the normal, and their faces its sign.
      normal = normalized(stable_cross(e.along, f.along), {});
      if (end_a >= 0 || end_b >= 0 || normal == V{}) return;
      if (!a_.edge_leads(s, i, e, normal, kMostRiseAtFace)) normal = V{} - normal;
    }
    const double penetration = gap - dot(normal, request_.move);
    if (penetration > most_gap_) return;
    const double error = kPieceNormalError + rounding_ * reciprocal(gap);
    // Edges that cross hold each other whatever their faces do. At an end, only the nearest do.
    const auto leads = [&](const CreasedMesh& mesh, const Facing& face, int corner,
                           const Edge<double>& edge, int end, int other_end, const V& away) {
      if (mesh.is_one_sided() && !mesh.may_push(face, away)) return false;
      if (end < 0)
        return mesh.edge_leads(face, corner, edge, away, other_end < 0 ? kMostRiseAtFace : error);
      return mesh.vertex_leads(mesh.vertex(face, end), away,
                               other_end < 0 ? kMostRiseAtEdge : error);
    };
    if (!leads(a_, s, i, e, end_a, end_b, normal) || !leads(b_, t, j, f, end_b, end_a, -normal))
      return;
    const std::uint64_t id_a = end_a < 0 ? edge_id(s, i) : a_.vertex(s, end_a) + 1;
    const std::uint64_t id_b = end_b < 0 ? edge_id(t, j) : b_.vertex(t, end_b) + 1;
    add(s, t, normal, start + step - request_.move, penetration, id_a << 32 | id_b, false);
  }

  const CreaseRequest& request_;
  double rounding_;
  /// The margin, with room for rounding.
  double most_gap_;
  std::int32_t triangles_met_ = 0;
  CreasedMesh a_;
  CreasedMesh b_;
  std::vector<IndexPair> near_;
};

}  // namespace

bool are_plain_meshes(const LocalPair& pair) {
  const auto is_plain = [](std::span<const ShapeRef> side) {
    const Mesh* const mesh = side.size() == 1 ? mesh_of(side[0]) : nullptr;
    return mesh != nullptr && mesh->data().adjacency().sheet_count() == 1;
  };
  return is_plain(pair.shapes(Side::kFirst)) && is_plain(pair.shapes(Side::kSecond));
}

std::optional<std::vector<LoosePoint>> crease_contacts(const LocalPair& pair,
                                                       const CreaseRequest& request) {
  CreaseSearch search(pair, request);
  const ShapeRef moved = pair.moved(request.move);
  search_triangle_pairs(mesh_view(pair.shapes(Side::kFirst)[0]), mesh_view(moved), request.reach,
                        [&](IndexPair found) { search.test(found); });
  if (search.has_met_rim) return {};
  search.label_patches();
  return std::move(search.points);
}

}  // namespace abut::detail
