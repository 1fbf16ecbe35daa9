// A quadratic programme in three variables. The answer lies on at most three planes, its basis. The
// plane that it violates most must be in the next basis, which leaves seven to try.
#include <abut/query/overlap/shortest_move.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// Each change of basis lengthens the move, so only rounding could use these up.
constexpr int kMostPivots = 64;

struct Basis {
  std::array<const Clearing*, 3> planes = {};
  int count = 0;

  /// The point nearest to the origin that is on all its planes, by Gram-Schmidt.
  std::optional<V> nearest_point() const {
    V point;
    std::array<V, 3> axes;
    for (int k = 0; k < count; ++k) {
      V axis = planes[k]->normal;
      for (int earlier = 0; earlier < k; ++earlier)
        axis -= axes[earlier] * dot(axis, axes[earlier]);
      if (squared_norm(axis) < kIndependentPlanes) return {};
      axes[k] = k == 0 ? axis : normalized(axis);
      point -= axes[k] * (planes[k]->slack(point) / dot(axes[k], planes[k]->normal));
    }
    return point;
  }
};

}  // namespace

std::optional<V> shortest_move(std::span<const Clearing> clearings, double tolerance) {
  V move;
  Basis basis;
  for (int pivot = 0; pivot < kMostPivots && !clearings.empty(); ++pivot) {
    const Clearing& worst =
        *std::ranges::min_element(clearings, {}, [&](const Clearing& c) { return c.slack(move); });
    if (worst.slack(move) >= -tolerance) return move;
    const Basis old = basis;
    double least2 = kInfinity<double>;
    for (unsigned kept = 0; kept < 1U << old.count; ++kept) {
      if (std::popcount(kept) > 2) continue;
      Basis trial = {{&worst}, 1};
      for (const int k : LanesOf(kept)) trial.planes[trial.count++] = old.planes[k];
      const std::optional<V> point = trial.nearest_point();
      if (!point || squared_norm(*point) >= least2) continue;
      const auto holds = [&](const Clearing* plane) { return plane->slack(*point) >= -tolerance; };
      if (!std::all_of(old.planes.begin(), old.planes.begin() + old.count, holds)) continue;
      least2 = squared_norm(*point);
      move = *point;
      basis = trial;
    }
    if (least2 == kInfinity<double>) return {};
  }
  return clearings.empty() ? std::optional(move) : std::nullopt;
}

}  // namespace abut::detail
