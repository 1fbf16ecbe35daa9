#pragma once

#include <abut/robot/cover/ball_cover.hpp>
#include <abut/robot/cover/collider.hpp>
#include <abut/robot/model/kinematics.hpp>

#include <deque>

namespace abut::detail {

/// The shapes of a link and all that stands in for them, in the joint frame that it is fixed to.
class LinkCover {
 public:
  /// Throws `Error` for a shape that is unbounded.
  LinkCover(const Link& described, std::int32_t index, const Kinematics::Mount& mount,
            SharedHullTrees& trees);
  LinkCover(const LinkCover&) = delete;
  LinkCover& operator=(const LinkCover&) = delete;
  ~LinkCover() = default;

  std::int32_t link;
  std::int32_t frame;
  /// One for each shape, and for each child of a compound. If there are none, the rest is unset.
  std::vector<Collider> colliders;
  /// A ball around them all.
  Sphere<float> bound;
  BallCover balls;

 private:
  void add(const ShapeRef& shape, SharedHullTrees& trees);
  void fit_balls();

  // What the colliders borrow.
  std::vector<Shape> owners_;
  std::deque<AnyShape> shapes_;
  std::vector<std::shared_ptr<const HullTree>> trees_;
};

}  // namespace abut::detail
