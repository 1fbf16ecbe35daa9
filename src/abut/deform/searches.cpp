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
  const auto actor = detail::Actor::of(body.data(), next);
  return detail::scene_impacts(
      {&actor, 1}, {kItself, options.thickness, detail::initial_of(options), options.executor},
      all);
}

}  // namespace

Proximities proximities(const Deformable& body, double margin, const ProximityOptions& options) {
  const auto actor = detail::Actor::of(body.data());
  const detail::SceneRequest request = {
      .pairs = kItself, .thickness = options.thickness, .executor = options.executor};
  return detail::scene_proximities({&actor, 1}, request, margin, options.reuse).rows;
}

FeatureImpact first_impact(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                           const StepOptions& options) {
  const std::vector<FeatureContact> first = self_impacts(body, next_vertices, options, false);
  return first.empty() ? FeatureImpact{} : first[0].features;
}

Impacts impacts(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                const StepOptions& options) {
  return to_impacts(self_impacts(body, next_vertices, options, true));
}

}  // namespace abut
