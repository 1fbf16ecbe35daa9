// What is nearest to each link. Balls bound the distance of every pair, and pairs are then measured
// nearest first, until their bounds exceed what is known for their links.
#include <abut/robot/search/ball_filter.hpp>
#include <abut/robot/search/collider_distance.hpp>
#include <abut/robot/search/wedge_moment.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {
namespace {

/// One side of a pair: a link, or a body in the base's frame.
struct Party {
  std::int32_t frame = 0;
  std::int32_t link = kNoIndex;
  BodyId body = {};
};

struct Nearest {
  Distance<double> gap = {};
  /// About the base, of a unit force along the normal.
  Vec3<double> moment = {};
  Party own = {};
  Party other = {};

  Nearest mirrored() const { return {detail::mirrored(gap), -moment, other, own}; }
};

using NearestCollector = ClosestCollector<Nearest>;

class DistanceSearch {
 public:
  DistanceSearch(const Surroundings& around, const RobotDistanceOptions& options,
                 RobotDistances& results)
      : around_(around),
        kinematics_(around.robot.kinematics),
        options_(options),
        results_(results),
        filter_(around),
        margins_(around.robot, options.max_distance, options.max_distance),
        slots_(options.each_link ? static_cast<std::int32_t>(around.robot.covers.size()) : 1) {}

  /// Answers for up to eight rows of `q` from `first`.
  void run(const JointRows& q, std::size_t first, std::size_t count) {
    const unsigned lanes = filter_.place(q, first, count);
    bound_pairs(lanes);
    for (const int lane : LanesOf(lanes)) {
      kinematics_.place(kinematics_.row(q, first + lane), frames_);
      nearest_.assign(upper_.size(), NearestCollector(options_.max_distance));
      measure_pairs(lane);
      if (around_.is_crowded) search_crowd(lane);
      for (std::int32_t slot = 0; slot < slots_; ++slot) {
        const Nearest& self = nearest_[slots_ + slot].hit;
        write(first + lane, nearest_[slot].hit, results_.world);
        write(first + lane, self, results_.self);
        if (!options_.each_link) write(first + lane, self.mirrored(), results_.self);
      }
    }
  }

 private:
  /// A slot holds one answer. Those for the world come first, and then as many for self.
  std::int32_t slot_of(std::int32_t cover) const { return options_.each_link ? cover : 0; }

  /// The answers that a pair may change.
  IndexPair slots_of(const RobotPair& pair) const {
    const std::int32_t own = slot_of(pair.cover);
    return pair.is_self() ? IndexPair{slots_ + own, slots_ + slot_of(pair.other)}
                          : IndexPair{own, own};
  }

  void bound_pairs(unsigned lanes) {
    candidates_ = filter_.candidates(lanes, margins_, false);
    lower_.resize(candidates_.size());
    upper_.assign(2 * static_cast<std::size_t>(slots_), rounded_up(options_.max_distance));
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      const RobotPair& pair = candidates_[index];
      const auto [a, b] = slots_of(pair);
      const GapBounds gap = filter_.bounds(pair, max(upper_[a], upper_[b]));
      lower_[index] = gap.lower;
      // Any overlap may be the deepest.
      upper_[a] = min(upper_[a], max(gap.upper, Floats(0)));
      upper_[b] = min(upper_[b], max(gap.upper, Floats(0)));
    }
    for (auto& queue : queues_) queue.clear();
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      const auto [a, b] = slots_of(candidates_[index]);
      const unsigned near = bits(lower_[index] <= max(upper_[a], upper_[b]));
      for (const int lane : LanesOf(near & candidates_[index].lanes))
        queues_[lane].emplace_back(lower_[index][lane], static_cast<std::uint32_t>(index));
    }
  }

  void measure_pairs(int lane) {
    std::ranges::sort(queues_[lane]);
    for (const auto& [lower, index] : queues_[lane]) {
      const RobotPair& pair = candidates_[index];
      const auto [a, b] = slots_of(pair);
      const double bound = max(nearest_[a].bound(), nearest_[b].bound());
      if (lower > bound || (is_settled(a) && is_settled(b))) continue;
      const LinkCover& cover = filter_.cover(pair.cover);
      const std::int32_t frame = filter_.other_frame(pair);
      const RobotCollision named = filter_.collision(pair);
      const Nearest found = measure(cover, filter_.other_colliders(pair),
                                    {frame, named.other_link, named.body}, bound);
      offer(a, found);
      if (b != a) offer(b, found.mirrored());
    }
  }

  void search_crowd(int lane) {
    for (std::int32_t index = 0; index < std::ssize(around_.robot.covers); ++index) {
      const LinkCover& cover = filter_.cover(index);
      const std::int32_t slot = slot_of(index);
      const auto test = [&](const NearBody& body) {
        if (is_settled(slot)) return;
        const Collider& collider = body;
        offer(slot, measure(cover, {&collider, 1}, {.body = body.id}, nearest_[slot].bound()));
      };
      around_.search_near(cover, filter_.center(index, lane), nearest_[slot], test);
    }
  }

  bool is_settled(std::int32_t slot) const {
    return !options_.depth && nearest_[slot].hit.gap.distance <= 0;
  }

  void offer(std::int32_t slot, const Nearest& found) {
    if (found.gap.distance <= options_.max_distance) nearest_[slot].add(found, found.gap.distance);
  }

  Nearest measure(const LinkCover& cover, std::span<const Collider> others, const Party& other,
                  double bound) const {
    Nearest nearest = {.own = {cover.frame, cover.link}, .other = other};
    for (const Collider& b : others) {
      poll_interrupt();
      for (const Collider& a : cover.colliders) {
        const ColliderPair pair(a, frames_[cover.frame], b, frames_[other.frame]);
        const ColliderDistance gap = collider_distance(pair, bound, options_.depth);
        if (!(gap.distance < nearest.gap.distance)) continue;
        nearest.gap = gap;
        nearest.moment = gap.is_searched ? wedge_moment(pair, gap) : cross(gap.point_a, gap.normal);
        if (gap.distance <= 0 && !options_.depth) return nearest;
        bound = clamp(gap.distance, 0, bound);
      }
    }
    return nearest;
  }

  /// The gradient is minus the work that a unit force along the normal does in each joint.
  void write(std::size_t row, const Nearest& nearest, LinkDistances& out) const {
    if (nearest.own.link == kNoIndex) return;
    const std::size_t entry = row * around_.robot.links.size() + nearest.own.link;
    const Distance<double>& gap = nearest.gap;
    out.distance[entry] = gap.distance;
    out.other_link[entry] = nearest.other.link;
    out.body[entry] = nearest.other.body;
    if (gap.normal == Vec3<double>{}) return;
    out.point_a[entry] = around_.base * gap.point_a;
    out.point_b[entry] = around_.base * gap.point_b;
    out.normal[entry] = around_.base.rotation * gap.normal;
    out.error_bound[entry] = gap.error_bound;
    double* const gradient = out.gradient.data() + entry * kinematics_.names.size();
    kinematics_.for_each_twist(nearest.own.frame, nearest.other.frame, frames_,
                               [&](const JointFrame& frame, const Twist& twist) {
                                 gradient[frame.variable] -= dot(twist.linear, gap.normal) +
                                                             dot(twist.angular, nearest.moment);
                               });
  }

  const Surroundings& around_;
  const Kinematics& kinematics_;
  const RobotDistanceOptions& options_;
  RobotDistances& results_;
  BallFilter filter_;
  Margins margins_;
  std::int32_t slots_;

  std::span<const RobotPair> candidates_;
  /// For each candidate, and for each slot.
  Buffer<Floats> lower_;
  std::vector<Floats> upper_;
  /// For each lane, the candidates that may be nearest, each after its lower bound.
  std::array<std::vector<std::pair<float, std::uint32_t>>, kWidth> queues_;
  std::vector<Pose<double>> frames_;
  std::vector<NearestCollector> nearest_;
};

LinkDistances none_found(std::size_t entries, std::size_t joints) {
  const std::vector<Vec3<double>> zeros(entries);
  return {std::vector(entries, kInfinity<double>),
          zeros,
          zeros,
          zeros,
          std::vector<double>(entries),
          std::vector(entries, kNoIndex),
          std::vector<BodyId>(entries),
          std::vector<double>(entries * joints)};
}

}  // namespace
}  // namespace detail

RobotDistances Robot::distances(std::span<const double> q, const World* world,
                                const RobotDistanceOptions& options) const {
  return distances(JointRows{q, 1}, world, options);
}

RobotDistances Robot::distances(const JointRows& q, const World* world,
                                const RobotDistanceOptions& options) const {
  using namespace detail;
  constexpr std::size_t kRowsPerTask = 16;
  constexpr std::size_t kFieldsOfAnEntry = 13;
  require_cutoff(options.max_distance, "max_distance");
  const Surroundings around(*this, world, options, data_->kinematics.checked_travel(q, "q"),
                            options.max_distance);
  const std::size_t entries = q.count * links().size();
  const std::size_t joints = joint_names().size();
  require_count(2 * entries * (kFieldsOfAnEntry + joints), limits::kRobotResults,
                "numbers in the distances");
  RobotDistances results = {none_found(entries, joints), none_found(entries, joints)};
  parallel_chunks(options.executor, q.count, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    DistanceSearch search(around, options, results);
    for (std::size_t row = begin; row < end; row += kWidth) search.run(q, row, end - row);
  });
  return results;
}

}  // namespace abut
