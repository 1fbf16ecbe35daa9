// Which points lie in a robot. Balls decide eight points at a time, and the rest are tested on the
// shapes themselves.
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/robot/search/ball_filter.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {
namespace {

class LinkPointSearch {
 public:
  LinkPointSearch(const Surroundings& around, const double* q, double margin)
      : around_(around), margin_(margin), from_world_(inverse(around.base)) {
    around.robot.kinematics.place(q, frames_);
    for (const auto& cover : around.robot.covers) {
      const Pose<float> frame = cast<float>(frames_[cover->frame]);
      PlacedLink& link =
          links_.emplace_back(PlacedLink{cover.get(), frame * cover->bound.center, cover->balls});
      for (CoverBall& ball : link.balls) ball.center = frame * ball.center;
    }
  }

  /// Writes a flag for each of up to eight points.
  void run(std::span<const Vec3<double>> points, std::uint8_t* flags) const {
    Vec3<double> local[kWidth];
    unsigned open = 0;
    const double farthest2 = square(rounded_up(around_.reach + margin_) + double{around_.error});
    for (int lane = 0; lane < std::ssize(points); ++lane) {
      const Vec3<double> point = from_world_ * points[lane];
      const bool is_in_reach = squared_norm(point) <= farthest2;
      local[lane] = is_in_reach ? point : Vec3<double>{};
      open |= unsigned{is_in_reach} << lane;
    }
    if (open == 0) return;
    const auto coordinate = [&](int axis) ABUT_LAMBDA {
      return Floats::from_each([&](int lane)
                                   ABUT_LAMBDA { return static_cast<float>(local[lane][axis]); });
    };
    const Vec3<Floats> wide = {coordinate(0), coordinate(1), coordinate(2)};
    for (const PlacedLink& link : links_) {
      const unsigned inside = lanes_within(link, wide, local, open);
      for (const int lane : LanesOf(inside)) flags[lane] = 1;
      open &= ~inside;
    }
  }

 private:
  struct PlacedLink {
    const LinkCover* cover;
    Vec3<float> center;
    BallCover balls;
  };

  unsigned lanes_within(const PlacedLink& link, const Vec3<Floats>& wide,
                        const Vec3<double>* points, unsigned lanes) const {
    const float outside = rounded_up(margin_) + around_.error;
    const auto distance2_to = [&](const Vec3<float>& center) ABUT_LAMBDA {
      return squared_norm(wide - in_all_lanes<Floats>(center));
    };
    lanes &= bits(distance2_to(link.center) <= Floats(square(link.cover->bound.radius + outside)));
    if (lanes == 0) return 0;
    GapBounds gap;
    for (const CoverBall& ball : link.balls) {
      const Floats distance = sqrt(distance2_to(ball.center));
      gap = {min(gap.lower, distance - ball.outer), min(gap.upper, distance - ball.inner)};
    }
    const auto within = static_cast<float>(margin_ * (1 - kSkewSlack)) - around_.error;
    unsigned inside = lanes & bits(gap.upper <= Floats(within));
    for (const int lane : LanesOf(lanes & ~inside & bits(gap.lower <= Floats(outside))))
      inside |= unsigned{holds(*link.cover, points[lane])} << lane;
    return inside;
  }

  bool holds(const LinkCover& cover, const Vec3<double>& point) const {
    poll_interrupt();
    const Pose<double>& frame = frames_[cover.frame];
    const Vec3<double> own = along(frame.rotation, point - frame.position);
    const AnyShape probe = AnyProxy<double>(Sphere<double>{own});
    const auto touches = [&](const ShapeRef& shape) {
      return pair_intersects(shape, {probe, {}}, {margin_});
    };
    return std::ranges::any_of(cover.colliders, [&](const Collider& collider) {
      const Vec3<float> offset =
          cast<float>(along(collider.pose.rotation, own - collider.pose.position));
      const float distance = sqrt(collider.core_f32.squared_distance(offset));
      return distance <= collider.core_f32.radius + rounded_up(margin_) +
                             kSkewSlack * collider.size + around_.error &&
             touches(collider.at({})) &&
             (!has_holes(collider.at({})) || touches(collider.hull_at({})));
    });
  }

  const Surroundings& around_;
  double margin_;
  Pose<double> from_world_;
  std::vector<Pose<double>> frames_;
  std::vector<PlacedLink> links_;
};

}  // namespace
}  // namespace detail

std::vector<std::uint8_t> Robot::contains(std::span<const double> q,
                                          std::span<const Vec3<double>> points,
                                          const RobotPointOptions& options) const {
  return contains(JointRows{q, 1}, points, options);
}

std::vector<std::uint8_t> Robot::contains(const JointRows& q, std::span<const Vec3<double>> points,
                                          const RobotPointOptions& options) const {
  using namespace detail;
  constexpr std::size_t kPointsPerTask = 2048;
  require_length(options.margin, "margin");
  const Kinematics& kinematics = data_->kinematics;
  const Surroundings around(*this, nullptr, RobotMarginOptions(), kinematics.checked_travel(q, "q"),
                            0);
  require_count(points.size(), limits::kRobotResults, "points");
  require_count(q.count * points.size(), limits::kRobotResults, "points in all configurations");
  std::vector<std::uint8_t> flags(q.count * points.size());
  const std::size_t tasks = chunk_count(points.size(), kPointsPerTask);
  parallel_for(options.executor, q.count * tasks, [&](std::size_t task) {
    const std::size_t row = task / tasks;
    const LinkPointSearch search(around, kinematics.row(q, row), options.margin);
    const std::size_t begin = task % tasks * kPointsPerTask;
    const std::size_t end = std::min(begin + kPointsPerTask, points.size());
    for (std::size_t first = begin; first < end; first += kWidth) {
      search.run(points.subspan(first, std::min<std::size_t>(end - first, kWidth)),
                 &flags[row * points.size() + first]);
    }
  });
  return flags;
}

}  // namespace abut
