#include <abut/broad/box_index.hpp>
#include <abut/clash/check.hpp>
#include <abut/clash/enclosure.hpp>
#include <abut/query/verbs.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

#include <tuple>

namespace abut {
namespace {

/// The pairs of parts whose boxes are within `clearance`.
std::vector<IndexPair> candidate_pairs(std::span<const Part> parts, const CheckOptions& options) {
  std::vector<Aabb<double>> boxes(parts.size());
  detail::parallel_each(options.executor, parts.size(), 16, [&](std::size_t i) {
    boxes[i] = detail::padded(bounds(parts[i].shape), options.clearance / 2);
  });
  std::vector<IndexPair> pairs = detail::overlapping_pairs(boxes, options.executor);
  std::sort(pairs.begin(), pairs.end());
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
  for (const Part& part : parts) {
    if (part.shape.ref().deformable() != nullptr)
      throw Error("the part \"" + part.name + "\" is a Deformable: check a Mesh of its triangles");
  }
  const std::vector<IndexPair> pairs = candidate_pairs(parts, options);
  std::vector<std::optional<Finding>> verdicts(pairs.size());
  detail::parallel_for(options.executor, pairs.size(), [&](std::size_t i) {
    const detail::Tallying tallying(options.stats);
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
