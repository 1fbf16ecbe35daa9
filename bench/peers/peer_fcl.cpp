// FCL 0.7 (double): convex pairs, mesh pairs, broad phase, cloth.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>

#include "fcl_family_broad.hpp"
#include "workloads.hpp"

namespace {
using bench::Result;
using bench::Run;

fcl::Transform3d to_pose(const bench::Pose& p) {
  fcl::Transform3d t = fcl::Transform3d::Identity();
  t.affine() = Eigen::Map<const Eigen::Matrix<double, 3, 4, Eigen::RowMajor>>(&p.m[0][0]);
  return t;
}

std::vector<fcl::Vector3d> points(const bench::Point* v, size_t n) {
  std::vector<fcl::Vector3d> out(n);
  for (size_t i = 0; i < n; ++i) out[i] << v[i][0], v[i][1], v[i][2];
  return out;
}

std::shared_ptr<fcl::CollisionGeometryd> make_shape(const bench::Shape& s) {
  const auto [x, y, z] = s.size;
  switch (s.kind) {
    case bench::Shape::kBox: return std::make_shared<fcl::Boxd>(2 * x, 2 * y, 2 * z);
    case bench::Shape::kSphere: return std::make_shared<fcl::Sphered>(x);
    case bench::Shape::kCapsule: return std::make_shared<fcl::Capsuled>(x, 2 * y);
    default: {  // With valid faces FCL hill-climbs on large hulls.
      auto faces = std::make_shared<std::vector<int>>();
      for (auto& f : s.mesh.faces) faces->insert(faces->end(), {3, f[0], f[1], f[2]});
      auto vertices = std::make_shared<std::vector<fcl::Vector3d>>(
          points(s.mesh.vertices.data(), s.mesh.vertices.size()));
      return std::make_shared<fcl::Convexd>(vertices, s.mesh.faces.size(), faces, true);
    }
  }
}

void convex(const Run& run) {
  const bench::ConvexWork work(run);
  const auto poses = bench::load_poses(run, to_pose);
  const auto a = make_shape(work.a), b = make_shape(work.b);
  a->computeLocalAABB(), b->computeLocalAABB();
  // Only box-box yields more than one point.
  const bool boxes = work.a.kind == bench::Shape::kBox && work.b.kind == bench::Shape::kBox;
  fcl::CollisionResultd result;
  fcl::DistanceResultd nearest;

  for (auto [name, solver] : {std::pair{"libccd", fcl::GST_LIBCCD}, {"indep", fcl::GST_INDEP}}) {
    fcl::CollisionRequestd request;
    fcl::DistanceRequestd distance_request(/*nearest points=*/true);
    request.gjk_solver_type = distance_request.gjk_solver_type = solver;
    const auto contacts = [&](size_t i) {
      result.clear();
      return long(fcl::collide(a.get(), poses[i][0], b.get(), poses[i][1], request, result));
    };
    work.time("boolean", name, [&](size_t i) { return Result{contacts(i) > 0}; });
    work.time("distance", name, [&](size_t i) {
      nearest.clear();
      fcl::distance(a.get(), poses[i][0], b.get(), poses[i][1], distance_request, nearest);
      return Result{nearest.min_distance <= 0, std::max(nearest.min_distance, 0.0)};
    });
    request.enable_contact = true;
    request.num_max_contacts = boxes ? 4 : 1;
    work.time(boxes ? "manifold" : "contact", name, [&](size_t i) {
      const long n = contacts(i);
      double depth = 0;
      for (long k = 0; k < n; ++k)
        depth = std::max(depth, std::abs(result.getContact(k).penetration_depth));
      return Result{n > 0, depth, boxes ? n : 0};
    });
  }
}

template <class Volume>
auto make_model(const bench::Point* v, size_t n, const std::vector<bench::Face>& faces) {
  std::vector<fcl::Triangle> triangles;
  triangles.reserve(faces.size());
  for (auto& f : faces) triangles.emplace_back(f[0], f[1], f[2]);
  auto model = std::make_unique<fcl::BVHModel<Volume>>();
  model->beginModel(faces.size(), n);
  model->addSubModel(points(v, n), triangles);
  model->endModel();
  return model;
}

template <class Volume>
void mesh_with(const Run& run, const char* name, bool with_distance) {
  const bench::Mesh mesh_a(run, "a_"), mesh_b(run, "b_");
  const auto poses = bench::load_poses(run, to_pose);
  const auto make = [](const bench::Mesh& m) {
    return make_model<Volume>(m.vertices.data(), m.vertices.size(), m.faces);
  };
  run.build(name, mesh_a.faces.size(), [&] { make(mesh_a); });
  const auto a = make(mesh_a), b = make(mesh_b);
  fcl::CollisionRequestd request;
  fcl::CollisionResultd result;
  const auto pairs = [&](size_t i) {
    result.clear();
    return long(fcl::collide(a.get(), poses[i][0], b.get(), poses[i][1], request, result));
  };
  bench::each(run, "boolean", name, poses.size(), [&](size_t i) { return Result{pairs(i) > 0}; });
  request.num_max_contacts = 1 << 30;
  run.items("pairs", name, poses.size(), [&] {
    bench::Answer answer;
    for (size_t i = 0; i < poses.size(); ++i) answer.count += pairs(i);
    return answer;
  });
  if (!with_distance) return;
  const fcl::DistanceRequestd distance_request(/*nearest points=*/true);
  bench::each(run, "distance", name, poses.size(), [&](size_t i) {
    fcl::DistanceResultd nearest;
    fcl::distance(a.get(), poses[i][0], b.get(), poses[i][1], distance_request, nearest);
    return Result{nearest.min_distance <= 0, std::max(nearest.min_distance, 0.0)};
  });
}

void mesh(const Run& run) {
  mesh_with<fcl::OBBRSSd>(run, "obbrss", true);
  mesh_with<fcl::OBBd>(run, "obb", false);
}

struct Api {
  using Object = fcl::CollisionObjectd;
  static Object make_object() { return Object(std::make_shared<fcl::Boxd>(1, 1, 1)); }
  static void set_box(Object& o, const bench::Box& b) {
    auto& box = const_cast<fcl::AABBd&>(o.getAABB());  // FCL has no setter
    box.min_ << b.lo[0], b.lo[1], b.lo[2];
    box.max_ << b.hi[0], b.hi[1], b.hi[2];
  }
  template <class Visit>
  static bool call(Object* a, Object* b, void* visit) {
    return (*static_cast<Visit*>(visit))(a, b), false;
  }
  template <class Visit>
  static void collide(fcl::BroadPhaseCollisionManagerd& m, Visit visit) {
    m.collide(&visit, call<Visit>);
  }
  template <class Visit>
  static void collide(fcl::BroadPhaseCollisionManagerd& m, Object* o, Visit visit) {
    m.collide(o, &visit, call<Visit>);
  }
};

void broad(const Run& run) {
  const bench::BroadWork work(run);
  using Tree = fcl::DynamicAABBTreeCollisionManagerd;
  bench::time_manager<Api, Tree>(run, work, "tree", false);
  if (work.all_move())
    bench::time_manager<Api, fcl::DynamicAABBTreeCollisionManager_Arrayd>(run, work, "array",
                                                                          false);
  else
    bench::time_manager<Api, Tree>(run, work, "tree_moved_only", true);
}

// FCL has no self-collision query, and collide(model, model) would test every neighbour twice.
// So this refits FCL's AABB tree and walks it here, with FCL's own box and triangle tests.
struct SelfCollider {
  const fcl::BVHModel<fcl::AABBd>& model;
  const bench::ClothWork& work;

  long within(int i) const {
    const auto& node = model.getBV(i);
    if (node.isLeaf()) return 0;
    const int left = node.leftChild(), right = node.rightChild();
    return within(left) + within(right) + between(left, right);
  }
  long between(int i, int j) const {
    const auto &a = model.getBV(i), &b = model.getBV(j);
    if (!a.overlap(b)) return 0;
    if (a.num_primitives < b.num_primitives)
      return between(i, b.leftChild()) + between(i, b.rightChild());
    if (!a.isLeaf()) return between(a.leftChild(), j) + between(a.rightChild(), j);
    if (work.adjacent(a.primitiveId(), b.primitiveId())) return 0;
    const auto &s = work.faces[a.primitiveId()], &t = work.faces[b.primitiveId()];
    const auto* v = model.vertices;
    return fcl::detail::Intersect<double>::intersect_Triangle(v[s[0]], v[s[1]], v[s[2]], v[t[0]],
                                                              v[t[1]], v[t[2]]);
  }
};

void cloth(const Run& run) {
  const bench::ClothWork work(run);
  std::unique_ptr<fcl::BVHModel<fcl::AABBd>> model;
  const auto reset = [&] { model = make_model<fcl::AABBd>(work.frame(0), work.n, work.faces); };
  const auto refit = [&](size_t f) {
    model->beginReplaceModel();
    model->replaceSubModel(points(work.frame(f), work.n));
    model->endReplaceModel(/*refit=*/true, /*bottom up=*/true);
  };
  run.frames("refit_own_walk", work.frames, reset, [&](size_t f) {
    refit(f);
    return SelfCollider{*model, work}.within(0);
  });
  const fcl::CollisionRequestd request(1 << 30);
  const fcl::Transform3d identity = fcl::Transform3d::Identity();
  fcl::CollisionResultd result;
  run.frames("refit_collide", work.frames, reset, [&](size_t f) {
    refit(f);
    result.clear();
    fcl::collide(model.get(), identity, model.get(), identity, request, result);
    long count = 0;
    for (size_t k = 0; k < result.numContacts(); ++k) {
      const auto& c = result.getContact(k);
      count += c.b1 < c.b2 && !work.adjacent(c.b1, c.b2);
    }
    return count;
  });
}
}  // namespace

int main(int argc, char** argv) {
  return bench::run_driver(
      argc, argv, "fcl", {{"convex", convex}, {"mesh", mesh}, {"broad", broad}, {"cloth", cloth}});
}
