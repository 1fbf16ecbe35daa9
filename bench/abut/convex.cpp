#include "driver.hpp"

#include <abut/abut.h>

namespace driver {
namespace {

using bench::Result;

template <class Real>
Result depth_result(const abut::Manifold<Real>& manifold, bool counts_points) {
  bench::keep(manifold);
  Real deepest = 0;
  for (const abut::Contact<Real>& contact : manifold)
    deepest = std::min(deepest, contact.penetration);
  return {manifold.count > 0, -deepest, counts_points ? manifold.count : 0};
}

template <class Real>
Result convex_gap_result(const abut::Distance<Real>& gap) {
  bench::keep(gap);
  return {gap.distance <= 0, (gap.distance + std::abs(gap.distance)) / 2};
}

template <class A, class B>
void time_batches(const bench::ConvexWork& work, const A& a, const B& b) {
  std::vector<Pose> poses_a;
  std::vector<Pose> poses_b;
  for (const auto& [pose_a, pose_b] : bench::load_poses(work.run, to_pose)) {
    poses_a.push_back(pose_a);
    poses_b.push_back(pose_b);
  }
  const auto batch_a = abut::at_each(a, poses_a);
  const auto batch_b = abut::at_each(b, poses_b);
  const auto time = [&](const char* query, const auto& call, const auto& result_of) {
    time_batch(work.run, query, poses_a.size(), call,
               [&](const auto& results) { return sum_up(results, result_of, work.truth.data()); });
  };
  time(
      "boolean", [&](auto* pool) { return abut::intersects(batch_a, batch_b, {.executor = pool}); },
      [](std::uint8_t hit) { return Result{hit != 0}; });
  time(
      "distance", [&](auto* pool) { return abut::distance(batch_a, batch_b, {.executor = pool}); },
      [](const auto& gap) { return convex_gap_result(gap); });
  const bool one_point = work.a.kind == bench::Shape::kSphere;
  time(
      one_point ? "contact" : "manifold",
      [&](auto* pool) { return abut::contact(batch_a, batch_b, {.executor = pool}); },
      [&](const auto& manifold) { return depth_result(manifold, !one_point); });
}

template <class Real, class A, class B>
void time_calls(const bench::ConvexWork& work, const char* variant, const A& a, const B& b) {
  const auto poses = bench::load_poses(
      work.run, [](const bench::Pose& p) { return abut::cast<Real>(to_pose(p)); });
  work.time("boolean", variant, [&](size_t i) {
    return Result{abut::intersects(at(a, poses[i][0]), at(b, poses[i][1]))};
  });
  work.time("distance", variant, [&](size_t i) {
    return convex_gap_result(abut::distance(at(a, poses[i][0]), at(b, poses[i][1])));
  });
  const bool one_point = work.a.kind == bench::Shape::kSphere;
  work.time(one_point ? "contact" : "manifold", variant, [&](size_t i) {
    return depth_result(abut::contact(at(a, poses[i][0]), at(b, poses[i][1])), !one_point);
  });
  if constexpr (std::is_same_v<Real, double>) time_batches(work, a, b);
}

/// Each pose starts a short motion, of about a five-hundredth of the shapes' size and a fifth of a
/// degree in each step. "moving" does without a cache and "warm" has one.
template <class A, class B>
void time_motion(const bench::ConvexWork& work, const A& a, const B& b) {
  constexpr size_t kSteps = 20;
  auto poses = bench::load_poses(work.run, to_pose);
  const Pose step = Pose::from_quaternion({0.001, 0.001, -0.001}, {1, 0.001, -0.001, 0.001});
  for (size_t i = 0; i < poses.size(); ++i) {
    if (i % kSteps != 0) poses[i] = {poses[i - 1][0], poses[i - 1][1] * step};
  }
  abut::Cache kept;
  for (abut::Cache* const cache : {static_cast<abut::Cache*>(nullptr), &kept}) {
    const char* const variant = cache != nullptr ? "warm" : "moving";
    const auto restart = [&](size_t i) {
      if (i % kSteps == 0) kept = {};
    };
    bench::each(work.run, "boolean", variant, poses.size(), [&](size_t i) {
      restart(i);
      return Result{abut::intersects(at(a, poses[i][0]), at(b, poses[i][1]), {.cache = cache})};
    });
    bench::each(work.run, "distance", variant, poses.size(), [&](size_t i) {
      restart(i);
      return convex_gap_result(
          abut::distance(at(a, poses[i][0]), at(b, poses[i][1]), {.cache = cache}));
    });
  }
}

/// The variant "c" is the C interface, and "shape" is the run-time `Shape` that it is built on.
void time_c_calls(const bench::ConvexWork& work) {
  const auto poses = bench::load_poses(work.run, to_pose);
  const auto handle = [](const bench::Shape& shape) {
    const std::vector<Vec3> points = to_vecs(shape.mesh.vertices);
    AbutShape* made = nullptr;
    shape.kind == bench::Shape::kBox
        ? abut_make_box({shape.size[0], shape.size[1], shape.size[2]}, &made)
        : abut_make_convex_hull(reinterpret_cast<const AbutVec3*>(points.data()), points.size(),
                                &made);
    return std::shared_ptr<AbutShape>(made, abut_shape_destroy);
  };
  const std::array handles = {handle(work.a), handle(work.b)};
  const std::array shapes = {to_shape(work.a), to_shape(work.b)};
  const auto in_c = [&](size_t i, int side) {
    return AbutPlaced{handles[side].get(), reinterpret_cast<const AbutPose*>(&poses[i][side])};
  };
  const auto in_cpp = [&](size_t i, int side) { return at(shapes[side], poses[i][side]); };
  work.time("boolean", "shape",
            [&](size_t i) { return Result{abut::intersects(in_cpp(i, 0), in_cpp(i, 1))}; });
  work.time("boolean", "c", [&](size_t i) {
    Result result;
    abut_intersects(in_c(i, 0), in_c(i, 1), 0, &result.hit);
    return result;
  });
  work.time("distance", "shape", [&](size_t i) {
    return convex_gap_result(abut::distance(in_cpp(i, 0), in_cpp(i, 1)));
  });
  work.time("distance", "c", [&](size_t i) {
    AbutDistance gap = {};
    abut_distance(in_c(i, 0), in_c(i, 1), HUGE_VAL, true, &gap);
    return convex_gap_result(abut::Distance<double>{gap.distance});
  });
}

template <class Real>
void time_primitives(const bench::ConvexWork& work, const char* variant) {
  const auto size = [](const bench::Shape& s) {
    return abut::cast<Real>(Vec3{s.size[0], s.size[1], s.size[2]});
  };
  const auto tetrahedron = [](const bench::Shape& s) {
    abut::Tetrahedron<Real> t;
    for (int k = 0; k < 4; ++k) t[k] = abut::cast<Real>(to_vec(s.mesh.vertices.at(k)));
    return t;
  };
  const abut::Vec3<Real> a = size(work.a);
  const abut::Box<Real> box = {.half_extents = size(work.b)};
  if (work.b.kind == bench::Shape::kHull) {
    return time_calls<Real>(work, variant, tetrahedron(work.a), tetrahedron(work.b));
  }
  switch (work.a.kind) {
    case bench::Shape::kBox:
      return time_calls<Real>(work, variant, abut::Box<Real>{.half_extents = a}, box);
    case bench::Shape::kSphere:
      return time_calls<Real>(work, variant, abut::Sphere<Real>{.radius = a.x}, box);
    case bench::Shape::kCapsule:
      return time_calls<Real>(work, variant, abut::Capsule<Real>::along_z(a.x, a.y), box);
    default: return time_calls<Real>(work, variant, tetrahedron(work.a), box);
  }
}

}  // namespace

void convex(const bench::Run& run) {
  const bench::ConvexWork work(run);
  if (work.a.kind == work.b.kind) time_c_calls(work);
  if (work.a.mesh.vertices.size() <= 4) {
    time_primitives<double>(work, "default");
    time_primitives<float>(work, "float");
    return;
  }
  const abut::ConvexHull a(to_vecs(work.a.mesh.vertices));
  const abut::ConvexHull b(to_vecs(work.b.mesh.vertices));
  time_calls<double>(work, "default", a, b);
  time_motion(work, a, b);
}

}  // namespace driver
