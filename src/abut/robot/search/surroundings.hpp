// The bodies that one call on a robot can meet, as seen from the robot's base.
#pragma once

#include <abut/robot/robot_data.hpp>
#include <abut/world/body_filter.hpp>
#include <abut/world/world_data.hpp>

namespace abut::detail {

struct NearBody : Collider {
  BodyId id;
  std::uint64_t layer;
  /// Bounds the rounding of a `float` distance from a link.
  float error;
};

class Surroundings {
 public:
  /// `travel` is as `Kinematics::checked_travel` gives it. Bodies beyond `margin` do not matter.
  template <class Options>
  Surroundings(const Robot& placed, const World* world, const Options& options, double travel,
               double margin)
      : Surroundings(placed, options.link_masks, travel) {
    if (world == nullptr) return;
    store_ = &world->data().store;
    filter_.emplace(*store_, options);
    gather(margin);
  }

  const RobotData& robot;
  const Pose<double>& base;
  /// No point of a link is farther from the base.
  double reach;
  /// Bounds the rounding of a `float` distance between two links.
  float error;

  /// Whether there are too many bodies to test them all. Then `search_near` finds them, and
  /// `obstacles` is empty.
  bool is_crowded = false;
  std::vector<NearBody> obstacles;

  std::uint64_t mask_of(const LinkCover& cover) const {
    return link_masks_.empty() ? kAllLayers : link_masks_[cover.link];
  }

  /// Calls `use` with the bodies that a link meets and that may be within the collector's bound of
  /// a ball around it, roughly nearest first.
  void search_near(const LinkCover& cover, const Vec3<float>& center, const Collector& collector,
                   FunctionRef<void(const NearBody&)> use) const;

 private:
  Surroundings(const Robot& placed, std::span<const std::uint64_t> link_masks, double travel);

  void gather(double margin);
  NearBody obstacle(std::int32_t index) const;

  std::span<const std::uint64_t> link_masks_;
  Pose<double> from_world_;
  const BodyStore* store_ = nullptr;
  std::optional<BodyFilter> filter_;
};

}  // namespace abut::detail
