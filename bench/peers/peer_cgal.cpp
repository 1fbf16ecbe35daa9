// CGAL 5.5: mesh pairs and cloth with exact predicates, broad phase, closest points.
#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_tree.h>
#include <CGAL/AABB_triangle_primitive.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Rigid_triangle_mesh_collision_detection.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/box_intersection_d.h>

#include "triangles_cross.hpp"
#include "workloads.hpp"

namespace {
using bench::Result;
using bench::Run;
using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Surface = CGAL::Surface_mesh<Kernel::Point_3>;

Surface make_surface(const bench::Point* v, size_t n, const std::vector<bench::Face>& faces) {
  Surface surface;
  using V = Surface::Vertex_index;
  for (size_t i = 0; i < n; ++i) surface.add_vertex({v[i][0], v[i][1], v[i][2]});
  for (auto& f : faces)
    if (surface.add_face(V(f[0]), V(f[1]), V(f[2])) == Surface::null_face())
      throw std::runtime_error("mesh is not manifold");
  return surface;
}

void mesh(const Run& run) {
  const bench::Mesh mesh_a(run, "a_"), mesh_b(run, "b_");
  const auto poses = bench::load_poses(run, [](const bench::Pose& p) {
    const auto& m = p.m;
    return Kernel::Aff_transformation_3(m[0][0], m[0][1], m[0][2], m[0][3], m[1][0], m[1][1],
                                        m[1][2], m[1][3], m[2][0], m[2][1], m[2][2], m[2][3]);
  });
  const Surface a = make_surface(mesh_a.vertices.data(), mesh_a.vertices.size(), mesh_a.faces);
  const Surface b = make_surface(mesh_b.vertices.data(), mesh_b.vertices.size(), mesh_b.faces);
  CGAL::Rigid_triangle_mesh_collision_detection<Surface> detector;
  detector.add_mesh(a), detector.add_mesh(b);
  bench::each(run, "boolean", "rigid_exact", poses.size(), [&](size_t i) {
    detector.set_transformation(0, poses[i][0]), detector.set_transformation(1, poses[i][1]);
    return Result{!detector.get_all_intersections(0).empty()};
  });
}

void broad(const Run& run) {
  const bench::BroadWork work(run);
  using Box = CGAL::Box_intersection_d::Box_d<float, 3, CGAL::Box_intersection_d::ID_EXPLICIT>;
  std::vector<Box> boxes;
  // The cutoff is the size below which the segment tree gives way to a sweep.
  for (const int cutoff : {10, 200, 1000})
    run.frames(
        "cutoff" + std::to_string(cutoff), work.frames, [] {},
        [&](size_t f) {
          boxes.clear();
          for (size_t i = 0; i < work.n; ++i) {
            bench::Box b = work.frame(f)[i];
            boxes.emplace_back(b.lo.data(), b.hi.data());
          }
          long count = 0;
          CGAL::box_self_intersection_d(
              boxes.begin(), boxes.end(), [&](const Box&, const Box&) { ++count; },
              std::ptrdiff_t(cutoff));
          return count;
        });
}

// CGAL also tests the pairs that share a vertex; those it finds crossing are not counted.
void cloth(const Run& run) {
  const bench::ClothWork work(run);
  Surface surface = make_surface(work.frame(0), work.n, work.faces);
  std::vector<std::pair<Surface::Face_index, Surface::Face_index>> pairs;
  run.frames(
      "self_intersections", work.frames, [] {},
      [&](size_t f) {
        for (auto v : surface.vertices()) {
          const auto& p = work.frame(f)[v];
          surface.point(v) = {p[0], p[1], p[2]};
        }
        pairs.clear();
        CGAL::Polygon_mesh_processing::self_intersections(surface, std::back_inserter(pairs));
        return std::count_if(pairs.begin(), pairs.end(),
                             [&](auto& p) { return !work.adjacent(p.first, p.second); });
      });
}

void points(const Run& run) {
  using Plain = CGAL::Simple_cartesian<double>;
  using Triangles = std::vector<Plain::Triangle_3>;
  using Primitive = CGAL::AABB_triangle_primitive<Plain, Triangles::const_iterator>;
  const bench::Mesh mesh(run);
  const auto points = run.load<bench::Point>("points", "<f4");
  const auto point = [](const bench::Point& p) { return Plain::Point_3(p[0], p[1], p[2]); };
  Triangles triangles;
  for (auto& f : mesh.faces) {
    const auto [a, b, c] = bench::triangle(mesh.vertices.data(), f);
    triangles.emplace_back(point(a), point(b), point(c));
  }
  CGAL::AABB_tree<CGAL::AABB_traits<Plain, Primitive>> tree(triangles.cbegin(), triangles.cend());
  tree.build();
  tree.accelerate_distance_queries();
  bench::each(run, "closest", "aabb_tree", points.size(), [&](size_t i) {
    return Result{true, std::sqrt(tree.squared_distance(point(points[i])))};
  });
}
}  // namespace

int main(int argc, char** argv) {
  return bench::run_driver(
      argc, argv, "cgal", {{"mesh", mesh}, {"broad", broad}, {"cloth", cloth}, {"points", points}});
}
