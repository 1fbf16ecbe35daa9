#pragma once

#include <abut/runtime/executor.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/linear.hpp>
#include <abut/shapes/results.hpp>

#include <memory>
#include <span>
#include <vector>

namespace abut {

/// Options for `BroadPhase::pairs` and `BroadPhase::move_each`.
struct BroadPhaseOptions {
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// A box of a `BroadPhase` that a ray reaches.
struct BoxHit {
  /// The id that `BroadPhase::add` gave the box.
  std::int32_t id = kNoIndex;
  /// The ray enters the box at `origin + t * direction`. `t` is 0 if the ray starts in it.
  double t = 0;
};

/// Options for `BroadPhase::raycast`.
struct BoxRayOptions {
  /// The cut-off for hits, in lengths of the ray's direction.
  double max_t = detail::kInfinity<double>;
};

/// A broad phase, which finds the overlapping pairs among many axis-aligned boxes. Boxes are
/// closed, and may be infinite in any direction.
///
/// An unknown id, or a box that has NaN or its `min` above its `max`, throws `Error`, and the call
/// then changes nothing. Const calls may run from any number of threads.
class BroadPhase {
 public:
  BroadPhase();
  /// A moved-from `BroadPhase` may only be assigned to or destroyed.
  BroadPhase(BroadPhase&&) noexcept;
  BroadPhase& operator=(BroadPhase&&) noexcept;
  ~BroadPhase();

  /// Adds a box and returns its id. Ids count up from 0, but those of removed boxes are used again
  /// first.
  std::int32_t add(const Aabb<double>& box);
  /// Replaces the box that has this id.
  void move(std::int32_t id, const Aabb<double>& box);
  /// Removes a box. A later `add` may give its id to another.
  void remove(std::int32_t id);

  /// Adds many boxes, and returns their ids in the same order.
  std::vector<std::int32_t> add_each(std::span<const Aabb<double>> boxes);
  /// Replaces the box `ids[i]` with `boxes[i]`. If an id is listed twice, its last box counts.
  ///
  /// Ids in rising order are moved on all threads. If the executor throws, each box is either where
  /// it was or where it was sent.
  void move_each(std::span<const std::int32_t> ids, std::span<const Aabb<double>> boxes,
                 const BroadPhaseOptions& options = {});
  /// Removes many boxes. An id may be listed twice.
  void remove_each(std::span<const std::int32_t> ids);

  /// The number of boxes.
  std::size_t size() const;
  /// Whether some box has this id.
  bool contains(std::int32_t id) const;
  /// The box that has this id, as it was last given.
  Aabb<double> box(std::int32_t id) const;

  /// Exactly the pairs of ids whose boxes touch or overlap, each once and with `a < b`, in no
  /// special order. The span is valid until the next call of `pairs`.
  std::span<const IndexPair> pairs(const BroadPhaseOptions& options = {});

  /// The sorted ids of the boxes that touch or overlap `box`.
  std::vector<std::int32_t> overlapping(const Aabb<double>& box) const;

  /// The boxes that `ray` reaches, nearest first.
  std::vector<BoxHit> raycast(const Ray<double>& ray, const BoxRayOptions& options = {}) const;

  // The ids that are free, with the next one last.
  /// For the library's own use.
  std::span<const std::int32_t> free_ids() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut
