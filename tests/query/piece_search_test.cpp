// The three searches of each of the library's composites, against trying every piece. A padding
// that is too small would miss a piece, and a bound that is not used would find too many.
#include "support/meshes.hpp"

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::test {
namespace {

using detail::Collector;
using detail::ShapeRef;

std::vector<Shape> composites_of(const Soup& soup, double scale) {
  std::vector<Shape> children;
  for (std::size_t i = 0; i < soup.triangles.size(); ++i) {
    const Triangle<double> t = soup.triangle(i);
    children.push_back(i % 2 == 0 ? Shape(t) : Shape(Sphere<double>{t.a, 0.03 * scale}));
  }
  children.emplace_back(HalfSpace<double>{soup.triangle(0).a});
  std::vector<Shape> all = {Compound(children),
                            Deformable(soup.vertices, soup.triangles, {.thickness = 0.01 * scale})};
  for (const VolumeKind kind : {VolumeKind::kBox, VolumeKind::kSphere, VolumeKind::kKdop})
    all.emplace_back(Mesh(soup.vertices, soup.triangles, {.volume = kind}));
  return all;
}

/// Expects `search` to offer each piece for which `is_wanted` holds, and none twice. Adds the
/// numbers of wanted and of offered pieces to `totals`.
void expect_offered(const detail::Composite& composite,
                    FunctionRef<void(detail::CandidateTest)> search,
                    FunctionRef<bool(const ShapeRef&)> is_wanted, std::pair<int, int>& totals) {
  std::vector<int> offers(composite.piece_count());
  search([&](std::int32_t index) { ++offers.at(index); });
  for (std::int32_t index = 0; index < composite.piece_count(); ++index) {
    composite.with_piece(index, {}, [&](const ShapeRef& piece) {
      const int wanted = is_wanted(piece) ? 1 : 0;
      EXPECT_TRUE(offers[index] == 1 || offers[index] == wanted) << "piece " << index;
      totals = {totals.first + wanted, totals.second + offers[index]};
    });
  }
}

TEST(PieceSearch, NoPieceWithinTheBoundIsMissedAndFewOthersAreOffered) {
  Random random(1);
  for (const auto& place :
       {std::pair(1.0, V{}), {1e-6, V{}}, {1e6, V{}}, {1.0, V{1e8, -1e8, 1e7}}}) {
    const double scale = place.first;
    const V origin = place.second;
    const Soup soup = blob(3).scaled(scale).moved({origin});
    for (const Shape& shape : composites_of(soup, scale)) {
      const detail::Composite& composite = shape.ref().composite();
      std::pair<int, int> near;
      std::pair<int, int> on_ray;
      std::pair<int, int> swept;
      for (int round = 0; round < 6; ++round) {
        SCOPED_TRACE(testing::Message() << scale << origin << round);
        const V spot = origin + random.direction() * scale;
        const Box<double> box = {spot, detail::abs(random.vector(0.2 * scale)),
                                 random.pose().rotation};
        const Shape region = box;
        expect_offered(
            composite,
            [&](auto test) {
              composite.search_near({box, 0.05 * scale}, Collector(0.1 * scale), test);
            },
            [&](const ShapeRef& piece) {
              return pair_intersects(piece, region.ref(), {0.15 * scale});
            },
            near);

        const V corner = soup.triangle(std::size_t{2} * random.integer(0, 100)).a;
        const V aim = (origin - corner) * 50.0 + random.vector(scale);
        const Ray<double> ray = {corner - aim, aim};
        expect_offered(
            composite, [&](auto test) { composite.search_ray({ray}, Collector(1.02), test); },
            [&](const ShapeRef& piece) { return shape_raycast(piece, ray, 1.02).hit; }, on_ray);

        const V travel = random.vector(scale);
        expect_offered(
            composite,
            [&](auto test) {
              composite.search_sweep({{box}, travel, 0.5, 1}, Collector(0.75), test);
            },
            [&](const ShapeRef& piece) {
              return detail::any_time_of_impact({piece, {}, {}}, {region.ref(), {}, {travel / 2.0}},
                                                {})
                  .hit;
            },
            swept);
      }
      for (const auto& [wanted, offered] : {near, on_ray, swept}) {
        EXPECT_GT(wanted, 0);
        EXPECT_LT(offered, 4 * wanted + 30);
      }
    }
  }
}

TEST(PieceSearch, NothingIsOfferedOnceTheCollectorIsDone) {
  std::vector<Shape> shapes = composites_of(blob(2), 1);
  shapes.emplace_back(Compound({Plane<double>{}, HalfSpace<double>{}, Point<double>{}}));
  for (const Shape& shape : shapes) {
    const detail::Composite& composite = shape.ref().composite();
    detail::AnyCollector<std::int32_t> found[3];
    int offers = 0;
    const auto take = [&](int search) {
      return [&, search](std::int32_t index) {
        ++offers;
        found[search].add(index);
      };
    };
    composite.search_near({}, found[0], take(0));
    composite.search_ray({{{}, {1, 0, 0}}, 5}, found[1], take(1));
    composite.search_sweep({{{}, 5}, {}}, found[2], take(2));
    EXPECT_EQ(offers, 3);
  }
}

}  // namespace
}  // namespace abut::test
