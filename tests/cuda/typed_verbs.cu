// Compiled, where nvcc is present, to show that the primitives and typed verbs are device code.
#include <abut/abut.hpp>

namespace {

struct Diamond {
  float size;
};

__host__ __device__ abut::Vec3<float> support(const Diamond& diamond, const abut::Vec3<float>& d) {
  const int axis = abut::detail::largest_axis(abut::detail::abs(d));
  abut::Vec3<float> vertex;
  vertex[axis] = d[axis] < 0 ? -diamond.size : diamond.size;
  return vertex;
}

template <class Real, class S>
__device__ Real probe(const S& shape, const abut::Vec3<Real>& p) {
  return abut::is_valid(shape) + abut::bounds(shape).max.x + abut::signed_distance(shape, p) +
         abut::closest_point(shape, p).distance + abut::contains(shape, p) +
         abut::raycast(shape, {p, p}).t;
}

}  // namespace

__global__ void in_double(const abut::Pose<double>* poses, abut::Manifold<double>* out,
                          double* sums) {
  using namespace abut;
  const Vec3<double> p = poses->position;
  const Box<double> box = {.half_extents = p};
  const Tetrahedron<double> tetrahedron = {p, -p, {1, 0, 0}, {0, 1, 0}};
  out[0] = contact(box, at(Sphere<double>{.radius = p.x}, *poses));
  out[1] = contact(box, at(box, *poses));
  sums[2] = vertex_face_impact({p, -p, {}, {1, 0, 0}, -p, p, {}, {0, 1, 0}}).time;
  sums[1] =
      time_of_impact(moving(box, poses[0], poses[1]), tetrahedron, {.skip_separating = p.x > 0})
          .time;
  sums[0] = distance(tetrahedron, at(box, *poses)).distance + volume(tetrahedron) +
            circumcenter(tetrahedron).x + probe(tetrahedron, p) +
            crossing(Line<double>{p, p}, Triangle<double>{p, -p}).t;
}

__global__ void in_float(const abut::Pose<float>* poses, abut::Manifold<float>* out, float* sums) {
  using namespace abut;
  const Vec3<float> p = poses->position;
  const auto rounded = minkowski_sum(Diamond{p.x}, Sphere<float>{.radius = p.y});
  out[0] = contact(Cylinder<float>{p, p.x, p.y}, at(rounded, *poses));
  out[1] = contact(HalfSpace<float>{}, at(Cone<float>{p, p.x, p.y}, *poses));
  sums[0] = intersects(Capsule<float>{p, -p, p.z}, Aabb<float>{-p, p}) +
            distance(Ray<float>{p, p}, Plane<float>{}).distance + probe(Ellipsoid<float>{p, p}, p) +
            probe(Disk<float>{p, p.x}, p) + probe(Rectangle<float>{p}, p) +
            probe(Segment<float>{p, -p}, p) + probe(Point<float>{p}, p) +
            area(Ellipsoid<float>{p, p});
}

// Host code in a CUDA file can use the shapes that live on the host.
bool on_host(const abut::Mesh& mesh, const abut::ConvexHull& hull, const abut::Pose<double>& pose) {
  const abut::Shape sum = abut::minkowski_sum(hull, abut::Sphere<double>{.radius = 1});
  return abut::intersects(abut::at(mesh, pose), sum) &&
         abut::intersects(hull, abut::at(hull, pose));
}
