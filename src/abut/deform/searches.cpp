#include <abut/deform/scene.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace {

using detail::FeatureContact;

constexpr IndexPair kItself[] = {{0, 0}};

std::vector<FeatureContact> self_impacts(const Deformable& body, std::span<const Vec3<double>> next,
                                         const StepOptions& options, bool all) {
  detail::require_same_size(body.vertices().size(), "vertices in the body", next.size(),
                            "rows in next_vertices");
  const detail::DeformableComposite view(body);
  const detail::AnyShape shape = to_any(view);
  const detail::Actor actor = {.shape = {shape, {}}, .next = next};
  return detail::scene_impacts(
      {&actor, 1}, {kItself, options.thickness, detail::initial_of(options), options.executor},
      all);
}

}  // namespace

Proximities proximities(const Deformable& body, double margin, const ProximityOptions& options) {
  const detail::DeformableComposite view(body);
  const detail::AnyShape shape = to_any(view);
  const detail::Actor actor = {{shape, {}}};
  return to_proximities(detail::scene_proximities(
      {&actor, 1}, {.pairs = kItself, .thickness = options.thickness, .executor = options.executor},
      margin));
}

FeatureImpact first_impact(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                           const StepOptions& options) {
  const std::vector<FeatureContact> first = self_impacts(body, next_vertices, options, false);
  return first.empty() ? FeatureImpact{} : first[0].features;
}

Impacts impacts(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                const StepOptions& options) {
  Impacts all;
  for (const FeatureContact& found : self_impacts(body, next_vertices, options, true)) {
    const FeatureImpact& impact = found.features;
    const bool has_face = impact.kind == FeatureKind::kVertexFace;
    (has_face ? all.vertex_face : all.edge_edge).push_back(std::to_array(impact.vertices));
    (has_face ? all.vertex_face_times : all.edge_edge_times).push_back(impact.time);
    (has_face ? all.vertex_face_converged : all.edge_edge_converged)
        .push_back(impact.converged ? 1 : 0);
  }
  return all;
}

}  // namespace abut
