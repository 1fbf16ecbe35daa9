#include <abut/query/composite/facets.hpp>
#include <abut/query/composite/pieces.hpp>

namespace abut::detail {

AnyProxy<double> element_proxy(const Corners& corners, const Triangle<double>& triangle,
                               double radius) {
  if (!repeats_a_corner(corners)) return AnyProxy<double>(triangle);
  const Vec3<double>& other = corners[1] != corners[0] ? triangle.b : triangle.c;
  if (other == triangle.a) return AnyProxy<double>(Sphere<double>{triangle.a, radius});
  return AnyProxy<double>(Capsule<double>{triangle.a, other, radius});
}

std::int32_t DeformableComposite::piece_count() const {
  return static_cast<std::int32_t>(data_.topology->elements.size());
}

void DeformableComposite::with_piece(std::int32_t index, const Pose<double>& pose,
                                     PieceUse use) const {
  const Corners& corners = data_.topology->elements[index];
  const MinkowskiSum<Triangle<double>, Sphere<double>> thick = {data_.triangle(index),
                                                                {.radius = data_.thickness(index)}};
  const bool is_primitive = thick.b.radius == 0 || repeats_a_corner(corners);
  use({is_primitive ? element_proxy(corners, thick.a, thick.b.radius)
                    : AnyProxy<double>(to_proxy<double>(thick)),
       pose});
}

Aabb<double> DeformableComposite::local_bounds() const { return data_.loose_bounds(); }

void DeformableComposite::search_near(const RoundedBox& region, const Collector& collector,
                                      CandidateTest test) const {
  detail::search_near(data_, region, collector, test);
}

void DeformableComposite::search_ray(const RoundedRay& region, const Collector& collector,
                                     CandidateTest test) const {
  detail::search_ray(data_, region, collector, test);
}

void DeformableComposite::search_sweep(const SweptBox& region, const Collector& collector,
                                       CandidateTest test) const {
  detail::search_sweep(data_, region, collector, test);
}

bool DeformableComposite::has_holes() const {
  const auto& topology = *data_.topology;
  return topology.options.solid == true && topology.given.tetrahedra.empty() &&
         !topology.features().is_closed;
}

bool DeformableComposite::exists() const { return data_.topology->is_solid(); }

bool DeformableComposite::encloses(const Vec3<double>& point) const {
  return data_.encloses(point);
}

void DeformableComposite::prepare() const {
  ThreadPool this_thread(1);
  data_.topology->features();
  data_.tree.refresh_all(&this_thread);
}

Aabb<double> DeformableComposite::bounds(const Pose<double>& pose) const {
  auto box = Aabb<double>::empty();
  for (std::int32_t index = 0; index < piece_count(); ++index) {
    const Facet facet = facet_of(data_, pose, index);
    box = merge(box, grown(abut::bounds(facet.triangle), facet.thickness));
  }
  return box;
}

double DeformableComposite::signed_distance(const Pose<double>& pose,
                                            const Vec3<double>& point) const {
  const auto [distance, element] = nearest_piece(pose, point);
  // From within, the way out is through the element and its thickness on both sides.
  return detail::encloses(*this, pose, point) ? -distance - 2 * data_.thickness(element) : distance;
}

std::optional<Vec3<double>> DeformableComposite::find_seed(const Pose<double>& pose, PointTest test,
                                                           const ShapeRef* /*outer*/) const {
  return find_vertex(data_.vertices, data_.topology->features().seeds, pose, test);
}

}  // namespace abut::detail
