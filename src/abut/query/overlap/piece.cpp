#include <abut/narrow/triangle/filter.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/overlap/triangle_gap.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// Newton's method on a ray ends after a few steps, unless the ray grazes a curved shape.
constexpr int kMostNewtonSteps = 16;

/// The axis of SAT along which two triangles part first, as `t` moves on from `move`. There is none
/// if they are parallel or have no area, since SAT then needs other axes.
std::optional<V> first_parting_axis(const Triangle<double>& s, const Triangle<double>& t,
                                    const V& move, const V& direction) {
  const V normal_s = area_normal(s);
  const V normal_t = area_normal(t);
  if (squared_norm(cross(normal_s, normal_t)) <=
      square(kPieceNormalError) * squared_norm(normal_s) * squared_norm(normal_t))
    return {};
  const Triangle<double> first = shifted(s, -s.a);
  const Triangle<double> second = shifted(t, move - s.a);
  V best = direction;
  double least = -gap_along(first, second, direction);
  const auto offer = [&](V axis) {
    const double speed = dot(axis, direction);
    if (square(speed) <= square(kPieceNormalError) * squared_norm(axis)) return;
    axis = axis * copy_sign(1.0, speed);
    const double overlap = -gap_along(first, second, axis);
    if (overlap >= least * abs(speed)) return;
    least = overlap / abs(speed);
    best = axis;
  };
  offer(normal_s);
  offer(normal_t);
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) offer(cross(s[next_corner(i)] - s[i], t[next_corner(j)] - t[j]));
  }
  return normalized(best);
}

}  // namespace

Aabb<double> Piece::bounds() const {
  return grown(is_triangle() ? abut::bounds(triangle()) : any_bounds({shape, {}}), thickness);
}

double Piece::extent_along(const V& direction) const {
  return thickness + (is_triangle() ? max_component(heights(triangle(), direction))
                                    : dot(extreme_point(core(), direction), direction));
}

V Piece::outward_normal() const { return pose.rotation * surface->outward_normal(name.triangle); }

bool Piece::has_front() const {
  return surface != nullptr && (surface->is_solid() || surface->is_one_sided());
}

bool Piece::lets_out(const V& away) const {
  if (ground() == nullptr || dot(pose.rotation.z, away) > kPieceNormalError) return true;
  return !leads_down(away) && !is_at_border() && !encloses(*surface, pose, {});
}

PieceGap gap_after(PiecePair pair, const V& move, double cutoff, const V& hint) {
  const auto& [a, b] = pair;
  const double thickness = a->thickness + b->thickness;
  if (thickness == 0 && a->is_triangle() != b->is_triangle()) {
    std::optional<PieceGap> gap;
    if (a->is_triangle()) {
      gap = guess_triangle_gap(a->triangle(), b->core(), move, hint);
    } else if (const auto seen = guess_triangle_gap(b->triangle(), a->core(), -move, -hint)) {
      gap = {seen->distance, V{} - seen->normal,
             seen->point_a + seen->normal * seen->distance + move, seen->error};
    }
    if (gap) return gap->distance <= cutoff ? *gap : PieceGap{};
  }
  const Distance<double> gap =
      table_distance({pair.a->shape, {}}, {pair.b->shape, {move}}, cutoff + thickness, nullptr);
  return {gap.distance - thickness, gap.normal, gap.point_a + gap.normal * pair.a->thickness,
          gap.error_bound};
}

Clearing clearing_along(PiecePair pair, const V& normal, double skin) {
  return {normal, pair.a->extent_along(normal) + pair.b->extent_along(-normal) + skin, pair};
}

Clearing clearing_on_ray(PiecePair pair, const V& move, const V& direction, double skin) {
  const auto& [a, b] = pair;
  if (pair.are_bare_triangles()) {
    if (const auto axis = first_parting_axis(a->triangle(), b->triangle(), move, direction))
      return clearing_along(pair, *axis, skin);
  }
  // The gap is convex along the ray, so Newton's method comes in from beyond and never overshoots.
  Clearing clearing = clearing_along(pair, direction, skin);
  double reach = -clearing.slack(move);
  for (int step = 0; step < kMostNewtonSteps; ++step) {
    const PieceGap gap = gap_after(pair, move + direction * reach);
    const double speed = dot(gap.normal, direction);
    if (gap.distance <= 2 * skin + gap.error || speed <= 0) break;
    const Clearing nearer = clearing_along(pair, gap.normal, skin);
    if (-nearer.slack(move) >= reach * speed) break;
    clearing = nearer;
    reach = -nearer.slack(move) / speed;
  }
  return clearing;
}

bool meet_outside(const Clearing& touch, const V& move, double skin) {
  const auto is_outside = [&](const Piece& piece, const V& away, const V& moved_by) {
    if (piece.owner == nullptr) return true;
    if (!piece.lets_out(away)) return false;
    if (piece.has_front()) {
      const double cosine = dot(piece.outward_normal(), away);
      if (piece.surface->is_one_sided()) return cosine > kPieceNormalError;
      if (cosine > kSurelyOutward && !piece.surface->may_bury_faces()) return true;
    }
    if (piece.owner->inside() == nullptr || !piece.owner->inside()->exists()) return true;
    const PieceGap gap = gap_after(touch.pair, move);
    const V between = gap.point_a + touch.normal * (max(gap.distance, skin) / 2);
    return !encloses(*piece.owner, piece.pose, between - moved_by);
  };
  return is_outside(*touch.pair.a, touch.normal, {}) &&
         is_outside(*touch.pair.b, -touch.normal, move);
}

}  // namespace abut::detail
