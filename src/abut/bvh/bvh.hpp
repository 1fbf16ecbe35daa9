#pragma once

#include <abut/bvh/tally.hpp>
#include <abut/runtime/executor.hpp>
#include <abut/shapes/volumes.hpp>

#include <memory>

namespace abut {

/// Options for the constructor of `Bvh` and for `Bvh::refitted`.
struct BvhOptions {
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// Options for `Bvh::for_each_pair`.
struct BvhPairOptions {
  /// The rigid map from the other tree's frame to this tree's.
  Pose<double> pose = {};
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
};

/// Options for `Bvh::for_each_overlap` and `Bvh::for_each_self_pair`.
struct BvhQueryOptions {
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
};

/// Options for `Bvh::for_each_on_ray`.
struct BvhRayOptions {
  /// The cut-off for hits, in lengths of the ray's direction.
  double max_t = detail::kInfinity<double>;
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
};

/// A bounding volume hierarchy over objects of your own, which it knows by their indices and their
/// volumes. It never changes, and copies share their data.
///
/// The tree misses no object. It filters in `float`, so it may also report one that is apart by a
/// rounding; or by more, for turned volumes other than spheres.
template <BoundingVolume Volume>
class Bvh {
 public:
  /// Builds a tree in which object `i` has `volumes[i]`. Throws `Error` for a volume that is not
  /// valid.
  explicit Bvh(std::span<const Volume> volumes = {}, const BvhOptions& options = {});

  /// A copy shares the data. A move copies too, so that no tree is ever left without data.
  Bvh(const Bvh&) = default;
  Bvh& operator=(const Bvh&) = default;
  ~Bvh() = default;

  /// A tree over the same objects with new volumes, one for each. It keeps their grouping, which is
  /// quicker than a new build.
  Bvh refitted(std::span<const Volume> volumes, const BvhOptions& options = {}) const;

  /// The number of objects.
  std::size_t size() const;

  /// Calls `visit(index)` for each object whose volume overlaps `volume`, until it returns false.
  void for_each_overlap(const Volume& volume, FunctionRef<bool(std::int32_t)> visit,
                        const BvhQueryOptions& options = {}) const;
  /// Calls `visit(own_index, other_index)` for each object of this tree and each of `other` whose
  /// volumes overlap, until it returns false.
  void for_each_pair(const Bvh& other, FunctionRef<bool(std::int32_t, std::int32_t)> visit,
                     const BvhPairOptions& options = {}) const;
  /// Calls `visit(i, j)` with `i < j`, once for each two objects of this tree whose volumes
  /// overlap, until it returns false.
  void for_each_self_pair(FunctionRef<bool(std::int32_t, std::int32_t)> visit,
                          const BvhQueryOptions& options = {}) const;
  /// Calls `visit(index)` for each object whose volume `ray` reaches, roughly nearest first. The
  /// visitor returns the `max_t` to go on with, or a negative number to stop.
  void for_each_on_ray(const Ray<double>& ray, FunctionRef<double(std::int32_t)> visit,
                       const BvhRayOptions& options = {}) const;

 private:
  struct Data;
  explicit Bvh(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

}  // namespace abut
