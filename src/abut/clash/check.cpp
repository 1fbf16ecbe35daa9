#include <abut/broad/box_index.hpp>
#include <abut/clash/classify.hpp>
#include <abut/clash/enclosure.hpp>
#include <abut/clash/precision.hpp>
#include <abut/clash/thickness.hpp>
#include <abut/clash/units.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/narrow/triangle/distance.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace abut {
namespace detail {
namespace {

std::optional<Finding> judge(const ShapeRef& a, const ShapeRef& b, IndexPair pair,
                             const CheckReport& report) {
  require_poses(a, b);
  const Distance<double> gap = pair_distance(
      a, b, {.max_distance = max(report.clearance, report.touch), .depth = Depth::kPieces});
  if (gap.distance == kInfinity<double>) return {};
  Finding finding = {pair.a,
                     pair.b,
                     gap.distance > report.touch ? Status::kClose : Status::kTouching,
                     max(gap.distance, 0),
                     gap.point_a,
                     gap.point_b};
  if (gap.distance <= 0) {
    finding.overlap = measure_overlap(a, b, report.touch);
    if (finding.overlap.thickness > report.touch || !finding.overlap.converged)
      finding.status = Status::kPenetrating;
    const std::optional<Vec3<double>> in_b = enclosed_point(a, b, report.touch);
    const std::optional<Vec3<double>> in_a = enclosed_point(b, a, report.touch);
    // Both hold for a ball that is too large for its cavity, and it is not inside.
    if (in_a.has_value() != in_b.has_value()) {
      if (in_a) std::swap(finding.a, finding.b);
      finding.status = Status::kInside;
      finding.point_a = finding.point_b = in_a.value_or(in_b.value_or(Vec3<double>{}));
    }
  }
  if (finding.overlap.thickness == 0)
    finding.overlap.center = (finding.point_a + finding.point_b) / 2.0;
  return finding;
}

/// How many pairs of a mesh's triangles meet, and where the first do, in its own frame.
struct SelfCrossings {
  std::size_t count = 0;
  Vec3<double> point = {};

  SelfCrossings(const Mesh& mesh, const CheckOptions& options) {
    const std::vector<IndexPair> pairs =
        self_intersections(mesh, {.executor = options.executor, .stats = options.stats});
    count = pairs.size();
    if (count > 0)
      point = common_point(mesh.data().triangle(pairs[0].a), mesh.data().triangle(pairs[0].b));
  }
};

/// The children of a compound are meant to overlap, so each mesh is only held against itself.
void add_self_findings(std::span<const Part> parts, const CheckOptions& options,
                       std::vector<Finding>& findings) {
  std::map<const MeshData*, SelfCrossings> known;
  for (std::int32_t index = 0; index < std::ssize(parts); ++index) {
    if (options.ignore && options.ignore(index, index)) continue;
    Finding finding = {index, index, Status::kSelf};
    for_each_mesh(parts[index].shape, [&](const Mesh& mesh, const Pose<double>& pose) {
      const SelfCrossings& own = known.try_emplace(&mesh.data(), mesh, options).first->second;
      if (finding.triangle_pairs == 0)
        finding.point_a = finding.point_b = finding.overlap.center = pose * own.point;
      finding.triangle_pairs += own.count;
    });
    if (finding.triangle_pairs > 0) findings.push_back(finding);
  }
}

}  // namespace
}  // namespace detail

const char* to_string(Treatment treatment) {
  return std::array{"solid", "solid_by_winding", "surface"}[static_cast<int>(treatment)];
}

const char* to_string(Status status) {
  return std::array{"inside", "penetrating", "self", "close", "touching"}[static_cast<int>(status)];
}

Overlap overlap(const Shape& a, const Shape& b, const OverlapOptions& options) {
  using namespace detail;
  const auto by_default = [&] {
    const std::array parts = {Part{"", a}, Part{"", b}};
    return default_touch(parts, std::array{loose_bounds(a.ref()), loose_bounds(b.ref())}).touch;
  };
  const double touch = options.touch ? *options.touch : by_default();
  require_length(touch, "touch");
  ThreadPool this_thread(1);
  const std::vector<ClassifiedShape> both = classify(std::array{a, b}, &this_thread);
  return intersects(both[0].shape, both[1].shape)
             ? measure_overlap(both[0].shape.ref(), both[1].shape.ref(), touch)
             : Overlap{};
}

CheckReport check(std::span<const Part> parts, const CheckOptions& options) {
  using namespace detail;
  std::vector<Part> all(parts.begin(), parts.end());
  if (options.against) all.insert(all.end(), options.against->begin(), options.against->end());
  unify_units(all, options.executor);
  std::vector<Aabb<double>> boxes(all.size());
  std::vector<Shape> shapes;
  shapes.reserve(all.size());
  for (const Part& part : all) shapes.push_back(part.shape);
  parallel_each(options.executor, all.size(), 256,
                [&](std::size_t i) { boxes[i] = loose_bounds(shapes[i].ref()); });
  const DefaultTouch by_default = default_touch(all, boxes);
  CheckReport report = {
      options.clearance, options.touch.value_or(by_default.touch), {}, {}, unit_of(all)};
  report.warnings = by_default.warnings;
  require_length(report.clearance, "clearance");
  require_length(report.touch, "touch");
  const std::vector<ClassifiedShape> classified = classify(shapes, options.executor);
  for (const ClassifiedShape& part : classified) report.treatments.push_back(part.treatment);

  for (Aabb<double>& box : boxes) box = padded(box, max(report.clearance, report.touch) / 2);
  std::vector<IndexPair> pairs = overlapping_pairs(boxes, options.executor);
  if (options.against) {
    std::erase_if(pairs, [first_against = std::ssize(parts)](IndexPair pair) {
      return (pair.a < first_against) == (pair.b < first_against);
    });
  }
  if (options.ignore)
    std::erase_if(pairs, [&](IndexPair pair) { return options.ignore(pair.a, pair.b); });
  std::vector<std::optional<Finding>> verdicts(pairs.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(options.executor, pairs.size(), [&](std::size_t i) {
    const StatsScope counting(options.stats);
    verdicts[i] = judge(classified[pairs[i].a].shape.ref(), classified[pairs[i].b].shape.ref(),
                        pairs[i], report);
    if (options.progress) options.progress(++done, pairs.size());
  });
  for (const std::optional<Finding>& verdict : verdicts) {
    if (verdict) report.findings.push_back(*verdict);
  }
  if (options.self) add_self_findings(all, options, report.findings);
  std::ranges::sort(report.findings, {}, [](const Finding& f) {
    return std::tuple(
        f.status, f.status == Status::kTouching ? 0 : f.distance - f.overlap.thickness, f.a, f.b);
  });
  return report;
}

}  // namespace abut
