// Pairs of shapes that stand still.
#include "source.hpp"
#include "support/batches.hpp"
#include "support/convex.hpp"
#include "support/oracles.hpp"
#include "support/overlaps.hpp"
#include "targets.hpp"

#include <abut/narrow/triangle/neighbours.hpp>

namespace abut::fuzz {

// Support functions are the oracle. Any direction bounds the signed distance from below, and the
// reported normal must reach it.
void convex_pair(std::string_view bytes) {
  Source source(bytes);
  const int kinds[] = {source.byte() % 10, source.byte() % 10};
  const Shape a = source.shape(kinds[0]);
  const Shape second = source.shape(kinds[1]);
  const P pose = source.pose();
  const Shape b = at(second, pose);
  const Distance<double> gap = distance(a, b);
  std::ostringstream story;
  story << "kinds " << kinds[0] << " and " << kinds[1] << " at " << pose << ": " << gap.distance
        << " along " << gap.normal << " within " << gap.error_bound;

  const double size = norm(bounds(a).max - bounds(a).min) + norm(bounds(b).max - bounds(b).min) + 1;
  const bool is_curved = std::max(kinds[0], kinds[1]) >= 7;
  const double tolerance = size * (is_curved ? 1e-6 : 1e-9);
  REQUIRE(gap.error_bound <=
          test::largest_error_bound(gap, is_curved, tolerance, test::pair_size(a, b)));
  REQUIRE(std::abs(norm(gap.normal) - 1) < 1e-9);
  REQUIRE(std::abs(test::gap_along(a, b, gap.normal) - gap.distance) <= 100 * tolerance);
  test::Random random(1);
  for (int i = 0; i < 12; ++i) {
    const V other = normalized(gap.normal + random.vector(i % 2 == 0 ? 10 : 0.01));
    REQUIRE(test::gap_along(a, b, other) <= gap.distance + std::max(tolerance, gap.error_bound));
  }
  REQUIRE(signed_distance(a, gap.point_a) <= tolerance + gap.error_bound);
  REQUIRE(signed_distance(b, gap.point_b) <= tolerance + gap.error_bound);
  REQUIRE(std::abs(gap.distance) <= tolerance || intersects(a, b) == (gap.distance < 0));

  const Manifold<double> touch = contact(a, b, {.margin = std::max(gap.distance, 0.0) + tolerance});
  REQUIRE(touch.count > 0);
  for (const Contact<double>& point : touch) {
    REQUIRE(signed_distance(b, point.position) <= 1e-3 * size + gap.error_bound);
    REQUIRE(signed_distance(a, point.position - touch.normal * point.penetration) <=
            1e-3 * size + gap.error_bound);
  }
  for (const double margin : {0.0, std::max(gap.distance, 0.0), size / 16}) {
    const testing::AssertionResult agrees = test::batches_agree(a, b, margin);
    story << agrees.message();
    REQUIRE(agrees);
  }
  if (!is_curved && std::min(kinds[0], kinds[1]) >= 2) {  // two polytopes
    const double rounding = 1e-13 + 1e-8 * std::max(gap.distance, 0.0);
    REQUIRE(test::distance_from_surfaces(a, b, touch) <= 1e-6 * test::pair_size(a, b) + rounding);
  }
}

void triangle_pair(std::string_view bytes) {
  Source source(bytes);
  const double scale = std::ldexp(1, source.byte() % 80 - 40);
  const P pose = source.byte() % 2 == 0 ? P{} : source.pose();
  const auto place = [&](const V& corner) { return to_world(pose, corner) * scale; };
  const Triangle<double> s = detail::map_corners(source.triangle(), place);
  const Triangle<double> t = detail::map_corners(source.triangle(), place);
  std::ostringstream story;
  story << s << " and " << t;

  const bool meet = test::exactly_meet(s, t);
  REQUIRE(detail::triangles_meet(s, t) == meet);
  const Mesh a({s.a, s.b, s.c}, {{0, 1, 2}}, {false, one_thread()});
  const Mesh b({t.a, t.b, t.c}, {{0, 1, 2}}, {false, one_thread()});
  REQUIRE(intersects(a, b) == meet);
  REQUIRE(std::abs(distance(a, b, {.depth = false}).distance -
                   (meet ? 0 : test::triangle_distance(s, t))) <= 1e-8 * scale);
  const Mesh both({s.a, s.b, s.c, t.a, t.b, t.c}, {{0, 1, 2}, {3, 4, 5}}, {false, one_thread()});
  const bool crosses = degenerate_triangles(both).empty() && test::exactly_self_intersect(s, t);
  REQUIRE(self_intersections(both, {.executor = one_thread()}).size() == (crosses ? 1 : 0));
}

// A search may miss the shortest way out, so this holds it only to what it promises.
void mesh_overlap(std::string_view bytes) {
  using test::OverlapFamilies;
  static const OverlapFamilies kSettings[] = {OverlapFamilies(1), OverlapFamilies(1e-3),
                                              OverlapFamilies(1e3),
                                              OverlapFamilies(1, {1e6, 0, 1e6})};
  Source source(bytes);
  const OverlapFamilies& families = kSettings[source.byte() % std::size(kSettings)];
  const int mesh = source.byte() % OverlapFamilies::kMeshes;
  const int partner = source.byte() % OverlapFamilies::kPartners;
  const int choices = source.byte();
  const double length = std::ldexp(0.1, -(source.byte() % 16));
  const V back = normalized(source.vector(), {0, 0, 1});
  const auto overlap = families.approach(mesh, partner, source.pose(), back, length);
  if (!overlap) return;
  const Shape a = overlap->first();
  const Shape b = overlap->second();
  const Distance<double> gap = distance(a, b);
  std::ostringstream story;
  story << *overlap << ": " << gap.distance << " along " << gap.normal << " within "
        << gap.error_bound << ", with choices " << choices % 4;

  const double slack = 1e-5 * overlap->scale;
  REQUIRE(gap.distance <= slack);
  REQUIRE(-gap.distance - gap.error_bound <= overlap->length + slack);
  REQUIRE(std::abs(gap.distance - overlap->exact_distance().value_or(gap.distance)) <= slack);
  REQUIRE(!intersects(a, overlap->second(gap.normal * (slack - gap.distance))));

  const auto found =
      contacts(a, b, {.margin = choices % 2 * 0.02 * overlap->scale, .reduce = choices % 4 >= 2});
  REQUIRE(!found.empty());
  REQUIRE(test::deepest_of(found).penetration <= slack);
  REQUIRE(-test::deepest_of(found).penetration <=
          2 * std::max(overlap->length, -gap.distance) + slack);
}

}  // namespace abut::fuzz
