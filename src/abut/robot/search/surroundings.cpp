#include <abut/robot/search/surroundings.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

/// Up to this many bodies within reach, testing them all in lanes beats a search of the tree.
constexpr std::size_t kMostNearBodies = 96;

Aabb<double> box_about(const Vec3<double>& center, double radius) {
  return padded({center, center}, radius);
}

}  // namespace

Surroundings::Surroundings(const Robot& placed, std::span<const std::uint64_t> link_masks,
                           double travel)
    : robot(placed.data()),
      base(placed.base()),
      reach(robot.size + travel),
      error(static_cast<float>(reach * (kFloatSlack * 2 * (robot.kinematics.depth + 2)))),
      link_masks_(link_masks),
      from_world_{-along(base.rotation, base.position), transposed(base.rotation)} {
  if (!link_masks.empty())
    require_same_size(link_masks.size(), "link_masks", robot.links.size(), "link_names");
  require_length(reach, "the robot's reach");
}

void Surroundings::gather(double margin) {
  const Aabb<double> region = box_about(base.position, min(reach + margin, kFarthest));
  const std::span<const Aabb<double>> boxes = store_->boxes.boxes();
  std::array<std::int32_t, kMostNearBodies + 1> found;
  std::size_t count = 0;
  Collector until_crowded(0);
  const auto add = [&](std::int32_t index) {
    if (!boxes_meet(boxes[index], region) || !filter_->sees(index)) return;
    found[count++] = index;
    if (count > kMostNearBodies) until_crowded.stop();
  };
  if (store_->capacity() <= kMostNearBodies) {
    for (std::int32_t index = 0; std::cmp_less(index, store_->capacity()); ++index) {
      if (!is_empty(boxes[index])) add(index);
    }
  } else {
    store_->boxes.tree().search_near(region, until_crowded, add);
    std::sort(found.begin(), found.begin() + count);
  }
  is_crowded = count > kMostNearBodies;
  if (is_crowded) return;
  obstacles.reserve(count);
  for (const std::int32_t index : std::span(found.data(), count))
    obstacles.push_back(obstacle(index));
}

NearBody Surroundings::obstacle(std::int32_t index) const {
  const PlacedBody body = store_->placed(index);
  const Collider collider({*body.shape, from_world_ * body.pose}, reach);
  const double size = collider.size + sum_norm(collider.pose.position) + reach;
  const double rounding = kSkewSlack * size + kDoubleSlack * sum_norm(body.pose.position);
  const BodyTraits& traits = store_->traits(index);
  return {collider, traits.id, traits.layer, error + static_cast<float>(rounding)};
}

void Surroundings::search_near(const LinkCover& cover, const Vec3<float>& center,
                               const Collector& collector,
                               FunctionRef<void(const NearBody&)> use) const {
  const Aabb<double> region = box_about(base * cast<double>(center), cover.bound.radius + error);
  store_->boxes.tree().search_near(region, collector, [&](std::int32_t index) {
    if (filter_->sees(index) && (store_->traits(index).layer & mask_of(cover)) != 0)
      use(obstacle(index));
  });
}

}  // namespace abut::detail
