// The order and the defaults of the fields of every public struct.
#include "common.hpp"
#include "fields.hpp"

namespace user {
namespace {

TEST(Structs, ShapesAndInputs) {
  using RoundedBox = MinkowskiSum<Box<double>, Sphere<double>>;
  EXPECT_FIELDS(Vec3<double>, &T::x, &T::y, &T::z);
  EXPECT_FIELDS(Quat<double>, &T::w, &T::x, &T::y, &T::z);
  EXPECT_FIELDS(Mat3<double>, &T::x, &T::y, &T::z);
  EXPECT_FIELDS(Pose<double>, &T::position, &T::rotation);
  EXPECT_FIELDS(Point<double>, &T::position);
  EXPECT_FIELDS(Line<double>, &T::origin, &T::direction);
  EXPECT_FIELDS(Ray<double>, &T::origin, &T::direction);
  EXPECT_FIELDS(Segment<double>, &T::start, &T::end);
  EXPECT_FIELDS(Plane<double>, &T::point, &T::normal);
  EXPECT_FIELDS(HalfSpace<double>, &T::point, &T::normal);
  EXPECT_FIELDS(Triangle<double>, &T::a, &T::b, &T::c);
  EXPECT_FIELDS(Tetrahedron<double>, &T::a, &T::b, &T::c, &T::d);
  EXPECT_FIELDS(Disk<double>, &T::center, &T::radius, &T::axes);
  EXPECT_FIELDS(Sphere<double>, &T::center, &T::radius);
  EXPECT_FIELDS(Capsule<double>, &T::start, &T::end, &T::radius);
  EXPECT_FIELDS(Aabb<double>, &T::min, &T::max);
  EXPECT_FIELDS(Box<double>, &T::center, &T::half_extents, &T::axes);
  EXPECT_FIELDS(Cylinder<double>, &T::center, &T::radius, &T::half_height, &T::axes);
  EXPECT_FIELDS(Cone<double>, &T::center, &T::radius, &T::half_height, &T::axes);
  EXPECT_FIELDS(Ellipsoid<double>, &T::center, &T::radii, &T::axes);
  EXPECT_FIELDS(RoundedBox, &T::a, &T::b);
  EXPECT_FIELDS(Placed<Mesh>, &T::shape, &T::pose);
  EXPECT_FIELDS(Moving<Mesh>, &T::shape, &T::start, &T::end);
  EXPECT_FIELDS(PlacedBatch<Mesh>, &T::shape, &T::poses);
  EXPECT_FIELDS(MovingBatch<Mesh>, &T::shape, &T::poses, &T::ends);
  EXPECT_FIELDS(Elements, &T::triangles, &T::tetrahedra, &T::edges, &T::particles);
  EXPECT_FIELDS(Part, &T::name, &T::shape, &T::path, &T::id, &T::type, &T::unit, &T::rounding,
                &T::deflection);
  EXPECT_FIELDS(Body, &T::shape, &T::pose, &T::layer, &T::mask, &T::is_static, &T::user_data);
  EXPECT_FIELDS(BodyMove, &T::id, &T::pose);
  EXPECT_FIELDS(BodyDeformation, &T::id, &T::vertices);
  EXPECT_FIELDS(WorldStep, &T::moves, &T::deformations);
  EXPECT_FIELDS(Configurations, &T::bodies, &T::poses);
  EXPECT_FIELDS(GridRectangle, &T::row, &T::column, &T::rows, &T::columns);
  EXPECT_FIELDS(Link, &T::name, &T::shapes);
  EXPECT_FIELDS(JointLimits, &T::lower, &T::upper);
  EXPECT_FIELDS(Mimic, &T::joint, &T::multiplier, &T::offset);
  EXPECT_FIELDS(Joint, &T::name, &T::type, &T::parent, &T::child, &T::origin, &T::axis, &T::limits,
                &T::mimic);
  EXPECT_FIELDS(JointRows, &T::values, &T::count);
  EXPECT_FIELDS(Shown, &T::parts, &T::world, &T::names, &T::robot, &T::q);
}

TEST(Structs, Options) {
  EXPECT_FIELDS(IntersectOptions, &T::margin, &T::cache, &T::executor, &T::front, &T::stats);
  EXPECT_FIELDS(DistanceOptions, &T::max_distance, &T::cache, &T::executor, &T::front, &T::stats,
                &T::depth);
  EXPECT_FIELDS(ContactOptions, &T::margin, &T::max_contacts, &T::cache, &T::executor, &T::reduce);
  EXPECT_FIELDS(ImpactOptions, &T::margin, &T::executor, &T::skip_separating);
  EXPECT_FIELDS(RaycastOptions, &T::max_t, &T::executor);
  EXPECT_FIELDS(PointOptions, &T::executor);
  EXPECT_FIELDS(TrianglePairOptions, &T::front, &T::stats);
  EXPECT_FIELDS(SelfIntersectionOptions, &T::skip_neighbors, &T::executor, &T::front, &T::stats);
  EXPECT_FIELDS(Budget, &T::seconds, &T::tests);
  EXPECT_FIELDS(BudgetOptions, &T::question, &T::priority);
  EXPECT_FIELDS(MeshOptions, &T::solid, &T::executor, &T::volume, &T::one_sided);
  EXPECT_FIELDS(DeformableOptions, &T::thickness, &T::vertex_thickness, &T::solid, &T::refit,
                &T::executor, &T::volume, &T::rest_vertices);
  EXPECT_FIELDS(RefitOptions, &T::executor);
  EXPECT_FIELDS(FeatureImpactOptions, &T::thickness);
  EXPECT_FIELDS(ProximityOptions, &T::thickness, &T::executor, &T::reuse);
  EXPECT_FIELDS(StepOptions, &T::thickness, &T::skip_initial, &T::executor, &T::skip_separating);
  EXPECT_FIELDS(BacktrackOptions, &T::obstacles, &T::thickness, &T::executor);
  EXPECT_FIELDS(BvhOptions, &T::executor);
  EXPECT_FIELDS(BvhPairOptions, &T::pose, &T::stats);
  EXPECT_FIELDS(BvhQueryOptions, &T::stats);
  EXPECT_FIELDS(BvhRayOptions, &T::max_t, &T::stats);
  EXPECT_FIELDS(BroadPhaseOptions, &T::executor);
  EXPECT_FIELDS(BoxRayOptions, &T::max_t);
  EXPECT_FIELDS(WorldOptions, &T::margin, &T::max_contacts, &T::reduce, &T::reuse_distance);
  EXPECT_FIELDS(UpdateOptions, &T::executor);
  EXPECT_FIELDS(WorldMarginOptions, &T::margin, &T::mask, &T::executor, &T::ignore,
                &T::skip_separating);
  EXPECT_FIELDS(WorldDistanceOptions, &T::max_distance, &T::mask, &T::executor, &T::depth,
                &T::ignore);
  EXPECT_FIELDS(WorldRayOptions, &T::max_t, &T::mask, &T::executor, &T::ignore);
  EXPECT_FIELDS(WorldProximityOptions, &T::thickness, &T::mask, &T::executor, &T::ignore,
                &T::reuse);
  EXPECT_FIELDS(WorldStepOptions, &T::thickness, &T::skip_initial, &T::mask, &T::executor,
                &T::ignore, &T::skip_separating);
  EXPECT_FIELDS(OverlapOptions, &T::touch);
  EXPECT_FIELDS(CheckOptions, &T::clearance, &T::touch, &T::self, &T::ignore, &T::progress,
                &T::executor, &T::stats, &T::against);
  EXPECT_FIELDS(HeightFieldOptions, &T::spacing, &T::holes, &T::executor);
  EXPECT_FIELDS(PointCloudOptions, &T::drop_nan, &T::executor);
  EXPECT_FIELDS(CandidateProximityOptions<Proximities>, &T::margin, &T::executor, &T::reuse);
  EXPECT_FIELDS(CandidateStepOptions<Candidates::State>, &T::start, &T::skip_initial,
                &T::skip_separating, &T::executor);
  EXPECT_FIELDS(RobotOptions, &T::excluded, &T::executor);
  EXPECT_FIELDS(RobotMarginOptions, &T::margin, &T::self_margin, &T::mask, &T::link_masks,
                &T::ignore, &T::executor);
  EXPECT_FIELDS(RobotDistanceOptions, &T::max_distance, &T::depth, &T::each_link, &T::mask,
                &T::link_masks, &T::ignore, &T::executor);
  EXPECT_FIELDS(RobotPointOptions, &T::margin, &T::executor);
  EXPECT_FIELDS(ReadOptions, &T::groups, &T::deflection);
  EXPECT_FIELDS(RobotFileOptions, &T::srdf, &T::packages, &T::executor);
  EXPECT_FIELDS(ShowOptions, &T::title, &T::margin, &T::contacts, &T::executor);
}

TEST(Structs, Results) {
  EXPECT_FIELDS(Distance<double>, &T::distance, &T::point_a, &T::point_b, &T::normal,
                &T::error_bound, &T::triangle_a, &T::triangle_b, &T::child_a, &T::child_b);
  EXPECT_FIELDS(Contact<double>, &T::position, &T::penetration, &T::id);
  EXPECT_FIELDS(Span<double>, &T::hit, &T::enter, &T::exit);
  EXPECT_FIELDS(Crossing<double>, &T::hit, &T::t, &T::point);
  EXPECT_FIELDS(SurfacePoint<double>, &T::point, &T::distance, &T::normal, &T::triangle, &T::child);
  EXPECT_FIELDS(RayHit<double>, &T::hit, &T::t, &T::normal, &T::triangle, &T::child);
  EXPECT_FIELDS(Impact<double>, &T::hit, &T::time, &T::point, &T::normal, &T::converged,
                &T::triangle_a, &T::triangle_b, &T::child_a, &T::child_b);
  EXPECT_FIELDS(IndexPair, &T::a, &T::b);
  EXPECT_FIELDS(QueryStats, &T::volume_tests, &T::triangle_tests);
  EXPECT_FIELDS(SimdTarget, &T::name, &T::lanes);
  EXPECT_FIELDS(Region, &T::a, &T::b, &T::gap);
  EXPECT_FIELDS(BspPolygon, &T::corners, &T::triangle);
  EXPECT_FIELDS(BoxHit, &T::id, &T::t);
  EXPECT_FIELDS(Proximities, &T::kinds, &T::vertices, &T::weights, &T::normals, &T::distances,
                &T::points);
  EXPECT_FIELDS(Impacts, &T::vertex_face, &T::vertex_face_times, &T::vertex_face_converged,
                &T::edge_edge, &T::edge_edge_times, &T::edge_edge_converged,
                &T::vertex_face_weights, &T::edge_edge_weights);
  EXPECT_FIELDS(Backtrack, &T::time, &T::vertices, &T::contacts, &T::obstacles, &T::converged);
  EXPECT_FIELDS(BodyId, &T::value);
  EXPECT_FIELDS(BodyPair, &T::a, &T::b);
  EXPECT_FIELDS(BodyContact, &T::a, &T::b, &T::manifolds);
  EXPECT_FIELDS(Overlap, &T::thickness, &T::center, &T::converged);
  EXPECT_FIELDS(Finding, &T::a, &T::b, &T::status, &T::distance, &T::point_a, &T::point_b,
                &T::overlap, &T::triangle_pairs);
  EXPECT_FIELDS(CheckReport, &T::clearance, &T::touch, &T::treatments, &T::findings, &T::unit,
                &T::warnings);
  EXPECT_FIELDS(NearestFeatures, &T::first, &T::second);
  EXPECT_FIELDS(RobotCollision, &T::hit, &T::link, &T::other_link, &T::body);
  EXPECT_FIELDS(LinkDistances, &T::distance, &T::point_a, &T::point_b, &T::normal, &T::error_bound,
                &T::other_link, &T::body, &T::gradient);
  EXPECT_FIELDS(RobotDistances, &T::world, &T::self);
}

TEST(Structs, WithArrays) {
  const Rectangle<double> rectangle = {kUp, {2, 3}, Mat3<double>::from_z({1, 0, 0})};
  EXPECT_TRUE(rectangle.center == kUp && rectangle.half_extents[1] == 3 && rectangle.axes.z.x == 1);
  const Kdop<14> dop = {{1}, {2}};
  EXPECT_TRUE(dop.min[0] == 1 && dop.max[0] == 2);
  EXPECT_EQ((Barycentric<double>{{1, 2, 3, 4}}).weights[3], 4);
  const FeatureImpact impact = {true, 0.5,  FeatureKind::kRigid, {1, 2, 3, 4}, {5, 6, 7, 8}, kUp,
                                -kUp, false};
  EXPECT_TRUE(impact.hit && impact.time == 0.5 && impact.kind == FeatureKind::kRigid);
  EXPECT_TRUE(impact.vertices[3] == 4 && impact.weights[3] == 8);
  EXPECT_TRUE(impact.normal == kUp && impact.point == -kUp && !impact.converged);
}

TEST(Structs, WithABase) {
  const BodyId one = {1};
  const BodyId two = {2};
  const BodyPairDistance gap = {Distance<double>{}, one, two};
  const BodyFeatureImpact impact = {FeatureImpact{}, one, two};
  EXPECT_TRUE(gap.a == one && gap.b == two && impact.a == one && impact.b == two);
  EXPECT_EQ((BodyDistance{Distance<double>{}, one}).body, one);
  EXPECT_EQ((BodyImpact{Impact<double>{}, one}).body, one);
  EXPECT_EQ((BodyRayHit{RayHit<double>{}, one}).body, one);
  EXPECT_EQ((BodyProximities{Proximities{}, {{one, two}}}).bodies.size(), 1U);
  const BodyFeatureImpacts all = {BodyProximities{}, {0.5}, {1}};
  const RobotImpact stop = {RobotCollision{}, 0.5, false};
  EXPECT_TRUE(all.times[0] == 0.5 && all.converged[0] == 1 && stop.time == 0.5 && !stop.converged);
}

TEST(Structs, PairsAndVectorsUnpack) {
  const auto [x, y, z] = Vector{1, 2, 3};
  const auto [a, b] = IndexPair{4, 5};
  const auto [first, second] = BodyPair{{6}, {7}};
  const auto [name, shape] = Part{"ball", at(kBall, lifted(8))};
  EXPECT_TRUE(x == 1 && y == 2 && z == 3 && a == 4 && b == 5);
  EXPECT_TRUE(first.value == 6 && second.value == 7 && name == "ball" && shape.pose() == lifted(8));
}

TEST(Structs, Defaults) {
  for (const double zero :
       {IntersectOptions().margin, ContactOptions().margin, ImpactOptions().margin,
        WorldOptions().margin, WorldMarginOptions().margin, DeformableOptions().thickness,
        FeatureImpactOptions().thickness, ProximityOptions().thickness, StepOptions().thickness,
        BacktrackOptions().thickness, WorldProximityOptions().thickness,
        WorldStepOptions().thickness, CheckOptions().clearance})
    EXPECT_EQ(zero, 0);
  for (const double limit :
       {DistanceOptions().max_distance, WorldDistanceOptions().max_distance, RaycastOptions().max_t,
        BvhRayOptions().max_t, BoxRayOptions().max_t, WorldRayOptions().max_t, Budget().seconds,
        Distance<double>().distance, SurfacePoint<double>().distance, RayHit<double>().t,
        Impact<double>().time, FeatureImpact().time})
    EXPECT_EQ(limit, kEndless);
  for (const std::uint64_t all :
       {Body().mask, WorldMarginOptions().mask, WorldDistanceOptions().mask, WorldRayOptions().mask,
        WorldProximityOptions().mask, WorldStepOptions().mask, Budget().tests})
    EXPECT_EQ(all, ~std::uint64_t{0});
  for (const bool flag : {SelfIntersectionOptions().skip_neighbors, StepOptions().skip_initial,
                          WorldStepOptions().skip_initial, CheckOptions().self, Body().is_static,
                          MeshOptions().solid.has_value(), DeformableOptions().solid.has_value(),
                          CheckOptions().touch.has_value(), OverlapOptions().touch.has_value()})
    EXPECT_FALSE(flag);
  for (const Vector& direction : {Line<double>().direction, Ray<double>().direction,
                                  Plane<double>().normal, HalfSpace<double>().normal})
    EXPECT_EQ(direction, kUp);
  EXPECT_EQ(ContactOptions().max_contacts, 8);
  EXPECT_EQ(WorldOptions().max_contacts, 8);
  EXPECT_EQ(Body().layer, 1U);
  EXPECT_EQ(Quat<double>().w, 1);
  EXPECT_EQ(IndexPair(), (IndexPair{kNoIndex, kNoIndex}));
  EXPECT_EQ(BudgetOptions().question, Question::kIntersects);
  EXPECT_EQ(MeshOptions().volume, VolumeKind::kBox);
  EXPECT_EQ(DeformableOptions().volume, VolumeKind::kAabb);
  EXPECT_EQ(DeformableOptions().refit, Refit::kLazy);
}

TEST(Structs, DefaultsForEnginesAndRobots) {
  for (const double zero :
       {WorldOptions().reuse_distance, RobotMarginOptions().margin,
        RobotMarginOptions().self_margin, RobotPointOptions().margin, Mimic().offset})
    EXPECT_EQ(zero, 0);
  for (const double limit : {RobotDistanceOptions().max_distance, RobotImpact().time,
                             JointLimits().upper, -JointLimits().lower})
    EXPECT_EQ(limit, kEndless);
  for (const bool flag : {ContactOptions().reduce, WorldOptions().reduce, MeshOptions().one_sided,
                          ImpactOptions().skip_separating, StepOptions().skip_separating,
                          WorldMarginOptions().skip_separating, WorldStepOptions().skip_separating,
                          PointCloudOptions().drop_nan, ReadOptions().groups})
    EXPECT_FALSE(flag);
  for (const bool flag : {DistanceOptions().depth, WorldDistanceOptions().depth,
                          RobotDistanceOptions().depth, RobotDistanceOptions().each_link})
    EXPECT_TRUE(flag);
  EXPECT_EQ(RobotMarginOptions().mask & RobotDistanceOptions().mask, kAllLayers);
  EXPECT_EQ(HeightFieldOptions().spacing, (std::array{1.0, 1.0}));
  EXPECT_EQ(Mimic().multiplier, 1);
  EXPECT_EQ(Joint().type, JointType::kFixed);
  EXPECT_EQ(Joint().axis, kUp);
}

}  // namespace
}  // namespace user
