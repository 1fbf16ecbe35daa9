// The corners of any region in which two polyhedra touch are a vertex of one over a face of the
// other, or two edges that cross. Only vertices and edges that stand out can be such corners. Each
// is tested once, and not once for each triangle around it, and nothing is clipped.
#include <abut/mesh/search/traversal_hints.hpp>
#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/narrow/triangle/exact.hpp>
#include <abut/query/contacts/crease_contacts.hpp>
#include <abut/query/contacts/creased_mesh.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

std::uint64_t vertex_id(std::int32_t vertex) { return static_cast<std::uint64_t>(vertex) + 1; }

/// The id of the point at `share` of the edge from `corner`. Near an end it is that of the vertex.
/// Otherwise it is a hash with the top bit set.
std::uint64_t feature_id(const CreasedMesh& mesh, const Facing& face, int corner, double share) {
  if (min(share, 1 - share) < kFeatureTolerance)
    return vertex_id(mesh.vertex(face, share < 0.5 ? corner : next_corner(corner)));
  return (mixed_hash(face.index, corner) & 0xffffffff) | 1U << 31;
}

/// A range of heights over each plane of a `Facing`.
struct Zone {
  Doubles low;
  Doubles high;

  /// From `outside` an edge to `inside` it, and within `thickness` of the face.
  Zone(double outside, double inside, double thickness)
      : low(-Doubles::of(outside, outside, outside, thickness)),
        high(Doubles::of(inside, inside, inside, thickness)) {}

  ABUT_INLINE Doubles::Mask excludes(Doubles least, Doubles most) const {
    return either(most < low, high < least);
  }
};

/// Takes bits 0, 1 and 2 to bits 0, 3 and 6.
constexpr unsigned in_rows(unsigned three) { return (three | three << 2 | three << 4) & 0b1001001; }

class CreaseSearch {
 public:
  CreaseSearch(const LocalPair& pair, const CreaseRequest& request)
      : request_(request),
        rounding_(pair.rounding),
        most_gap_(request.margin + 4 * pair.world_rounding),
        a_(pair.shapes(Side::kFirst)[0]),
        b_(pair.moved(request.move)) {}

  void add_near(IndexPair pair) {
    require_pair_count(16 * near_.size());
    near_.push_back({a_.number(pair.a), b_.number(pair.b)});
  }

  std::optional<std::vector<LoosePoint>> run() {
    faces_a_ = a_.facings();
    faces_b_ = b_.facings();
    const auto is_at_rim = [](const Facing& face) { return face.owned.is_at_rim; };
    if (std::ranges::any_of(faces_a_, is_at_rim) || std::ranges::any_of(faces_b_, is_at_rim))
      return {};

    // Most pairs need no test, and which ones cannot be predicted, so this loop does not branch.
    std::vector<Tests> wanted(near_.size() + 1);
    std::size_t count = 0;
    for (const IndexPair pair : near_) {
      wanted[count] = tests_for(pair);
      count += std::size_t{wanted[count].any()};
    }
    for (const Tests& tests : std::span(wanted).first(count)) {
      const Facing& s = faces_a_[tests.pair.a];
      const Facing& t = faces_b_[tests.pair.b];
      if (tests.crossing && triangles_meet(s.triangle, t.triangle)) return {};
      for (const int corner : LanesOf(tests.vertices_b)) test_vertex<Side::kSecond>(s, t, corner);
      for (const int corner : LanesOf(tests.vertices_a)) test_vertex<Side::kFirst>(s, t, corner);
      for (const int k : LanesOf(tests.edges)) test_edges(s, k / 3, t, k % 3);
    }
    label_patches();
    return std::move(points_);
  }

 private:
  /// What is left to test of two triangles.
  struct Tests {
    IndexPair pair;
    /// Bit 3 i + j stands for edge i of the first and edge j of the second.
    std::uint16_t edges;
    std::uint8_t vertices_a;
    std::uint8_t vertices_b;
    bool crossing;

    bool any() const { return (edges | vertices_a | vertices_b | int{crossing}) != 0; }
  };

  ABUT_INLINE Tests tests_for(IndexPair pair) const {
    const Facing& s = faces_a_[pair.a];
    const Facing& t = faces_b_[pair.b];
    const Location t_on_s = locate(t.triangle, s);
    const Location s_on_t = locate(s.triangle, t);
    unsigned edges = in_rows(s.owned.edges) * t.owned.edges;
    edges &= s_on_t.near_edges[0] | s_on_t.near_edges[1] << 3 | s_on_t.near_edges[2] << 6;
    edges &= in_rows(t_on_s.near_edges[0]) | in_rows(t_on_s.near_edges[1]) << 1 |
             in_rows(t_on_s.near_edges[2]) << 2;
    return {pair, static_cast<std::uint16_t>(edges),
            static_cast<std::uint8_t>(s.owned.vertices & s_on_t.over_face),
            static_cast<std::uint8_t>(t.owned.vertices & t_on_s.over_face),
            (t_on_s.parting_planes | s_on_t.parting_planes) == 0};
  }

  /// Triangles of the first mesh that are near one of the second are in one patch.
  void label_patches() {
    DisjointSets patches(faces_a_.size());
    std::vector<std::int32_t> last_near(faces_b_.size(), kNoIndex);
    for (const auto [first, second] : near_) {
      if (last_near[second] != kNoIndex) patches.join(first, last_near[second]);
      last_near[second] = first;
    }
    for (LoosePoint& point : points_) point.patch = patches.find(point.patch);
  }

  /// Where one triangle lies among the planes of another.
  struct Location {
    /// A bit for each corner that is within reach of the face, and straight over or under it.
    unsigned over_face = 0;
    /// For each edge, a bit for each edge of the face that it may have a contact with.
    std::array<unsigned, 3> near_edges = {};
    /// A bit for each plane that has the triangle on one side and the face on the other, or on it.
    unsigned parting_planes = 0;
  };

  ABUT_INLINE Location locate(const Triangle<double>& t, const Facing& face) const {
    const std::array<Doubles, 3> heights = {face.heights(t.a), face.heights(t.b),
                                            face.heights(t.c)};
    Location found;
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Doubles& start = heights[k];
      const Doubles& end = heights[next_corner(k)];
      found.over_face |= unsigned{bits(over_face_.excludes(start, start)) == 0} << k;
      const unsigned near = ~bits(near_edge_.excludes(min(start, end), max(start, end)));
      found.near_edges[k] = (near & Facing::kEdgeLanes) * (near >> Facing::kFaceLane & 1);
    }
    found.parting_planes = bits(crossing_.excludes(min(heights[0], heights[1], heights[2]),
                                                   max(heights[0], heights[1], heights[2])));
    return found;
  }

  /// `normal` is from the first mesh to the second, and `on_b` is where the move has taken it.
  void add(const Facing& s, const Facing& t, const V& normal, const V& on_b, double penetration,
           std::uint64_t id, bool is_vertex) {
    penetration = abs(penetration) <= 4 * rounding_ ? 0 : min(penetration, request_.margin);
    const auto number = static_cast<std::int32_t>(&s - faces_a_.data());
    points_.push_back(
        {{on_b, penetration, id}, normal, number, is_vertex, {0, {}, {s.index, t.index}}});
  }

  template <Side kOwner>
  void test_vertex(const Facing& s, const Facing& t, int corner) {
    constexpr bool kIsFirst = kOwner == Side::kFirst;
    const Facing& own = kIsFirst ? s : t;
    const Facing& face = kIsFirst ? t : s;
    const V& point = own.triangle[corner];
    const double height = dot(point - face.triangle.a, face.normal);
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
    const std::uint64_t id = vertex_id(vertex);
    add(s, t, normal, kIsFirst ? point + normal * penetration : point - request_.move, penetration,
        kIsFirst ? id << 32 : id, true);
  }

  /// Two edges that do not cross may still be nearest at an end of either.
  void test_edges(const Facing& s, int i, const Facing& t, int j) {
    const Edge<double> e(s.triangle[i], s.triangle[next_corner(i)]);
    const Edge<double> f(t.triangle[j], t.triangle[next_corner(j)]);
    const auto [start, step] = shortest_bridge(e, f);
    if (squared_norm(step) > square(request_.reach)) return;

    // The corner that a witness is at, or -1.
    const auto end_at = [&](const Edge<double>& edge, const V& point, int corner) {
      const auto is_at = [&](const V& end) {
        return squared_norm(point - end) <= square(4 * rounding_);
      };
      return is_at(edge.start) ? corner : is_at(edge.at(1)) ? next_corner(corner) : -1;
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
    const std::uint64_t id_a = feature_id(a_, s, i, e.share(start - e.start));
    const std::uint64_t id_b = feature_id(b_, t, j, f.share(start + step - f.start));
    add(s, t, normal, start + step - request_.move, penetration, id_a << 32 | id_b, false);
  }

  const CreaseRequest& request_;
  double rounding_;
  /// The margin, with room for rounding.
  double most_gap_;
  Zone crossing_{request_.skin / 4, kInfinity<double>, request_.skin / 4};
  Zone over_face_{request_.skin / 4, kInfinity<double>, request_.reach};
  /// A normal leads away from both faces at an edge, so the other edge cannot be wholly over one.
  Zone near_edge_{request_.reach, kMostRiseAtFace* request_.reach, request_.reach};
  CreasedMesh a_;
  CreasedMesh b_;
  /// Numbers of triangles, which index the faces.
  std::vector<IndexPair> near_;
  std::vector<Facing> faces_a_;
  std::vector<Facing> faces_b_;
  std::vector<LoosePoint> points_;
};

}  // namespace

bool are_plain_meshes(const LocalPair& pair) {
  const auto is_plain = [](std::span<const ShapeRef> side) {
    const Mesh* const mesh = side.size() == 1 ? mesh_of(side[0]) : nullptr;
    return mesh != nullptr && mesh->data().adjacency().sheet_count() == 1;
  };
  return is_plain(pair.shapes(Side::kFirst)) && is_plain(pair.shapes(Side::kSecond));
}

std::optional<V> guess_parting(const LocalPair& pair, double skin) {
  const ShapeRef& a = pair.shapes(Side::kFirst)[0];
  const ShapeRef& b = pair.shapes(Side::kSecond)[0];
  const auto& first = data_as<MeshData>(a);
  const auto& second = data_as<MeshData>(b);
  if (!first.is_solid() || !second.is_solid()) return {};
  const std::vector<IndexPair> crossing = mesh_pairs(mesh_view(a), mesh_view(b), {});
  if (crossing.empty()) return V{};

  std::vector<std::array<Triangle<double>, 2>> faces;
  faces.reserve(crossing.size());
  V direction;
  for (const auto [i, j] : crossing) {
    const auto& [s, t] = faces.emplace_back(std::array{transformed(first.triangle(i), a.pose),
                                                       transformed(second.triangle(j), b.pose)});
    direction +=
        normalized(area_normal(s), {}) * static_cast<double>(first.adjacency().winding(i)) -
        normalized(area_normal(t), {}) * static_cast<double>(second.adjacency().winding(j));
  }
  direction = normalized(direction);
  const auto overlap = [&](const auto& both) { return -gap_along(both[0], both[1], direction); };
  double length = 0;
  for (const auto& both : faces) length = max(length, overlap(both));
  const double least = length / (1 + kContactOptimality);
  const auto is_deep = [&](const auto& both) {
    if (overlap(both) < least) return false;
    const Piece s = {AnyProxy<double>(both[0]), 0, {}};
    const Piece t = {AnyProxy<double>(both[1]), 0, {}};
    return -gap_after({&s, &t}, {}).distance >= least - skin;
  };
  return std::ranges::any_of(faces, is_deep) ? std::optional(direction * (length + skin))
                                             : std::nullopt;
}

std::optional<std::vector<LoosePoint>> crease_contacts(const LocalPair& pair,
                                                       const CreaseRequest& request) {
  CreaseSearch search(pair, request);
  const ShapeRef moved = pair.moved(request.move);
  search_triangle_pairs(mesh_view(pair.shapes(Side::kFirst)[0]), mesh_view(moved),
                        Collector(request.reach), [&](IndexPair found) { search.add_near(found); });
  return search.run();
}

}  // namespace abut::detail
