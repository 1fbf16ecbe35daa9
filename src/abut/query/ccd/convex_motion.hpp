// Two bounded convex shapes in motion, whose types are known only at run time.
#pragma once

#include <abut/query/ccd/swept_shape.hpp>
#include <abut/query/dispatch/convex_table.hpp>

namespace abut::detail {

/// A bounded convex shape in rigid motion. A body that moves otherwise has the same `mover`
/// and `distance`.
class RigidBody {
 public:
  explicit RigidBody(const SweptShape& swept)
      : shape_(transformed(swept.shape.proxy(), swept.shape.pose)),
        mover_(std::get<0>(shape_), swept.motion) {}
  RigidBody(const RigidBody&) = delete;
  RigidBody& operator=(const RigidBody&) = delete;
  ~RigidBody() = default;

  const Mover<AnyProxy<double>>& mover() const { return mover_; }
  Distance<double> distance(const Pose<double>& pose, const ShapeRef& other, Cache& cache) const {
    return table_distance({shape_, pose}, other, kInfinity<double>, &cache);
  }
  const AnyShape& shape() const { return shape_; }

 private:
  AnyShape shape_;
  Mover<AnyProxy<double>> mover_;
};

/// The `measure` that conservative advancement takes, for any body and a rigid one.
template <class Body>
auto measure_between(const Body& a, const RigidBody& b, Cache& cache) {
  return [&](const auto& state, const Pose<double>& pose) {
    return a.distance(state, {b.shape(), pose}, cache);
  };
}

/// By conservative advancement alone.
template <class Body>
FirstContact<double> advance(const Body& a, const SweptShape& b,
                             const CastInterval<double>& interval) {
  const RigidBody rigid(b);
  Cache cache;
  return conservative_advancement(a.mover(), rigid.mover(), interval,
                                  measure_between(a, rigid, cache));
}

}  // namespace abut::detail
