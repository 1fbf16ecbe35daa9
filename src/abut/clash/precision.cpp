#include <abut/clash/classify.hpp>
#include <abut/clash/precision.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

#include <charconv>
#include <set>

namespace abut::detail {
namespace {

/// Shares of the model's size. Rounding beyond the first earns a warning. The tolerance covers it
/// only up to the second, since a false clash is better than a missed one.
constexpr double kCoarseRounding = 3e-4;
constexpr double kMostTouchForRounding = 1e-3;
/// A tolerance that tessellation makes larger than this share earns a warning too.
constexpr double kCoarseTessellation = 1e-2;

/// The shortest decimal that gives a number back.
struct Decimal {
  int digits = 0;
  double last_place = 0;

  explicit Decimal(double value) {
    std::array<char, 32> text = {};
    std::to_chars(text.data(), &text.back(), abs(value), std::chars_format::scientific);
    const auto mark = static_cast<int>(std::string_view(text.data()).find('e'));
    digits = std::max(mark - 1, 1);
    last_place = std::pow(10.0, std::strtod(&text[mark + 1], nullptr) - digits + 1);
  }
};

/// Rounded to one significant digit by `round`. The noise of a float does not round it up.
double one_digit(double value, double (*round)(double)) {
  if (!(value > 1e-200)) return 0;
  const double scale = std::pow(10.0, -std::floor(std::log10(value)));
  return round(value * scale * (1 - 1e-5)) / scale;
}

/// The most that any part's surface may have moved, as far as its file or its numbers tell.
double most_rounding(std::span<const Part> parts) {
  double most = 0;
  std::set<const MeshData*> seen;
  std::vector<Vec3<double>> positions;
  const auto add = [&](std::span<const Vec3<double>> points) {
    if (seems_rounded_to_float(points)) most = max(most, float_rounding(points));
  };
  for (const Part& part : parts) {
    require_length(part.rounding, "a part's rounding");
    most = max(most, part.rounding);
    positions.push_back(part.shape.pose().position);
    for_each_mesh(part.shape, [&](const Mesh& mesh, const Pose<double>& /*pose*/) {
      if (seen.insert(&mesh.data()).second) add(mesh.vertices());
    });
  }
  add(positions);
  return most;
}

}  // namespace

bool seems_rounded_to_float(std::span<const Vec3<double>> points) {
  constexpr std::size_t kSamples = 64;
  constexpr int kLongNumber = 6;
  constexpr std::size_t kLongNumbersNeeded = 6;
  std::set<double> long_numbers;
  for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / kSamples) {
    for (int axis = 0; axis < 3; ++axis) {
      const double value = points[i][axis];
      const Decimal decimal(value);
      if (abs(value - static_cast<float>(value)) > 0.501 * decimal.last_place) return false;
      if (decimal.digits >= kLongNumber && value * 256 != std::floor(value * 256))
        long_numbers.insert(value);
    }
  }
  return long_numbers.size() >= kLongNumbersNeeded;
}

double float_rounding(std::span<const Vec3<double>> points) {
  double largest = 0;
  for (const Vec3<double>& point : points) largest = max(largest, max_norm(point));
  return kEpsilon<float> * largest;
}

DefaultTouch default_touch(std::span<const Part> parts, std::span<const Aabb<double>> boxes) {
  auto all = Aabb<double>::empty();
  for (std::size_t i = 0; i < boxes.size(); ++i)
    all = merge(all, is_bounded(boxes[i]) ? boxes[i] : finite_bounds(parts[i].shape.ref()));
  if (is_empty(all)) return {};
  const double size = norm(all.max - all.min);
  double deflection = 0;
  for (const Part& part : parts) {
    require_length(part.deflection, "a part's deflection");
    deflection = max(deflection, part.deflection);
  }
  // Two surfaces may each have moved towards the other.
  const double rounding =
      2 * max(most_rounding(parts), 64 * kDoubleSlack * max(max_norm(all.min), max_norm(all.max)));
  const double covered = min(rounding, kMostTouchForRounding * size);
  DefaultTouch result = {
      max(one_digit(max(kDefaultTouch * size, covered), [](double x) { return std::round(x); }),
          one_digit(2 * deflection, [](double x) { return std::ceil(x); }))};
  const auto shown = [](double value) {
    return to_text(one_digit(value, [](double x) { return std::round(x); }));
  };
  if (rounding > kCoarseRounding * size && size > 0) {
    result.warnings.push_back(
        "the coordinates are only precise to about " + shown(rounding) +
        ", which is coarse for a model of size " + shown(size) +
        ", so findings up to that size are not reliable: export it nearer to the "
        "origin, or with more digits");
  }
  if (2 * deflection > kCoarseTessellation * size) {
    result.warnings.push_back(
        "curved surfaces are only tessellated to within " + shown(deflection) +
        ", which is coarse for a model of size " + shown(size) +
        ", so overlaps up to twice that may pass: use a smaller deflection, or a finer mesh");
  }
  return result;
}

}  // namespace abut::detail
