#pragma once

#include <abut/runtime/executor.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/linear.hpp>
#include <abut/shapes/results.hpp>

#include <memory>
#include <span>
#include <vector>

namespace abut {

/// For `pairs` and `move_each`.
struct BroadPhaseOptions {
  Executor* executor = nullptr;
};

/// A box that a ray reaches, at `origin + t * direction`. `t` is 0 if the ray starts in it.
struct BoxHit {
  std::int32_t id = kNoIndex;
  double t = 0;
};

struct BoxRayOptions {
  double max_t = detail::kInfinity<double>;
};

/// Finds which of many boxes overlap. Boxes are closed, and may be infinite in any direction.
///
/// A call that is refused with an `Error` changes nothing. Const calls may run from any number of
/// threads.
class BroadPhase {
 public:
  BroadPhase();
  /// The one that was moved from may only be assigned to or destroyed.
  BroadPhase(BroadPhase&&) noexcept;
  BroadPhase& operator=(BroadPhase&&) noexcept;
  ~BroadPhase();

  /// Ids count up from 0, but those of removed boxes are used again first.
  std::int32_t add(const Aabb<double>& box);
  void move(std::int32_t id, const Aabb<double>& box);
  void remove(std::int32_t id);

  std::vector<std::int32_t> add_each(std::span<const Aabb<double>> boxes);
  /// If an id is listed twice, its last box counts. Ids in rising order are moved on all threads.
  /// If the executor throws, each box is either where it was or where it was sent.
  void move_each(std::span<const std::int32_t> ids, std::span<const Aabb<double>> boxes,
                 const BroadPhaseOptions& options = {});
  void remove_each(std::span<const std::int32_t> ids);

  std::size_t size() const;
  bool contains(std::int32_t id) const;
  Aabb<double> box(std::int32_t id) const;

  /// Exactly the pairs that touch or overlap, each once and with `a < b`, in no special order. They
  /// are valid until the next call of this.
  std::span<const IndexPair> pairs(const BroadPhaseOptions& options = {});

  /// The boxes that touch or overlap `box`, in order of their ids.
  std::vector<std::int32_t> overlapping(const Aabb<double>& box) const;

  /// The boxes that `ray` reaches, nearest first.
  std::vector<BoxHit> raycast(const Ray<double>& ray, const BoxRayOptions& options = {}) const;

  /// For the library's own use: the ids that are free, with the next one last.
  std::span<const std::int32_t> free_ids() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut
