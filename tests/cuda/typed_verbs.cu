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

// It can use a support function that lives there too.
struct HostBall {};
inline abut::Vec3<double> support(const HostBall& /*ball*/, const abut::Vec3<double>& direction) {
  return normalized(direction);
}

bool with_host_support(const abut::Pose<double>& pose) {
  const auto sum = abut::minkowski_sum(abut::at(HostBall{}, pose), HostBall{});
  return abut::is_valid(sum) && abut::bounds(sum).max.x > support(sum, pose.position).x &&
         abut::contact(HostBall{}, sum) && abut::intersects(abut::Shape(HostBall{}), sum) &&
         abut::time_of_impact(abut::moving(sum, pose, pose), HostBall{});
}

template <class S>
__host__ __device__ bool in_a_shared_helper(const S& shape) {
  return abut::intersects(shape, shape) && abut::bounds(shape).max.x > 0;
}

bool with_pointers_and_helpers(const abut::ConvexHull& hull) {
  using Box = abut::Box<double>;
  abut::Aabb<double> (*const bound)(const HostBall&) = abut::bounds;
  abut::Distance<double> (*const measure)(const Box&, const HostBall&,
                                          const abut::DistanceOptions&) = abut::distance;
  const auto is_sound = abut::is_valid<HostBall>;
  return is_sound({}) && bound({}).max.x > measure({}, {}, {}).distance &&
         in_a_shared_helper(hull) && in_a_shared_helper(HostBall{});
}

// And a kernel can use one that lives only on the device.
struct DeviceBall {};
__device__ inline abut::Vec3<float> support(const DeviceBall& /*ball*/,
                                            const abut::Vec3<float>& direction) {
  return normalized(direction);
}

__global__ void with_device_support(float* out) { *out = abut::bounds(DeviceBall{}).max.x; }
