#include <abut/deform/scene.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut {
namespace detail {
namespace {

/// Enough to reach the precision of the time.
constexpr int kMaxBisections = 52;

/// A body, which is actor 0, among its obstacles.
class Trials {
 public:
  Trials(const Deformable& body, const BacktrackOptions& options)
      : body_(body), options_(options), pairs_{{0, 0}} {
    for (const Shape& obstacle : options.obstacles) {
      if (!accepts_pose(obstacle.ref())) throw Error("a deformable obstacle must not be placed");
      pairs_.push_back({0, static_cast<std::int32_t>(pairs_.size())});
    }
  }

  /// What stops the body from going straight to `vertices`, if anything.
  std::optional<FeatureContact> blocker(std::span<const Vec3<double>> vertices) const {
    require_same_size(body_.vertices().size(), "vertices in the body", vertices.size(),
                      "rows from the step function");
    const std::vector<FeatureContact> first =
        scene_impacts(actors(body_, vertices), request(), false);
    return first.empty() ? std::nullopt : std::optional(first[0]);
  }

  SceneProximities contacts_at(std::span<const Vec3<double>> vertices, double epsilon) const {
    Deformable moved = body_;
    moved.update(vertices, {options_.executor});
    return scene_proximities(actors(moved, {}), request(), epsilon);
  }

 private:
  SceneRequest request() const {
    return {pairs_, options_.thickness, Initial::kKeepApart, options_.executor};
  }

  std::vector<Actor> actors(const Deformable& body, std::span<const Vec3<double>> next) const {
    std::vector<Actor> all = {Actor::of(body.data(), next)};
    for (const Shape& obstacle : options_.obstacles)
      all.push_back(Actor::of({obstacle.ref().shape, {}}, obstacle.pose()));
    return all;
  }

  const Deformable& body_;
  const BacktrackOptions& options_;
  std::vector<IndexPair> pairs_;
};

/// Whether `blocker` is among `contacts`. Against a rigid shape, an element is in contact through
/// any of its vertices and edges.
bool holds(const SceneProximities& contacts, const FeatureContact& blocker) {
  const FeatureImpact& features = blocker.features;
  const auto is_corner = [&](std::int32_t vertex) {
    return std::ranges::count(features.vertices, vertex) > 0;
  };
  std::size_t row = 0;
  for (const auto& [actors, end] : contacts.runs) {
    for (; row < end; ++row) {
      if (actors != blocker.actors || contacts.rows.kinds[row] != features.kind) continue;
      const FeatureVertices& vertices = contacts.rows.vertices[row];
      if (features.kind == FeatureKind::kRigid ? std::ranges::all_of(vertices, is_corner)
                                               : std::ranges::equal(vertices, features.vertices))
        return true;
    }
  }
  return false;
}

}  // namespace
}  // namespace detail

Backtrack backtrack(const Deformable& body, FunctionRef<std::vector<Vec3<double>>(double)> step,
                    double time_step, double epsilon, const BacktrackOptions& options) {
  using namespace detail;
  require_length(time_step, "time_step");
  require_length(epsilon, "epsilon");
  const Trials trials(body, options);
  Backtrack result;
  result.vertices.assign(body.vertices().begin(), body.vertices().end());
  result.converged = false;
  std::optional<FeatureContact> blocker;
  std::optional<SceneProximities> contacts;
  double blocked_at = time_step;
  for (int trial = 0; trial <= kMaxBisections && !result.converged; ++trial) {
    const double time = trial == 0 ? time_step : (result.time + blocked_at) / 2;
    std::vector<Vec3<double>> vertices = step(time);
    if (const std::optional<FeatureContact> met = trials.blocker(vertices)) {
      blocker = met;
      blocked_at = time;
      continue;
    }
    result.time = time;
    result.vertices = std::move(vertices);
    contacts = trials.contacts_at(result.vertices, epsilon);
    result.converged = !blocker || holds(*contacts, *blocker);
  }
  if (!contacts) contacts = trials.contacts_at(result.vertices, epsilon);
  result.converged = result.converged || contacts->rows.size() > 0;
  contacts->fill_by_actors(result.obstacles,
                           [](IndexPair pair) { return IndexPair{pair.a - 1, pair.b - 1}; });
  result.contacts = std::move(contacts->rows);
  return result;
}

}  // namespace abut
