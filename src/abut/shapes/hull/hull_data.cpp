#include <abut/shapes/hull/hull_data.hpp>
#include <abut/shapes/hull/hull_planes.hpp>

namespace abut::detail {

HullData::HullData(HullSurface given) : surface(std::move(given)) {
  measure();
  Aabb<double> box = {center, center};
  for (const Vec3<double>& vertex : surface.vertices) {
    box = {min(box.min, vertex), max(box.max, vertex)};
    radius = max(radius, norm(vertex - center));
  }
  reach = max(box.max - center, center - box.min);
  SupportTables tables = support_tables(surface.vertices, center, sum_norm(reach));
  support = std::move(tables.in_double);
  support_f32 = std::move(tables.in_float);
  polygons = face_table(surface, max_component(box.max - box.min));
  vertices = surface.vertices.data();
  vertex_count = static_cast<std::int32_t>(surface.vertices.size());
  resolution = support.resolution;
  cell_starts = support.cell_starts.data();
  blocks = support.blocks.data();
  faces = polygons.faces.data();
  rings = polygons.rings.data();
  corner_starts = polygons.corner_starts.data();
  corners = polygons.corners.data();
  inner_radius = surface.dimension == 3 ? radius : 0;
  for (const HullFace& face : polygons.faces)
    inner_radius = min(inner_radius, face.offset - dot(face.normal, center));
  planes = hull_planes(*this);
}

HullData::~HullData() = default;

void HullData::measure() {
  const Vec3<double> origin = surface.vertices[0];
  Vec3<double> by_volume;
  Vec3<double> by_area;
  for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
    const Triangle<double> t = shifted(surface.triangle(i), -origin);
    const double cone = surface.dimension == 3 ? max(dot(area_normal(t), t.a) / 6, 0) : 0;
    const double patch = norm(area_normal(t)) / 2;
    volume += cone;
    area += patch;
    by_volume += (t.a + t.b + t.c) * (cone / 4);
    by_area += (t.a + t.b + t.c) * (patch / 3);
  }
  center = origin + (volume > 0 ? by_volume / volume
                     : area > 0 ? by_area / area
                                : (surface.vertices.back() - origin) / 2);
  if (surface.dimension < 3) area /= 2;
}

}  // namespace abut::detail
