// Continuous queries must never be late. Distances at samples of the motion are the oracle.
#include "source.hpp"
#include "support/robots.hpp"
#include "targets.hpp"

namespace abut::fuzz {
namespace {

constexpr double kSlack = 2e-5;
constexpr int kSamples = 16;

template <class Value>
std::vector<Value> on_the_way(std::vector<Value> start, const std::vector<Value>& end,
                              double time) {
  for (std::size_t k = 0; k < start.size(); ++k) start[k] += (end[k] - start[k]) * time;
  return start;
}

Robot chain_from(Source& source) {
  using enum JointType;
  std::vector<Link> links;
  std::vector<Joint> joints;
  for (int index = 0; index < 4; ++index) {
    const std::string name = std::to_string(index);
    links.push_back({name, {source.bounded_shape()}});
    if (index == 0) continue;
    const JointType type = std::array{kRevolute, kPrismatic, kPlanar, kFloating}[source.byte() % 4];
    P origin = source.pose();
    origin.position += V{0, 0, 1.5};
    joints.push_back({name, type, std::to_string(index - 1), name, origin,
                      normalized(source.vector(), {0, 0, 1})});
  }
  return {links, joints, {.executor = one_thread()}};
}

/// The least distance of a link from the obstacle, or from a link that is not its neighbour.
double plain_gap(const Robot& robot, const test::Values& q, const Shape& obstacle) {
  const std::vector<P> poses = test::plain_link_poses(robot, q);
  const auto link = [&](std::size_t k) { return at(robot.links()[k].shapes[0], poses[k]); };
  double gap = test::kInf;
  for (std::size_t a = 0; a < poses.size(); ++a) {
    gap = std::min(gap, distance(link(a), obstacle, {.depth = false}).distance);
    for (std::size_t b = a + 2; b < poses.size(); ++b)
      gap = std::min(gap, distance(link(a), link(b), {.depth = false}).distance);
  }
  return gap;
}

}  // namespace

void casts(std::string_view bytes) {
  Source source(bytes);
  const Shape a = at(source.bounded_shape(), source.pose());
  const Shape b = source.bounded_shape();
  const P start = test::shift(0, 0, 2) * source.pose();
  const V travel = source.vector() * 2.0 - V{0, 0, 3};
  const V axis = normalized(source.vector(), {0, 0, 1});
  const double angle = source.byte() % 2 == 0 ? 0 : 2 * source.number();
  const double margin = source.size() / 8;
  const auto pose_at = [&](double time) {
    const Mat3<double> turn = rotation_matrix(Quat<double>::from_axis_angle(axis, angle * time));
    return P{start.position + travel * time, angle == 0 ? start.rotation : turn * start.rotation};
  };
  const auto gap_at = [&](double time) {
    return distance(a, at(b, pose_at(time)), {.depth = false}).distance;
  };
  const Impact<double> impact = time_of_impact(a, moving(b, start, pose_at(1)), {margin + kSlack});
  std::ostringstream story;
  story << "from " << start << " by " << travel << " and " << angle << " about " << axis << ": "
        << impact.time << " at the margin " << margin;
  for (int k = 1; k <= kSamples && impact.time > 0; ++k)
    REQUIRE(gap_at(std::min(impact.time, 1.0) * k / kSamples) >= margin + kSlack / 2);
  REQUIRE(!impact || !impact.converged || gap_at(impact.time) <= margin + 3 * kSlack);

  const Ray<double> ray = {start.position, travel};
  const RayHit<double> hit = raycast(a, ray, {.max_t = 1});
  story << ", and a ray to " << hit.t;
  REQUIRE(!hit || closest_point(a, ray.origin + travel * hit.t).distance <= kSlack);
  REQUIRE(raycast_all(a, ray, {.max_t = 1}).empty() != hit.hit);
  for (int k = 1; k <= kSamples && signed_distance(a, ray.origin) > kSlack; ++k) {
    const V point = ray.origin + travel * (std::min(hit.t, 1.0) * k / kSamples);
    REQUIRE(signed_distance(a, point) >= -kSlack);
  }
}

void robot_queries(std::string_view bytes) {
  Source source(bytes);
  const double margin = source.size() / 8 + kSlack;
  const Shape obstacle = at(source.bounded_shape(), test::shift(1.5, 0, 3) * source.pose());
  World world;
  world.add({obstacle});
  const Robot robot = chain_from(source);
  test::Values start(robot.joint_names().size());
  test::Values end = start;
  for (double& value : start) value = source.number();
  for (double& value : end) value = 2 * source.number();
  const RobotMarginOptions options = {margin, margin, kAllLayers, {}, {}, one_thread()};
  const RobotImpact impact = robot.time_of_impact(start, end, &world, options);
  std::ostringstream story;
  story << "an impact at " << impact.time << " with the margin " << margin;

  test::Values rows;
  test::Values gaps;
  for (int k = 0; k <= 8; ++k) {
    const test::Values q = on_the_way(start, end, k / 8.0);
    rows.insert(rows.end(), q.begin(), q.end());
    gaps.push_back(plain_gap(robot, q, obstacle));
    REQUIRE(k / 8.0 >= impact.time || gaps.back() >= margin - kSlack / 2);
  }
  const std::vector<RobotCollision> hits = robot.any_collision({rows, 9}, &world, options);
  for (std::size_t k = 0; k < gaps.size(); ++k)
    REQUIRE(std::abs(gaps[k] - margin) <= kSlack / 2 || hits[k].hit == (gaps[k] < margin));
  const auto [outer, inner] =
      robot.distances(start, &world, {.depth = false, .executor = one_thread()});
  const double least = std::min(std::ranges::min(outer.distance), std::ranges::min(inner.distance));
  REQUIRE(std::abs(least - gaps[0]) <= kSlack);
  if (impact && impact.converged)
    REQUIRE(plain_gap(robot, on_the_way(start, end, impact.time), obstacle) <= margin + 1e-3);
}

void deformable_step(std::string_view bytes) {
  Source source(bytes);
  const double thickness = source.size() / 8 + kSlack;
  const double margin = source.size() / 4;
  const std::vector<V> start = source.points(9);
  const std::vector<V> end = source.points(9);
  Deformable body = Deformable::from_elements(
      start, {.triangles = {{0, 1, 2}, {1, 2, 3}, {4, 5, 6}}, .edges = {{6, 7}}, .particles = {8}},
      {.executor = one_thread()});
  const Candidates pairs = candidates(body, end, margin, {thickness, one_thread()});
  const double time = first_impact(body, end, {thickness, false, one_thread()}).time;
  std::ostringstream story;
  story << "an impact at " << time << " with the thickness " << thickness;

  REQUIRE(pairs.first_impact(1.0, {.executor = one_thread()}).time == time);
  const Impacts all = impacts(body, end, {thickness, false, one_thread()});
  const Impacts listed = pairs.impacts(1.0, {.executor = one_thread()});
  REQUIRE(listed.vertex_face == all.vertex_face && listed.edge_edge == all.edge_edge);
  for (int k = 0; k <= 8; ++k) {
    const std::vector<V> now = on_the_way(start, end, k / 8.0);
    body.update(now, {.executor = one_thread()});
    const Proximities fresh = proximities(body, margin, {thickness, one_thread()});
    if (margin > 0 && pairs.covers(now))
      REQUIRE(pairs.proximities(now, {.executor = one_thread()}).vertices == fresh.vertices);
    for (const double gap : fresh.distances) REQUIRE(k / 8.0 >= time || gap >= -1e-9);
  }
}

}  // namespace abut::fuzz
