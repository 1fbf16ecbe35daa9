// Each function of the C interface gives what its C++ counterpart does, field by field.
#include "support/common.hpp"

#include <abut/abut.h>

#include <bit>

namespace abut::test {
namespace {

AbutVec3 in_c(const V& v) { return {v.x, v.y, v.z}; }
const AbutVec3* in_c(const std::vector<V>& v) {
  return reinterpret_cast<const AbutVec3*>(v.data());
}
AbutPose in_c(const P& p) {
  return {in_c(p.position), {in_c(p.rotation.x), in_c(p.rotation.y), in_c(p.rotation.z)}};
}

/// A result's numbers, whichever language it is from.
using Numbers = std::vector<double>;

Numbers join(std::initializer_list<Numbers> parts) {
  Numbers all;
  for (const Numbers& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}
Numbers of(auto... values) { return {static_cast<double>(values)...}; }
Numbers xyz(const auto& v) { return {v.x, v.y, v.z}; }
Numbers pieces(const auto& r) { return of(r.triangle_a, r.triangle_b, r.child_a, r.child_b); }
Numbers of_gap(const auto& r) {
  return join(
      {of(r.distance, r.error_bound), xyz(r.point_a), xyz(r.point_b), xyz(r.normal), pieces(r)});
}
Numbers of_impact(const auto& r) {
  return join({of(r.hit, r.converged, r.time), xyz(r.point), xyz(r.normal), pieces(r)});
}
Numbers of_hit(const auto& r) { return join({of(r.hit, r.t, r.triangle, r.child), xyz(r.normal)}); }
Numbers of_point(const auto& r) {
  return join({of(r.distance, r.triangle, r.child), xyz(r.point), xyz(r.normal)});
}
Numbers of_manifold(const auto& m) {
  Numbers all = join({of(m.count), xyz(m.normal), pieces(m)});
  for (const auto& c : std::span(m.contacts, m.count))
    all = join({all, xyz(c.position), of(c.penetration, c.id)});
  return all;
}
Numbers of_features(const auto& vertices, const auto& weights) {
  return join(
      {{std::begin(vertices), std::end(vertices)}, {std::begin(weights), std::end(weights)}});
}
Numbers of_features(const AbutFeaturePair& f) {
  return join({of(f.bodies.a, f.bodies.b, f.kind, f.distance, f.time, f.converged),
               of_features(f.vertices, f.weights), xyz(f.normal), xyz(f.point)});
}
Numbers of_row(const BodyProximities& f, std::size_t i, double time, bool converged) {
  return join(
      {of(f.bodies[i].a.value, f.bodies[i].b.value, f.kinds[i], f.distances[i], time, converged),
       of_features(f.vertices[i], f.weights[i]), xyz(f.normals[i]), xyz(f.points[i])});
}

/// The two sides are compiled apart, so what they work out in headers may round otherwise.
void expect_same(const Numbers& c, const Numbers& cpp) {
  ASSERT_EQ(c.size(), cpp.size());
  for (std::size_t i = 0; i < c.size(); ++i)
    EXPECT_TRUE(c[i] == cpp[i] || std::abs(c[i] - cpp[i]) < 1e-12)
        << i << ": " << c[i] << " " << cpp[i];
}

template <class T, class Function>
T one(Function function, const auto&... arguments) {
  T result = {};
  EXPECT_EQ(function(arguments..., &result), ABUT_OK) << abut_last_error();
  return result;
}

template <class T, class Function>
std::vector<T> all(Function function, const auto&... arguments) {
  std::size_t count = 0;
  const AbutStatus sized = function(arguments..., nullptr, 0, &count);
  EXPECT_EQ(sized, count > 0 ? ABUT_NO_ROOM : ABUT_OK) << abut_last_error();
  std::vector<T> items(count);
  EXPECT_EQ(function(arguments..., items.data(), items.size(), &count), ABUT_OK);
  return items;
}

Numbers each(const auto& items, const auto& numbers_of) {
  Numbers numbers;
  for (const auto& item : items) numbers = join({numbers, numbers_of(item)});
  return numbers;
}

struct Twins {
  std::shared_ptr<AbutShape> c;
  Shape cpp;
};

template <class Function>
Twins twins(const Shape& cpp, Function make, const auto&... arguments) {
  return {{one<AbutShape*>(make, arguments...), abut_shape_destroy}, cpp};
}

class CInterface : public testing::Test {
 protected:
  static constexpr std::size_t kConvex = 14;

  CInterface() {
    std::ranges::generate(points, [&] { return random.vector(); });
    const V a = points[0];
    const V b = points[1];
    const AbutVec3* const corners = in_c(points);
    const AbutTriangles soup = {corners, points.size(), faces[0].data(), faces.size()};
    const AbutMeshOptions solid = {ABUT_SOLID, false, nullptr};
    const AbutMeshOptions sided = {ABUT_SURFACE, true, nullptr};
    const AbutDeformableOptions thick = {0.1, ABUT_SURFACE, corners, nullptr};
    const double heights[] = {0.1, 0.5, -0.2, 0.3, 0, 0.4};
    const std::uint8_t holes[] = {0, 1};
    std::vector<V> seen = points;
    seen[2].x = NAN;
    const AbutPointCloudOptions drops = {true, nullptr};
    shapes = {
        twins(Sphere<double>{{}, 0.7}, abut_make_sphere, 0.7),
        twins(Box<double>{{}, {0.2, 0.5, 0.9}}, abut_make_box, AbutVec3{0.2, 0.5, 0.9}),
        twins(Capsule<double>{a, b, 0.3}, abut_make_capsule, in_c(a), in_c(b), 0.3),
        twins(Cylinder<double>{{}, 0.3, 0.8}, abut_make_cylinder, 0.3, 0.8),
        twins(Cone<double>{{}, 0.3, 0.8}, abut_make_cone, 0.3, 0.8),
        twins(Ellipsoid<double>{{}, {0.2, 0.5, 0.9}}, abut_make_ellipsoid, AbutVec3{0.2, 0.5, 0.9}),
        twins(Disk<double>{{}, 0.7}, abut_make_disk, 0.7),
        twins(Rectangle<double>{{}, {0.3, 0.8}}, abut_make_rectangle, 0.3, 0.8),
        twins(Segment<double>{a, b}, abut_make_segment, in_c(a), in_c(b)),
        twins(Triangle<double>{a, b, points[2]}, abut_make_triangle, corners),
        twins(Tetrahedron<double>{a, b, points[2], points[3]}, abut_make_tetrahedron, corners),
        twins(ConvexHull(points), abut_make_convex_hull, corners, points.size()),
        twins(Plane<double>{a, b}, abut_make_plane, in_c(a), in_c(b)),
        twins(HalfSpace<double>{a, b}, abut_make_half_space, in_c(a), in_c(b)),
        twins(Mesh(points, faces, {.solid = true}), abut_make_mesh, soup, &solid),
        twins(Mesh(points, faces, {.solid = false, .one_sided = true}), abut_make_mesh, soup,
              &sided),
        twins(
            Deformable(points, faces, {.thickness = 0.1, .solid = false, .rest_vertices = points}),
            abut_make_deformable, soup, &thick),
        twins(HeightField(std::span<const double>(heights), 2, 3, {{0.5, 0.75}, holes}),
              abut_make_height_field, AbutHeights{heights, 2, 3, 0.5, 0.75, holes}, nullptr),
        twins(PointCloud(seen, 0.2, {true}), abut_make_point_cloud, in_c(seen), seen.size(), 0.2,
              &drops),
        twins(Voxels(seen, 0.4, {true}), abut_make_voxels, in_c(seen), seen.size(), 0.4, &drops)};
    const P pose = random.pose();
    const AbutPose same = in_c(pose);
    const AbutPlaced children[] = {{shapes[0].c.get(), nullptr}, {shapes[1].c.get(), &same}};
    shapes.push_back(twins(at(shapes[1].cpp, pose), abut_make_placed, children[1]));
    shapes.push_back(twins(Compound({shapes[0].cpp, at(shapes[1].cpp, pose)}), abut_make_compound,
                           &children[0], std::size_t{2}));
  }

  Random random{1};
  std::vector<V> points = std::vector<V>(9);
  std::vector<Corners> faces = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 4, 8}, {1, 5, 6},
                                {2, 3, 7}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}};
  std::vector<Twins> shapes;
};

TEST_F(CInterface, APoseFromAQuaternion) {
  const auto pose =
      one<AbutPose>(abut_pose_from_quaternion, AbutVec3{1, 2, 3}, AbutQuat{2, 0, 0, 2});
  expect_same(join({xyz(pose.position), xyz(pose.axes[0]), xyz(pose.axes[1])}),
              {1, 2, 3, 0, 1, 0, -1, 0, 0});
}

TEST_F(CInterface, TheVerbsOnEachShape) {
  int touching = 0;
  for (std::size_t trial = 0; trial < 8 * shapes.size(); ++trial) {
    SCOPED_TRACE(trial);
    const std::size_t kind = trial % shapes.size();
    const Twins& s = shapes[kind];
    const Twins& t = shapes[random.integer(0, 5)];
    const P poses[] = {random.pose(0.5), random.pose(), random.pose()};
    const AbutPose same[] = {in_c(poses[0]), in_c(poses[1]), in_c(poses[2])};
    const AbutPlaced x = {s.c.get(), &same[0]};
    const AbutPlaced y = {t.c.get(), &same[1]};
    const auto a = at(s.cpp, poses[0]);
    const auto b = at(t.cpp, poses[1]);
    const bool flag = random.uniform() > 0;

    touching += static_cast<int>(intersects(a, b));
    EXPECT_EQ(one<bool>(abut_intersects, x, y, 0.2), intersects(a, b, {0.2}));
    expect_same(of_gap(one<AbutDistance>(abut_distance, x, y, 0.4, flag)),
                of_gap(distance(a, b, {.max_distance = 0.4, .depth = flag})));
    const AbutContactOptions given = {0.1, 2, flag};
    const ContactOptions options = {.margin = 0.1, .max_contacts = 2, .reduce = flag};
    const auto manifold = [](const auto& m) { return of_manifold(m); };
    if (kind < kConvex)
      expect_same(of_manifold(one<AbutManifold>(abut_contact, x, y, &given)),
                  of_manifold(contact(a, b, options)));
    expect_same(each(all<AbutManifold>(abut_contacts, x, y, &given), manifold),
                each(contacts(a, b, options), manifold));
    expect_same(of_impact(one<AbutImpact>(abut_time_of_impact, AbutMoving{x.shape, x.pose, nullptr},
                                          AbutMoving{y.shape, y.pose, &same[2]}, 0.01, flag)),
                of_impact(time_of_impact(moving(s.cpp, poses[0], poses[0]),
                                         moving(t.cpp, poses[1], poses[2]),
                                         {.margin = 0.01, .skip_separating = flag})));

    const V point = random.vector();
    const Ray<double> ray = {point * 2.0, poses[0].position - point * 2.0};
    const AbutRay line = {in_c(ray.origin), in_c(ray.direction)};
    const auto hit = [](const auto& found) { return of_hit(found); };
    expect_same(of_hit(one<AbutRayHit>(abut_raycast, x, line, 0.9)),
                of_hit(raycast(a, ray, {0.9})));
    expect_same(each(all<AbutRayHit>(abut_raycast_all, x, line, 1.2), hit),
                each(raycast_all(a, ray, {1.2}), hit));
    expect_same(of_point(one<AbutSurfacePoint>(abut_closest_point, x, in_c(point))),
                of_point(closest_point(a, point)));
    expect_same({one<double>(abut_signed_distance, x, in_c(point))}, {signed_distance(a, point)});
    EXPECT_EQ(one<bool>(abut_contains, x, in_c(point)), contains(a, point));
    const auto box = one<AbutAabb>(abut_bounds, x);
    expect_same(join({xyz(box.min), xyz(box.max)}), join({xyz(bounds(a).min), xyz(bounds(a).max)}));
  }
  EXPECT_GT(touching, 40);
}

TEST_F(CInterface, PairsOfTriangles) {
  const auto pair = [](const auto& found) { return of(found.a, found.b); };
  const Twins& mesh = shapes[kConvex];
  const Twins& body = shapes[kConvex + 2];
  const Numbers own = each(self_intersections(*mesh.cpp.get_if<Mesh>()), pair);
  ASSERT_FALSE(own.empty());
  for (const Twins& shape : {mesh, body})
    EXPECT_EQ(
        each(all<AbutIndexPair>(abut_self_intersections, shape.c.get(), false, nullptr), pair),
        own);
  const Numbers strangers = each(self_intersections(*mesh.cpp.get_if<Mesh>(), {true}), pair);
  EXPECT_EQ(each(all<AbutIndexPair>(abut_self_intersections, mesh.c.get(), true, nullptr), pair),
            strangers);
  const P pose = random.pose(0.2);
  const AbutPose same = in_c(pose);
  EXPECT_EQ(each(all<AbutIndexPair>(abut_intersecting_triangles, AbutPlaced{mesh.c.get(), &same},
                                    AbutPlaced{body.c.get(), nullptr}),
                 pair),
            each(intersecting_triangles(at(mesh.cpp, pose), body.cpp), pair));
}

TEST_F(CInterface, AWorld) {
  const std::shared_ptr<AbutExecutor> pool(one<AbutExecutor*>(abut_make_thread_pool, 2),
                                           abut_executor_destroy);
  const AbutWorldOptions chosen = {{0.05, 3, true}, 1e-3, pool.get()};
  const std::shared_ptr<AbutWorld> kept(one<AbutWorld*>(abut_make_world, &chosen),
                                        abut_world_destroy);
  AbutWorld* const c = kept.get();
  World world({0.05, 3, true, 1e-3});
  BodyId cloth;
  for (std::size_t i = 0; i < 2 * shapes.size(); ++i) {
    const std::size_t kind = i < kConvex + 3 ? i : i % 12;
    if (kind == 12 || kind == 13) continue;  // these would reach every other body
    const Body body = {shapes[kind].cpp, kind == kConvex + 2 ? P{} : random.pose(1.5),
                       1U << (i % 2),    i % 7 == 0 ? 1U : 3U,
                       i % 5 == 0,       i};
    const AbutBody same = {
        shapes[kind].c.get(), in_c(body.pose), body.layer, body.mask, body.is_static, i};
    const BodyId id = world.add(body);
    EXPECT_EQ(one<AbutBodyId>(abut_world_add, c, &same), id.value);
    if (kind == kConvex + 2) cloth = id;
  }
  world.update();
  ASSERT_EQ(abut_world_update(c), ABUT_OK);
  const auto manifolds = [](const auto& list) {
    return each(list, [](const auto& m) { return of_manifold(m); });
  };
  ASSERT_GT(world.contacts().size(), 20U);
  expect_same(
      each(all<AbutBodyContact>(abut_world_contacts, c),
           [&](const auto& r) {
             return join({of(r.a, r.b), manifolds(std::span(r.manifolds, r.manifold_count))});
           }),
      each(world.contacts(), [&](const auto& r) {
        return join({of(r.a.value, r.b.value), manifolds(r.manifolds)});
      }));

  const std::vector<BodyId> ids = world.ids();
  const auto id = [](const auto& body) { return of(std::bit_cast<std::uint64_t>(body)); };
  const auto pair = [&](const auto& found) { return join({id(found.a), id(found.b)}); };
  EXPECT_EQ(each(all<AbutBodyId>(abut_world_ids, c), id), each(ids, id));
  for (const std::uint64_t mask : {1, 2, 3}) {
    SCOPED_TRACE(mask);
    const bool flag = mask != 2;
    const std::span ignore(ids.data(), 3);
    const AbutFilter filter = {mask, &ids[0].value, 3};
    const WorldMarginOptions within = {0.1, mask, nullptr, ignore, flag};
    const WorldDistanceOptions up_to = {5, mask, nullptr, flag, ignore};
    EXPECT_EQ(pair(one<AbutBodyPair>(abut_world_any_collision, c, 0.1, &filter)),
              pair(world.any_collision(within).value_or(BodyPair{})));
    EXPECT_EQ(each(all<AbutBodyPair>(abut_world_colliding_pairs, c, 0.1, &filter), pair),
              each(world.colliding_pairs(within), pair));
    const auto nearest = one<AbutBodyPairDistance>(abut_world_closest_pair, c, 5.0, flag, &filter);
    const BodyPairDistance closest = world.closest_pair(up_to);
    expect_same(join({pair(nearest.bodies), of_gap(nearest.gap)}),
                join({pair(closest), of_gap(closest)}));

    const P start = random.pose();
    const P end = random.pose(2);
    const AbutPose ends[] = {in_c(start), in_c(end)};
    const AbutPlaced placed = {shapes[1].c.get(), &ends[0]};
    const auto box = at(shapes[1].cpp, start);
    EXPECT_EQ(each(all<AbutBodyId>(abut_world_overlapping, c, placed, 0.1, &filter), id),
              each(world.overlapping(box, within), id));
    const auto found =
        one<AbutBodyDistance>(abut_world_closest_body, c, placed, 5.0, flag, &filter);
    const BodyDistance gap = world.closest_body(box, up_to);
    expect_same(join({id(found.body), of_gap(found.gap)}), join({id(gap.body), of_gap(gap)}));

    const AbutMoving swept = {placed.shape, &ends[0], &ends[1]};
    const auto motion = moving(shapes[1].cpp, start, end);
    const auto c_impact = [&](const auto& r) { return join({id(r.body), of_impact(r.impact)}); };
    const auto impact = [&](const auto& r) { return join({id(r.body), of_impact(r)}); };
    expect_same(c_impact(one<AbutBodyImpact>(abut_world_cast, c, swept, 0.1, flag, &filter)),
                impact(world.cast(motion, within)));
    expect_same(
        each(all<AbutBodyImpact>(abut_world_cast_all, c, swept, 0.1, flag, &filter), c_impact),
        each(world.cast_all(motion, within), impact));
    const Ray<double> ray = {end.position, -end.position};
    const AbutRay line = {in_c(ray.origin), in_c(ray.direction)};
    const auto c_hit = [&](const auto& r) { return join({id(r.body), of_hit(r.hit)}); };
    const auto hit = [&](const auto& r) { return join({id(r.body), of_hit(r)}); };
    expect_same(c_hit(one<AbutBodyRayHit>(abut_world_raycast, c, line, 2.0, &filter)),
                hit(world.raycast(ray, {2, mask, nullptr, ignore})));
    expect_same(each(all<AbutBodyRayHit>(abut_world_raycast_all, c, line, 2.0, &filter), c_hit),
                each(world.raycast_all(ray, {2, mask, nullptr, ignore}), hit));
  }

  const auto features = [](const AbutFeaturePair& found) { return of_features(found); };
  const BodyProximities near = world.proximities(0.2, {0.01});
  Numbers rows;
  for (std::size_t i = 0; i < near.size(); ++i) rows = join({rows, of_row(near, i, 0, true)});
  ASSERT_GT(near.size(), 5U);
  expect_same(each(all<AbutFeaturePair>(abut_world_proximities, c, 0.2, 0.01, nullptr), features),
              rows);

  for (V& point : points) point += random.vector();
  const BodyMove moves[] = {{ids[1], random.pose()}};
  const BodyDeformation deformations[] = {{cloth, points}};
  const AbutMove move = {ids[1].value, in_c(moves[0].pose)};
  const AbutDeformation deformation = {cloth.value, in_c(points), points.size()};
  const AbutStep step = {&move, 1, &deformation, 1, 0.01, true, false};
  const BodyFeatureImpacts impacts = world.impacts({moves, deformations}, {0.01, true});
  rows.clear();
  for (std::size_t i = 0; i < impacts.size(); ++i)
    rows = join({rows, of_row(impacts, i, impacts.times[i], impacts.converged[i] != 0)});
  ASSERT_GT(impacts.size(), 5U);
  expect_same(each(all<AbutFeaturePair>(abut_world_impacts, c, &step, nullptr), features), rows);
  const BodyFeatureImpact first = world.first_impact({moves, deformations}, {0.01, true});
  expect_same(
      of_features(one<AbutFeaturePair>(abut_world_first_impact, c, &step, nullptr)),
      join({pair(first), of(first.kind, 0, first.time, first.converged),
            of_features(first.vertices, first.weights), xyz(first.normal), xyz(first.point)}));
}

}  // namespace
}  // namespace abut::test
