#include <abut/deform/candidate_set.hpp>
#include <abut/math/motion.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

/// What is added to the margin for rounding, and for the tolerance of `skip_separating`.
double room_for(std::span<const Actor> actors, double thickness, Executor* executor) {
  double room = 0;
  for (const Actor& actor : actors) {
    if (!actor.is_soft()) continue;
    Aabb<double> swept = actor.body->extent;
    if (!actor.next.empty())
      swept = merge(swept, checked_extent(*actor.topology, actor.next, "next_vertices", executor));
    const double radius = norm(half_extents(swept)) + actor.topology->max_thickness;
    room = max(room, kCandidateRoom * radius + kBoxRounding * sum_norm(centroid(swept)));
  }
  return room + kCandidateRoom * thickness;
}

Pose<double> pose_at(const Actor& actor, double time) {
  if (time == 1 || actor.start == actor.end) return actor.end;
  return Motion<double>(actor.start, actor.end, {}).at(time);
}

}  // namespace

CandidateSet::CandidateSet(std::span<const Actor> actors,
                           FunctionRef<std::vector<IndexPair>(double)> pairs_within, double margin,
                           const SceneRequest& request)
    : margin_(margin), thickness_(request.thickness) {
  require_length(margin, "margin");
  require_length(thickness_, "thickness");
  room_ = room_for(actors, thickness_, request.executor);
  const double reach = margin + 2 * room_;
  pairs_ = pairs_within(reach + thickness_);

  std::vector<bool> is_paired(actors.size());
  for (const auto [a, b] : pairs_) is_paired[a] = is_paired[b] = true;
  std::vector<std::int32_t> places(actors.size());
  for (std::int32_t index = 0; index < std::ssize(actors); ++index) {
    has_rigid_motion_ = has_rigid_motion_ || actors[index].start != actors[index].end;
    if (!is_paired[index] && !actors[index].is_soft()) continue;
    places[index] = static_cast<std::int32_t>(kept_.size());
    kept_.push_back(index);
    actors_.push_back(actors[index]);
  }
  for (IndexPair& pair : pairs_) pair = {places[pair.a], places[pair.b]};
  lists_ = scene_candidates(
      actors_, {.pairs = pairs_, .thickness = thickness_, .executor = request.executor}, reach);

  // Keep nothing of a deformable that an update would then have to copy.
  for (Actor& actor : actors_) {
    if (!actor.is_soft()) continue;
    topologies_.push_back(std::exchange(actor.body, nullptr)->topology);
    actor.vertices = points_.emplace_back(actor.vertices.begin(), actor.vertices.end());
    actor.next = points_.emplace_back(actor.next.begin(), actor.next.end());
  }
}

std::span<const Vec3<double>> CandidateSet::given_vertices(const SceneState& state,
                                                           std::size_t actor) const {
  const std::span<const Vec3<double>> start = actors_[actor].vertices;
  return state.places ? (*state.places)[actor].value_or(start) : start;
}

CandidateSet::Stray CandidateSet::stray_of(const SceneState& state) const {
  if (!state.places) {
    if (!(state.time >= 0 && state.time <= 1))
      throw Error("the time is " + to_text(state.time) + ", and must be from 0 to 1");
    return {};
  }
  if (has_rigid_motion_)
    throw Error("a rigid body moves in the step of these candidates, so a state must be a time");
  // Calls `visit` with each actor and vertex, its offset from its start, and its travel in the
  // step.
  const auto for_each_vertex = [&](const auto& visit) {
    for (std::size_t index = 0; index < actors_.size(); ++index) {
      const std::span<const Vec3<double>> start = actors_[index].vertices;
      const auto end = actors_[index].next.empty() ? start : actors_[index].next;
      const std::span<const Vec3<double>> given = given_vertices(state, index);
      for (std::size_t i = 0; i < start.size(); ++i)
        visit(index, i, given[i] - start[i], end[i] - start[i]);
    }
  };
  for (std::size_t index = 0; index < actors_.size(); ++index) {
    if (is_soft(index))
      checked_extent(*actors_[index].topology, given_vertices(state, index), "vertices", nullptr);
  }

  // The time that fits best, by least squares.
  double along = 0;
  double travel2 = 0;
  for_each_vertex([&](std::size_t /*actor*/, std::size_t /*vertex*/, const Vec3<double>& offset,
                      const Vec3<double>& travel) {
    along += dot(offset, travel);
    travel2 += squared_norm(travel);
  });
  const double time = clamp(along * reciprocal(travel2), 0, 1);
  Stray farthest;
  for_each_vertex([&](std::size_t actor, std::size_t vertex, const Vec3<double>& offset,
                      const Vec3<double>& travel) {
    const double distance2 = squared_norm(offset - travel * time);
    if (distance2 > farthest.distance) farthest = {distance2, actor, vertex};
  });
  farthest.distance = sqrt(farthest.distance);
  return farthest;
}

bool CandidateSet::covers(const SceneState& state, std::optional<double> margin) const {
  const double asked = margin.value_or(margin_);
  require_length(asked, "margin");
  return stray_of(state).distance <= allowed_stray(asked) && asked <= margin_;
}

void CandidateSet::require_covered(const SceneState& state, double margin) const {
  require_length(margin, "margin");
  if (margin > margin_) {
    throw Error("margin is " + to_text(margin) + ", and these candidates were found for " +
                to_text(margin_));
  }
  if (const auto [distance, actor, vertex] = stray_of(state); distance > allowed_stray(margin)) {
    const std::string whose =
        body_ids_.empty() ? "" : " of body " + std::to_string(body_ids_[actor]);
    throw Error("vertex " + std::to_string(vertex) + whose + " is " + to_text(distance) +
                " off the step of these candidates, which leave room for " +
                to_text(allowed_stray(margin)) + ": find new ones, or give them a wider margin");
  }
}

std::span<const Vec3<double>> CandidateSet::vertices_at(const SceneState& state, std::size_t actor,
                                                        std::deque<Points>& made) const {
  const std::span<const Vec3<double>> start = actors_[actor].vertices;
  const std::span<const Vec3<double>> end = actors_[actor].next;
  if (state.places || state.time == 0 || end.empty()) return given_vertices(state, actor);
  if (state.time == 1) return end;
  Points& points = made.emplace_back(start.size());
  for (std::size_t i = 0; i < start.size(); ++i)
    points[i] = start[i] + (end[i] - start[i]) * state.time;
  return points;
}

SceneProximities CandidateSet::proximities(
    const SceneState& state, const CandidateProximityOptions<Proximities>& options) const {
  const double margin = options.margin.value_or(margin_);
  require_covered(state, margin);
  std::deque<Points> made;
  std::vector<Actor> actors = actors_;
  for (std::size_t index = 0; index < actors.size(); ++index) {
    actors[index].start = actors[index].end = pose_at(actors_[index], state.time);
    actors[index].vertices = vertices_at(state, index, made);
    actors[index].next = {};
  }
  return scene_proximities(actors,
                           {pairs_, thickness_, Initial::kReport, options.executor, &lists_},
                           margin, options.reuse);
}

std::vector<FeatureContact> CandidateSet::impacts(const SceneState& start, const SceneState& end,
                                                  Initial initial, Executor* executor,
                                                  bool all) const {
  require_covered(start, 0);
  require_covered(end, 0);
  std::deque<Points> made;
  std::vector<Actor> actors = actors_;
  for (std::size_t index = 0; index < actors.size(); ++index) {
    actors[index].start = pose_at(actors_[index], start.time);
    actors[index].end = pose_at(actors_[index], end.time);
    actors[index].vertices = vertices_at(start, index, made);
    actors[index].next = vertices_at(end, index, made);
  }
  return scene_impacts(actors, {pairs_, thickness_, initial, executor, &lists_}, all);
}

}  // namespace abut::detail
