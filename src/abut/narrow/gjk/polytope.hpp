// EPA's polytope, as an incremental convex hull: each new point removes the faces that are visible
// from it, and is joined to the horizon that they leave.
#pragma once

#include <abut/math/lane_sets.hpp>
#include <abut/math/plain_lanes.hpp>
#include <abut/math/predicates.hpp>
#include <abut/math/tolerances.hpp>

namespace abut::detail {

/// The convex hull of points that are added one at a time, in fixed memory. `Wide` has four lanes
/// of double.
///
/// Points are snapped to a fine grid, so their differences are exact. Normals are then accurate
/// even on slivers, and where a height is within rounding an exact test decides it. So the surface
/// stays closed and convex however degenerate the points are.
///
/// On plain lanes, as on a GPU, it is compact: of each plane it stores only a rounded offset, and
/// it finds the visible faces by a flood fill where SIMD lanes would test them all.
template <class Wide, int kMaxPoints>
class EpaPolytope {
 public:
  static constexpr bool kIsCompact = kIsPlain<Wide>;
  /// Of a point or a face. There are fewer than twice as many faces as points.
  using Index = std::conditional_t<kIsCompact && kMaxPoints <= 128, std::uint8_t, std::uint16_t>;

  /// Points must be within `size` of the origin.
  ABUT_INLINE explicit EpaPolytope(double size)
      : grid_(kEpaSnapMagnitude * size), noise_(kNoise<double> * size) {}

  ABUT_INLINE int point_count() const { return point_count_; }
  ABUT_INLINE int face_count() const { return face_count_; }
  ABUT_INLINE const Point3& point(int index) const { return points_[index]; }
  ABUT_INLINE int corner(int face, int k) const { return faces_[face].corners[k]; }
  /// The outward unit normal.
  ABUT_INLINE Point3 normal(int face) const {
    if constexpr (kIsCompact) {
      return unit_normal(faces_[face].corners);
    } else {
      return {x_[face], y_[face], z_[face]};
    }
  }
  /// That of a triangle of points, which need not be a face any longer.
  ABUT_INLINE_ON_HOST Point3 unit_normal(const Index* corners) const {
    const Point3 scaled = face_normal(corners[0], corners[1], corners[2]);
    return scaled * (1 / norm(scaled));
  }
  /// The signed distance of the face's plane from the origin. Infinity for a face that is gone.
  ABUT_INLINE double offset(int face) const {
    if constexpr (kIsCompact) {
      if (offset_[face] < kInfinity<float>) return plane_offset(normal(face), face);
    }
    return offset_[face];
  }

  /// Returns false, and changes nothing, if `point` is not outside. With fewer than three points,
  /// that means that it adds no dimension. The point is most likely above the face `hint`.
  ABUT_INLINE_ON_HOST bool add(const Point3& point, int hint) {
    const Point3 snapped = (point + uniform(grid_)) - uniform(grid_);
    points_[point_count_] = snapped;
    const bool grew = face_count_ > 0 ? expand(snapped, hint) : span_more();
    point_count_ += grew ? 1 : 0;
    return grew;
  }

  /// The face whose plane has the least offset.
  ABUT_INLINE int nearest_face() const {
    if constexpr (kIsCompact) {
      return nearest_by_rounded_offsets();
    } else {
      return nearest_in_lanes();
    }
  }

 private:
  static constexpr int kMaxFaces = 2 * kMaxPoints + 8;
  static constexpr int kStoredNormals = kIsCompact ? 1 : kMaxFaces;
  using StoredOffset = std::conditional_t<kIsCompact, float, double>;

  struct Face {
    Index corners[3];
    Index beyond[3];  // the face across the edge from each corner to the next
    bool is_visible;
  };

  struct HorizonEdge {
    Index from;
    Index to;
    Index outer_face;
  };

  /// What `expand` works in. It is a member so that a polytope in a buffer takes no stack.
  struct Fan {
    Index slots[kMaxFaces];
    HorizonEdge horizon[kMaxPoints + 1];
    Index starting_at[kMaxPoints];
  };

  ABUT_INLINE int nearest_in_lanes() const {
    Wide best = kInfinity<double>;
    Wide best_face = 0;
    Wide face = Wide::indices();
    for (int first = 0; first < face_count_; first += 4, face = face + 4) {
      const Wide offsets = Wide::load(offset_ + first);
      best_face = select(offsets < best, face, best_face);
      best = min(best, offsets);
    }
    return static_cast<int>(best_face[least_lane(best)]);
  }

  /// Rounding keeps the order of offsets, so only a tie for the least needs their true values.
  ABUT_INLINE int nearest_by_rounded_offsets() const {
    int best = 0;
    for (int face = 1; face < face_count_; ++face)
      best = offset_[face] < offset_[best] ? face : best;
    for (int face = best + 1; face < face_count_; ++face) {
      if (offset_[face] == offset_[best] && offset(face) < offset(best)) best = face;
    }
    return best;
  }

  /// `a * b - c * d` with an error of one rounding (Kahan's method).
  static ABUT_INLINE double product_difference(double a, double b, double c, double d) {
    const double product = rounded_product(c, d);
    return std::fma(a, b, -product) + std::fma(-c, d, product);
  }

  ABUT_INLINE Point3 face_normal(int a, int b, int c) const {
    const Point3 e = points_[b] - points_[a];
    const Point3 f = points_[c] - points_[a];
    return {product_difference(e.y, f.z, e.z, f.y), product_difference(e.z, f.x, e.x, f.z),
            product_difference(e.x, f.y, e.y, f.x)};
  }

  ABUT_INLINE_ON_HOST double plane_offset(Point3 unit, int face) const {
    return dot(unit, points_[faces_[face].corners[0]]);
  }

  ABUT_INLINE void set_plane(int face) {
    const Point3 unit = unit_normal(faces_[face].corners);
    set_plane(face, unit, plane_offset(unit, face));
  }

  ABUT_INLINE void clear_plane(int face) { set_plane(face, {}, kInfinity<double>); }

  ABUT_INLINE void set_plane(int face, [[maybe_unused]] const Point3& unit, double offset) {
    if constexpr (!kIsCompact) {
      x_[face] = unit.x;
      y_[face] = unit.y;
      z_[face] = unit.z;
    }
    offset_[face] = static_cast<StoredOffset>(offset);
  }

  /// Accepts one of the first three points if it adds a dimension. The third makes two faces, back
  /// to back.
  ABUT_INLINE bool span_more() {
    if (point_count_ < 2) return point_count_ == 0 || !(points_[1] == points_[0]);
    if (!(squared_norm(face_normal(0, 1, 2)) > 0)) return false;
    faces_[0] = {{0, 1, 2}, {1, 1, 1}, false};
    faces_[1] = {{0, 2, 1}, {0, 0, 0}, false};
    face_count_ = 2;
    for (int face = 2; face < 8; ++face) clear_plane(face);
    set_plane(0);
    set_plane(1);
    return true;
  }

  /// Marks a face as visible if `point` is strictly above it, by the exact test.
  ABUT_INLINE_ON_HOST bool mark_if_visible(Face& face, const Point3& point) {
    const Point3& a = points_[face.corners[0]];
    face.is_visible = volume_sign<GridSum>({a, points_[face.corners[1]]},
                                           {a, points_[face.corners[2]]}, {a, point}) > 0;
    return face.is_visible;
  }

  /// Lists the visible faces, which are connected, by spreading out from the first that is found.
  ABUT_INLINE int flood_visible(const Point3& point, int hint, Index* visible) {
    int count = 0;
    const auto visit = [&](int face) {
      // A face that is gone stays marked.
      if (!faces_[face].is_visible && mark_if_visible(faces_[face], point))
        visible[count++] = static_cast<Index>(face);
    };
    for (int k = -1; k < face_count_ && count == 0; ++k) visit(k < 0 ? hint : k);
    for (int edge = 0; edge < 3 * count; ++edge) visit(faces_[visible[edge / 3]].beyond[edge % 3]);
    return count;
  }

  /// Lists the visible faces, by the heights of `point` over all planes.
  ABUT_INLINE int scan_visible(const Point3& point, Index* visible) {
    const Vec3<Wide> wide = in_all_lanes<Wide>(point);
    int count = 0;
    for (int base = 0; base < face_count_; base += 32) {
      unsigned maybe = 0;
      unsigned surely = 0;
      for (int first = base; first < min(face_count_, base + 32); first += 4) {
        const Vec3<Wide> normals = {Wide::load(x_ + first), Wide::load(y_ + first),
                                    Wide::load(z_ + first)};
        const Wide heights = dot(normals, wide) - Wide::load(offset_ + first);
        maybe |= bits(heights >= Wide(-noise_)) << (first - base);
        surely |= bits(heights > Wide(noise_)) << (first - base);
      }
      for (const int lane : LanesOf(maybe)) {
        Face& face = faces_[base + lane];
        if ((surely >> lane & 1) == 0 && !mark_if_visible(face, point)) continue;
        face.is_visible = true;
        visible[count++] = static_cast<Index>(base + lane);
      }
    }
    return count;
  }

  /// Replaces the faces that `point` sees with a fan from it to their horizon.
  ABUT_HOST_DEVICE bool expand(const Point3& point, [[maybe_unused]] int hint) {
    auto& [slots, horizon, starting_at] = fan_;
    int visible_count = 0;
    if constexpr (kIsCompact) {
      visible_count = flood_visible(point, hint, slots);
    } else {
      visible_count = scan_visible(point, slots);
    }
    if (visible_count == 0) return false;

    // The horizon is the edges between a visible face and a hidden one.
    int horizon_count = 0;
    for (int i = 0; i < visible_count; ++i) {
      const Face& face = faces_[slots[i]];
      ABUT_UNROLL
      for (int k = 0; k < 3; ++k) {
        horizon[horizon_count] = {face.corners[k], face.corners[(k + 1) % 3], face.beyond[k]};
        horizon_count += faces_[face.beyond[k]].is_visible ? 0 : 1;
      }
    }
    // The fan has two more faces than it replaces, unless it swallows a vertex.
    for (int i = horizon_count; i < visible_count; ++i) clear_plane(slots[i]);
    slots[visible_count] = static_cast<Index>(face_count_);
    slots[visible_count + 1] = static_cast<Index>(face_count_ + 1);
    face_count_ += max(horizon_count - visible_count, 0);
    clear_plane(face_count_ + 2);
    clear_plane(face_count_ + 3);

    // Each horizon edge gets a face, linked to the hidden one and to its neighbours in the fan.
    for (int i = 0; i < horizon_count; ++i) starting_at[horizon[i].from] = slots[i];
    for (int i = 0; i < horizon_count; ++i) {
      const HorizonEdge edge = horizon[i];
      Face& face = faces_[slots[i]];
      face.corners[0] = edge.from;
      face.corners[1] = edge.to;
      face.corners[2] = static_cast<Index>(point_count_);
      face.beyond[0] = edge.outer_face;
      face.beyond[1] = starting_at[edge.to];
      face.is_visible = false;
      faces_[starting_at[edge.to]].beyond[2] = slots[i];
      Face& outer = faces_[edge.outer_face];
      outer.beyond[int{outer.corners[1] == edge.to} + 2 * int{outer.corners[2] == edge.to}] =
          slots[i];
      set_plane(slots[i]);
    }
    return true;
  }

  double grid_;
  double noise_;
  int point_count_ = 0;
  int face_count_ = 0;
  Scratch<Point3, kMaxPoints> points_;
  Face faces_[kMaxFaces];
  double x_[kStoredNormals];
  double y_[kStoredNormals];
  double z_[kStoredNormals];
  StoredOffset offset_[kMaxFaces];
  Fan fan_;
};

}  // namespace abut::detail
