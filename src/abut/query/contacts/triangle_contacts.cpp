#include <abut/query/composite/pieces.hpp>
#include <abut/query/contacts/triangle_contacts.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/shape.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/lanes.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

using TriangleContacts = std::vector<TriangleContact>;

const ConvexHull* convex_solid(const ShapeRef& mesh) { return mesh.composite().convex_equal(); }

TriangleContact midway(const Distance<double>& gap, IndexPair triangles) {
  return {triangles, (gap.point_a + gap.point_b) / 2.0, gap.normal, max(0.0, -gap.distance)};
}

Triangle<double> triangle_at(const ShapeRef& shape, std::int32_t index) {
  return map_corners(shape.surface().triangle(index),
                     [&](const Vec3<double>& corner) { return to_world(shape.pose, corner); });
}

/// How far the corners of one triangle are behind the plane of another.
struct Sinking {
  std::array<Vec3<double>, 3> corners;
  Vec3<double> normal;
  Vec3<double> depths;

  Sinking(const Triangle<double>& sunk, const Triangle<double>& face)
      : corners{sunk.a, sunk.b, sunk.c}, normal(area_normal(face)) {
    if (has_plane()) normal = normalized(normal);
    for (int k = 0; k < 3; ++k) depths[k] = dot(face.a - corners[k], normal);
  }

  bool has_plane() const { return normal != Vec3<double>{}; }
  double depth() const { return max(0.0, max_component(depths)); }
};

void add_crossing(const Triangle<double>& s, const Triangle<double>& t, IndexPair pair,
                  TriangleContacts& found) {
  const Sinking first(s, t);
  const Sinking second(t, s);
  if (!first.has_plane() || !second.has_plane())
    return found.push_back(midway(distance(s, t), pair));
  const bool is_second = second.depth() < first.depth();
  const Sinking& less = is_second ? second : first;
  const double size =
      norm(less.corners[1] - less.corners[0]) + norm(less.corners[2] - less.corners[0]);
  const double level = max_component(less.depths) - kFaceFlatness * size;
  for (int k = 0, kept = 0; k < 3 && kept < 2; ++k) {
    if (less.depths[k] < level) continue;
    found.push_back({pair, less.corners[k], is_second ? less.normal : -less.normal, less.depth()});
    ++kept;
  }
}

/// Finds the depth of most triangles in a hull from the planes of its faces, at a fraction of EPA's
/// cost. No triangle is less deep than its deepest corner. So where that corner's way out, through
/// its nearest face, takes the other two out as well, it is the triangle's.
class FacePlanes {
 public:
  explicit FacePlanes(const HullView& hull) : faces_(hull.faces) {
    std::int32_t count = 0;
    for (const HullCorners& corners :
         std::span(hull.corners, hull.corner_starts[hull.vertex_count]))
      count = max(count, std::ranges::max(corners.faces) + 1);
    if (count > kMostFaces) return;
    blocks_.resize((count + 3) / 4);
    for (int index = 0; index < 4 * std::ssize(blocks_); ++index) {
      const HullFace& face = faces_[min(index, count - 1)];
      for (int k = 0; k < 3; ++k) blocks_[index / 4].normals[k].set(index % 4, face.normal[k]);
      blocks_[index / 4].offsets.set(index % 4, face.offset);
    }
  }

  /// In the hull's frame, with the triangle as the first shape. None if the planes do not tell. A
  /// distance above 0 is only a lower bound.
  std::optional<Distance<double>> overlap(const Triangle<double>& triangle) const {
    if (blocks_.empty()) return {};
    std::array<Doubles, 3> depths;
    depths.fill(kInfinity<double>);
    for (int block = 0; block < std::ssize(blocks_); ++block) {
      const auto& [normals, offsets] = blocks_[block];
      ABUT_UNROLL
      for (int k = 0; k < 3; ++k) {
        const Doubles below = offsets - dot(normals, in_all_lanes<Doubles>(triangle[k]));
        depths[k] = min(depths[k], with_tag(below, block, kMostFaces / 4));
      }
    }
    const Vec3<double> each = {least(depths[0])[0], least(depths[1])[0], least(depths[2])[0]};
    const int deepest = each.x >= max(each.y, each.z) ? 0 : each.y >= each.z ? 1 : 2;
    const HullFace& face =
        faces_[4 * tag_of(each[deepest], kMostFaces / 4) + least_lane(depths[deepest])];
    const Vec3<double> corner = triangle[deepest];
    const double level = dot(face.normal, corner);
    const auto is_lower = [&](int k) { return dot(face.normal, triangle[k] - corner) < 0; };
    if (is_lower(0) || is_lower(1) || is_lower(2)) return {};
    return Distance<double>{level - face.offset, corner, face.project(corner), -face.normal};
  }

 private:
  /// The planes cost in proportion to their number, and EPA does not.
  static constexpr int kMostFaces = 1024;

  struct Block {
    Vec3<Doubles> normals;
    Doubles offsets;
  };

  const HullFace* faces_;
  std::vector<Block> blocks_;
};

/// A contact for each triangle of `mesh`, as the first shape, that meets a convex solid.
TriangleContacts against_solid(const ShapeRef& mesh, const ConvexHull& hull,
                               const Pose<double>& pose) {
  const AnyShape held = to_any(hull);
  const ShapeRef solid = {held, pose};
  const FacePlanes planes(hull.view());
  const TriangleTests tests(mesh.pose, solid);
  const Pose<double> to_hull = inverse(pose) * mesh.pose;
  const double noise = 2 * kFaceFlatness * hull.view().radius;
  TriangleContacts found;
  const auto test = [&](std::int32_t index) {
    poll_interrupt_at(found.size());
    const Triangle<double> t = mesh.surface().triangle(index);
    const auto sunk = planes.overlap({to_hull * t.a, to_hull * t.b, to_hull * t.c});
    if (sunk && abs(sunk->distance) > noise) {
      const TriangleContact own = midway(*sunk, {index, kNoIndex});
      if (sunk->distance < 0)
        found.push_back({own.triangles, pose * own.point, pose.rotation * own.normal, own.depth});
    } else if (const Distance<double> gap = tests.distance(t, 0); gap.distance <= 0) {
      found.push_back(midway(gap, {index, kNoIndex}));
    }
  };
  search_near(mesh.composite(), mesh.pose, region_of(solid, mesh.composite(), mesh.pose),
              Collector(0), test);
  std::ranges::sort(found, {}, [](const TriangleContact& each) { return each.triangles.a; });
  return found;
}

}  // namespace

std::vector<TriangleContact> triangle_contacts(const ShapeRef& a, const ShapeRef& b) {
  const ConvexHull* const first = convex_solid(a);
  const ConvexHull* const second = convex_solid(b);
  TriangleContacts found;
  if (first == nullptr && second == nullptr) {
    for (const IndexPair pair : any_intersecting_triangles(a, b, {})) {
      poll_interrupt_at(found.size());
      add_crossing(triangle_at(a, pair.a), triangle_at(b, pair.b), pair, found);
    }
  } else if (first == nullptr) {
    found = against_solid(a, *second, b.pose);
  } else if (second == nullptr) {
    found = against_solid(b, *first, a.pose);
    for (TriangleContact& contact : found) {
      std::swap(contact.triangles.a, contact.triangles.b);
      contact.normal = -contact.normal;
    }
  }
  // Two convex solids, or one mesh that lies wholly within the other.
  if (found.empty()) found.push_back(midway(pair_distance(a, b), {}));
  return found;
}

Distance<double> overlap_distance(const ShapeRef& a, const ShapeRef& b) {
  const bool has_depth = convex_solid(a) != nullptr && convex_solid(b) != nullptr;
  Distance<double> gap = pair_distance(a, b, {.depth = has_depth ? Depth::kWhole : Depth::kPieces});
  gap.distance = has_depth ? min(gap.distance, 0) : 0;
  return gap;
}

}  // namespace abut::detail
