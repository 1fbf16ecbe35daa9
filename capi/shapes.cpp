#include "convert.hpp"

using namespace abut;
using namespace abut::c;

namespace {

template <class Make>
AbutStatus make_shape(AbutShape** shape, const Make& make) {
  return make_handle(shape, [&] { return reinterpret_cast<AbutShape*>(new Shape(make())); });
}

std::optional<bool> solid_if(int inside) {
  if (inside == ABUT_SOLID_IF_CLOSED) return {};
  if (inside == ABUT_SOLID || inside == ABUT_SURFACE) return inside == ABUT_SOLID;
  throw Error("inside is " + std::to_string(inside) + ", which is no AbutInside");
}

std::vector<Vec> vertices_of(const AbutTriangles& triangles) {
  return copy<Vec>(triangles.vertices, triangles.vertex_count, "vertices");
}

std::vector<Corners> corners_of(const AbutTriangles& triangles) {
  return copy<Corners>(triangles.indices, triangles.triangle_count, "indices");
}

PointCloudOptions points_options(const AbutPointCloudOptions* options) {
  return {or_defaults(options).drop_nan, from_c(or_defaults(options).executor)};
}

}  // namespace

AbutStatus abut_pose_from_quaternion(AbutVec3 position, AbutQuat rotation, AbutPose* pose) {
  return answer(pose, [&] {
    const auto [w, x, y, z] = rotation;
    const auto made = Pose<double>::from_quaternion(from_c(position), {w, x, y, z});
    if (w == 0 && x == 0 && y == 0 && z == 0) throw Error("the quaternion is zero");
    if (!is_valid(made)) throw Error("the position or the quaternion is out of range, or is NaN");
    return to_c(made);
  });
}

AbutStatus abut_make_sphere(double radius, AbutShape** shape) {
  return make_shape(shape, [&] { return Sphere<double>{{}, radius}; });
}

AbutStatus abut_make_box(AbutVec3 half_extents, AbutShape** shape) {
  return make_shape(shape, [&] { return Box<double>{{}, from_c(half_extents)}; });
}

AbutStatus abut_make_capsule(AbutVec3 start, AbutVec3 end, double radius, AbutShape** shape) {
  return make_shape(shape, [&] { return Capsule<double>{from_c(start), from_c(end), radius}; });
}

AbutStatus abut_make_cylinder(double radius, double half_height, AbutShape** shape) {
  return make_shape(shape, [&] { return Cylinder<double>{{}, radius, half_height}; });
}

AbutStatus abut_make_cone(double radius, double half_height, AbutShape** shape) {
  return make_shape(shape, [&] { return Cone<double>{{}, radius, half_height}; });
}

AbutStatus abut_make_ellipsoid(AbutVec3 radii, AbutShape** shape) {
  return make_shape(shape, [&] { return Ellipsoid<double>{{}, from_c(radii)}; });
}

AbutStatus abut_make_disk(double radius, AbutShape** shape) {
  return make_shape(shape, [&] { return Disk<double>{{}, radius}; });
}

AbutStatus abut_make_rectangle(double half_x, double half_y, AbutShape** shape) {
  return make_shape(shape, [&] { return abut::Rectangle<double>{{}, {half_x, half_y}}; });
}

AbutStatus abut_make_segment(AbutVec3 start, AbutVec3 end, AbutShape** shape) {
  return make_shape(shape, [&] { return Segment<double>{from_c(start), from_c(end)}; });
}

AbutStatus abut_make_triangle(const AbutVec3 corners[3], AbutShape** shape) {
  return make_shape(shape, [&] {
    const std::span<const Vec> at = view<Vec>(corners, 3, "corners");
    return Triangle<double>{at[0], at[1], at[2]};
  });
}

AbutStatus abut_make_tetrahedron(const AbutVec3 corners[4], AbutShape** shape) {
  return make_shape(shape, [&] {
    const std::span<const Vec> at = view<Vec>(corners, 4, "corners");
    return Tetrahedron<double>{at[0], at[1], at[2], at[3]};
  });
}

AbutStatus abut_make_plane(AbutVec3 point, AbutVec3 normal, AbutShape** shape) {
  return make_shape(shape, [&] { return Plane<double>{from_c(point), from_c(normal)}; });
}

AbutStatus abut_make_half_space(AbutVec3 point, AbutVec3 normal, AbutShape** shape) {
  return make_shape(shape, [&] { return HalfSpace<double>{from_c(point), from_c(normal)}; });
}

AbutStatus abut_make_convex_hull(const AbutVec3* points, size_t count, AbutShape** shape) {
  return make_shape(shape, [&] { return ConvexHull(copy<Vec>(points, count, "points")); });
}

AbutStatus abut_make_placed(AbutPlaced placed, AbutShape** shape) {
  return make_shape(shape, [&] { return from_c(placed); });
}

AbutStatus abut_make_compound(const AbutPlaced* children, size_t count, AbutShape** shape) {
  return make_shape(shape, [&] {
    std::vector<Shape> shapes;
    for (const AbutPlaced& child : view<AbutPlaced>(children, count, "children"))
      shapes.emplace_back(from_c(child));
    return Compound(std::move(shapes));
  });
}

AbutStatus abut_make_mesh(AbutTriangles triangles, const AbutMeshOptions* options,
                          AbutShape** shape) {
  return make_shape(shape, [&] {
    const AbutMeshOptions given = or_defaults(options);
    return Mesh(vertices_of(triangles), corners_of(triangles),
                {.solid = solid_if(given.inside),
                 .executor = from_c(given.executor),
                 .one_sided = given.one_sided});
  });
}

AbutStatus abut_make_deformable(AbutTriangles triangles, const AbutDeformableOptions* options,
                                AbutShape** shape) {
  return make_shape(shape, [&] {
    const AbutDeformableOptions given = or_defaults(options);
    const std::size_t resting = given.rest_vertices != nullptr ? triangles.vertex_count : 0;
    return Deformable(vertices_of(triangles), corners_of(triangles),
                      {.thickness = given.thickness,
                       .solid = solid_if(given.inside),
                       .executor = from_c(given.executor),
                       .rest_vertices = copy<Vec>(given.rest_vertices, resting, "rest_vertices")});
  });
}

AbutStatus abut_make_height_field(AbutHeights grid, AbutExecutor* executor, AbutShape** shape) {
  return make_shape(shape, [&] {
    // The field checks the rows and columns before it reads any height.
    const std::size_t cells = grid.holes != nullptr ? (grid.rows - 1) * (grid.columns - 1) : 0;
    return HeightField(std::span(&required(grid.heights, "heights"), grid.rows * grid.columns),
                       grid.rows, grid.columns,
                       {{grid.spacing_x, grid.spacing_y}, {grid.holes, cells}, from_c(executor)});
  });
}

AbutStatus abut_make_point_cloud(const AbutVec3* points, size_t count, double radius,
                                 const AbutPointCloudOptions* options, AbutShape** shape) {
  return make_shape(shape, [&] {
    return PointCloud(copy<Vec>(points, count, "points"), radius, points_options(options));
  });
}

AbutStatus abut_make_voxels(const AbutVec3* points, size_t count, double size,
                            const AbutPointCloudOptions* options, AbutShape** shape) {
  return make_shape(shape, [&] {
    return Voxels(view<Vec>(points, count, "points"), size, points_options(options));
  });
}

void abut_shape_destroy(AbutShape* shape) { delete reinterpret_cast<Shape*>(shape); }
