// "default" goes through the run-time `Shape`, and "typed" through the shapes' own types. "solid"
// is with a closed mesh as the solid that it is by default.
#include "scenes.hpp"
#include "driver.hpp"

namespace driver {
namespace {

using bench::converted;
using bench::PairRow;
using bench::Result;
using Box = abut::Box<double>;
using Cone = abut::Cone<double>;
using Cylinder = abut::Cylinder<double>;
using Ellipsoid = abut::Ellipsoid<double>;

constexpr int kMostContacts = 4;  // as many as the peers keep

void add_manifold(const abut::Manifold<double>& manifold, Result& result) {
  bench::keep(manifold);
  for (const auto& contact : manifold)
    result = {true, std::max(result.value, -contact.penetration)};
}

/// `Held` is how the caller keeps each shape with its pose.
template <class HeldA, class HeldB>
void time_pair(const PairRow& row, const char* variant, const auto& a, const auto& b, bool convex) {
  const auto first = converted(row.poses, [&](auto& p) { return HeldA(at(a, to_pose(p.a))); });
  const auto second = converted(row.poses, [&](auto& p) { return HeldB(at(b, to_pose(p.b))); });
  if (row.verb == PairRow::kBoolean) {
    row.time(variant, [&](size_t i) { return Result{abut::intersects(first[i], second[i])}; });
  } else if (row.verb == PairRow::kDistance) {
    row.time(variant, [&](size_t i) {
      const auto gap =
          abut::distance(first[i], second[i], {.max_distance = row.cutoff, .depth = false});
      bench::keep(gap);
      return bench::gap_of(std::min(gap.distance, row.cutoff));
    });
  } else {
    row.time(variant, [&](size_t i) {
      Result result;
      const abut::ContactOptions options = {.max_contacts = kMostContacts};
      if (convex) {
        add_manifold(abut::contact(first[i], second[i], options), result);
      } else {
        for (const auto& one : abut::contacts(first[i], second[i], options))
          add_manifold(one, result);
      }
      return result;
    });
  }
}

template <class A, class B>
void time_typed_pair(const PairRow& row, const abut::Shape& a, const abut::Shape& b) {
  if (a.get_if<A>() == nullptr || b.get_if<B>() == nullptr) return;
  time_pair<abut::Placed<A>, abut::Placed<B>>(row, "typed", *a.get_if<A>(), *b.get_if<B>(), true);
}

void time_casts(const bench::CastRow& row, const char* variant, const auto& cast) {
  const auto poses = converted(row.casts, [](const bench::Cast& one) {
    return std::pair(to_pose(one.start), to_pose(one.end));
  });
  row.time(variant, [&](size_t i) {
    const auto impact = cast(i, poses[i].first, poses[i].second);
    bench::keep(impact);
    return bench::hit_at(impact.hit, impact.time);
  });
}

void time_rays(const bench::RayRow& row, const char* variant, const auto& cast) {
  const auto rays = converted(row.rays, [](const bench::Ray& ray) {
    return abut::Ray<double>{to_vec(ray.origin), to_vec(ray.direction)};
  });
  row.time(variant, [&](size_t i) {
    const auto hit = cast(rays[i]);
    bench::keep(hit);
    return bench::hit_at(hit.hit, hit.t);
  });
}

template <class S>
void time_shape_rays(const bench::RayRow& row, const char* variant, const S* shape) {
  if (shape == nullptr) return;
  time_rays(row, variant, [&](auto& ray) { return abut::raycast(*shape, ray, {.max_t = 1}); });
}

/// The first `static_count` bodies are static. Each has its index as its user data.
std::vector<abut::BodyId> add_bodies(const bench::Bodies& bodies, size_t static_count,
                                     abut::World& world) {
  const std::vector<abut::Shape> shapes = converted(bodies.shapes, to_shape);
  std::vector<abut::BodyId> ids(bodies.poses.size());
  for (size_t i = 0; i < ids.size(); ++i) {
    ids[i] = world.add({.shape = shapes[bodies.shape_of[i]],
                        .pose = to_pose(bodies.poses[i]),
                        .is_static = i < static_count,
                        .user_data = i});
  }
  world.update();
  return ids;
}

struct Scenes {
  void operator()(const bench::PairScene& scene) const {
    const abut::Shape a = to_shape(scene.a);
    const abut::Shape b = to_shape(scene.b);
    for (const PairRow& row : scene.rows) {
      time_pair<abut::Shape, abut::Shape>(row, "default", a, b, scene.a.is_convex());
      time_typed_pair<Cylinder, Box>(row, a, b);
      time_typed_pair<Cylinder, Cylinder>(row, a, b);
      time_typed_pair<Cone, Box>(row, a, b);
      time_typed_pair<Ellipsoid, Ellipsoid>(row, a, b);
      time_typed_pair<abut::ConvexHull, abut::ConvexHull>(row, a, b);
    }
    if (scene.a.kind != bench::Shape::kMesh || scene.a.size[0] == 0) return;
    const abut::Shape solid = abut::Mesh(to_vecs(scene.a.mesh.vertices), scene.a.mesh.faces);
    for (const PairRow& row : scene.rows)
      time_pair<abut::Shape, abut::Shape>(row, "solid", solid, b, false);
  }

  void operator()(const bench::CastScene& scene) const {
    const abut::Shape a = to_shape(scene.a);
    const abut::Shape b = to_shape(scene.b);
    const auto time = [](const bench::CastRow& row, const char* variant, const auto& place,
                         const auto& moved) {
      const auto obstacles =
          converted(row.casts, [&](auto& one) { return place(to_pose(one.obstacle)); });
      time_casts(row, variant, [&](size_t i, const Pose& start, const Pose& end) {
        return abut::time_of_impact(obstacles[i], moving(moved, start, end));
      });
    };
    for (const bench::CastRow& row : scene.rows) {
      time(row, "default", [&](const Pose& pose) { return abut::Shape(at(a, pose)); }, b);
      if (a.get_if<Box>() == nullptr || b.get_if<Box>() == nullptr) continue;
      time(
          row, "typed", [&](const Pose& pose) { return at(*a.get_if<Box>(), pose); },
          *b.get_if<Box>());
    }
  }

  void operator()(const bench::RayScene& scene) const {
    const abut::Shape shape = to_shape(scene.shape);
    time_shape_rays(scene.row, "default", &shape);
    time_shape_rays(scene.row, "typed", shape.get_if<Box>());
    time_shape_rays(scene.row, "typed", shape.get_if<abut::Capsule<double>>());
    time_shape_rays(scene.row, "typed", shape.get_if<Cylinder>());
    time_shape_rays(scene.row, "typed", shape.get_if<Cone>());
    time_shape_rays(scene.row, "typed", shape.get_if<abut::ConvexHull>());
  }

  void operator()(const bench::BuildScene& scene) const {
    scene.time("default", [&] { return to_shape(scene.shape); });
  }

  void operator()(const bench::WorldScene& scene) const {
    abut::World world;
    add_bodies(scene, scene.poses.size(), world);
    time_rays(scene.rays, "default", [&](auto& ray) { return world.raycast(ray, {.max_t = 1}); });
    const abut::Shape shape = to_shape(scene.cast_shape);
    time_casts(scene.casts, "default", [&](size_t /*i*/, const Pose& start, const Pose& end) {
      return world.cast(moving(shape, start, end));
    });
  }

  void operator()(const bench::StepScene& scene) const {
    abut::ThreadPool this_thread(1);
    for (const bool reuses : scene.reuse_choices()) {
      // Jolt, too, merges manifolds, and keeps a pair's until it has moved by a millimetre.
      abut::World world({.margin = scene.kMargin,
                         .max_contacts = kMostContacts,
                         .reduce = true,
                         .reuse_distance = reuses ? 1e-3 : 0});
      const std::vector<abut::BodyId> ids = add_bodies(scene, 1, world);
      const auto moving = converted(scene.moving, [&](int i) { return ids[i]; });
      auto poses = converted(scene.moving, [&](int i) { return to_pose(scene.poses[i]); });
      const auto step = [&](size_t frame) {
        for (size_t k = 0; k < poses.size(); ++k)
          poses[k].position.x = scene.poses[scene.moving[k]].m[0][3] + scene.tremor(frame, k);
        world.move_each(moving, poses, {&this_thread});
        world.update({&this_thread});
        bench::keep(world.contacts().size());
      };
      scene.time(reuses, "default", step, [&] {
        std::vector<std::pair<size_t, size_t>> pairs;
        for (const abut::BodyContact& pair : world.contacts())
          pairs.emplace_back(world.body(pair.a).user_data, world.body(pair.b).user_data);
        return pairs;
      });
    }
  }
};

}  // namespace

void scene(const bench::Run& run) { bench::run_scene(run, Scenes()); }

}  // namespace driver
