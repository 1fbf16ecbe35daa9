#include <abut/clash/check.hpp>
#include <abut/clash/enclosure.hpp>
#include <abut/query/verbs.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace abut {
namespace {

/// The pairs of parts whose boxes are within `clearance`, by a sweep along x.
std::vector<IndexPair> candidate_pairs(std::span<const Part> parts, const CheckOptions& options) {
  std::vector<Aabb<double>> boxes(parts.size());
  detail::parallel_each(options.executor, parts.size(), 16, [&](std::size_t i) {
    // A little wide, since convex shapes count as touching within rounding.
    const Aabb<double> box = bounds(parts[i].shape);
    const double size = detail::max(detail::max_norm(box.min), detail::max_norm(box.max));
    boxes[i] = detail::grown(box, detail::is_finite(size) ? 64 * detail::kDoubleSlack * size : 0);
  });
  std::vector<std::int32_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](auto i, auto j) { return boxes[i].min.x < boxes[j].min.x; });
  const double reach = options.clearance * (1 + detail::kDoubleSlack);
  std::vector<IndexPair> pairs;
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && boxes[*j].min.x - boxes[*i].max.x <= reach; ++j) {
      if (detail::max_component(detail::axis_gaps(boxes[*i], boxes[*j])) > reach) continue;
      detail::require_pair_count(pairs.size() + 1);
      pairs.push_back({std::min(*i, *j), std::max(*i, *j)});
    }
  }
  return pairs;
}

std::optional<Finding> judge(std::span<const Part> parts, IndexPair pair, double clearance) {
  const detail::ShapeRef a = parts[pair.a].shape.ref();
  const detail::ShapeRef b = parts[pair.b].shape.ref();
  const Distance<double> gap = detail::any_distance(a, b, {.max_distance = clearance});
  if (gap.distance == detail::kInfinity<double>) return {};
  if (gap.distance <= 0) {
    if (const auto point = detail::enclosed_point(a, b)) {
      return Finding{pair.a, pair.b, Status::kInside, 0, *point, *point};
    }
    if (const auto point = detail::enclosed_point(b, a)) {
      return Finding{pair.b, pair.a, Status::kInside, 0, *point, *point};
    }
    return Finding{pair.a, pair.b, Status::kPenetrating, 0, gap.point_a, gap.point_b};
  }
  return Finding{pair.a, pair.b, Status::kClose, gap.distance, gap.point_a, gap.point_b};
}

}  // namespace

const char* to_string(Status status) {
  switch (status) {
    case Status::kInside: return "inside";
    case Status::kPenetrating: return "penetrating";
    case Status::kClose: break;
  }
  return "close";
}

std::vector<Finding> check(std::span<const Part> parts, const CheckOptions& options) {
  detail::require_length(options.clearance, "clearance");
  const std::vector<IndexPair> pairs = candidate_pairs(parts, options);
  std::vector<std::optional<Finding>> verdicts(pairs.size());
  detail::parallel_for(options.executor, pairs.size(), [&](std::size_t i) {
    verdicts[i] = judge(parts, pairs[i], options.clearance);
  });
  std::vector<Finding> findings;
  for (const std::optional<Finding>& verdict : verdicts) {
    if (verdict) findings.push_back(*verdict);
  }
  std::sort(findings.begin(), findings.end(), [](const Finding& x, const Finding& y) {
    return std::tie(x.status, x.distance, x.a, x.b) < std::tie(y.status, y.distance, y.a, y.b);
  });
  return findings;
}

}  // namespace abut
