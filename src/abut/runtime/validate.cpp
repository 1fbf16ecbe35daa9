#include <abut/runtime/validate.hpp>

#include <charconv>
#include <iterator>
#include <utility>

namespace abut::detail {
namespace {

[[noreturn]] void refuse(std::string_view what, const std::string& cause) {
  throw Error(std::string(what) + " " + cause);
}

std::string beyond_limit() { return "is beyond the limit of " + to_text(limits::kCoordinate); }

}  // namespace

std::string to_text(double value) {
  if (std::isnan(value)) return "NaN";
  char text[32];
  return {std::begin(text), std::to_chars(std::begin(text), std::end(text), value).ptr};
}

std::string to_text(const Vec3<double>& value) {
  return "(" + to_text(value.x) + ", " + to_text(value.y) + ", " + to_text(value.z) + ")";
}

void refuse_coordinates(const Vec3<double>& value, std::string_view what) {
  refuse(what, (is_finite(value) ? beyond_limit() : "is not finite") + ": " + to_text(value));
}

void refuse_pose(const Pose<double>& pose, std::string_view what) {
  require_coordinates(pose.position, std::string(what) + ": the position");
  const auto& [x, y, z] = pose.rotation;
  const std::string axes = ": its axes are " + to_text(x) + ", " + to_text(y) + ", " + to_text(z);
  if (!is_finite(x) || !is_finite(y) || !is_finite(z)) refuse(what, "is not finite" + axes);
  if (is_valid(Mat3<double>{-x, y, z})) refuse(what, "is not rigid, since it mirrors" + axes);
  refuse(what, "is not rigid, since it scales or shears by more than 1e-6" + axes);
}

void refuse_length(double value, std::string_view what) {
  if (value < 0) refuse(what, "is negative: " + to_text(value));
  refuse(what, (is_finite(value) ? beyond_limit() : "is not finite") + ": " + to_text(value));
}

void refuse_pair_count(std::size_t limit) {
  refuse("the result", "has more than the limit of " + std::to_string(limit) + " pairs");
}

void require_same_size(std::size_t a, std::string_view name_a, std::size_t b,
                       std::string_view name_b) {
  if (a == b) return;
  throw Error("there are " + std::to_string(a) + " " + std::string(name_a) + " and " +
              std::to_string(b) + " " + std::string(name_b));
}

std::string in_row(std::string_view what, std::size_t row) {
  return std::string(what) + " (row " + std::to_string(row) + ")";
}

void require_indices(std::span<const std::int32_t> corners, std::size_t vertex_count,
                     const char* what, std::size_t index) {
  for (const std::int32_t corner : corners) {
    if (corner >= 0 && std::cmp_less(corner, vertex_count)) continue;
    throw Error(std::string(what) + " " + std::to_string(index) + " has index " +
                std::to_string(corner) + ", out of range for " + std::to_string(vertex_count) +
                " vertices");
  }
}

void require_count(std::size_t count, std::size_t limit, const char* what) {
  if (count <= limit) return;
  throw Error(std::to_string(count) + " " + what + " are beyond the limit of " +
              std::to_string(limit));
}

void require_cell_size(double value, std::string_view what) {
  require_length(value, what);
  if (value < limits::kLeastCellSize)
    refuse(what,
           "is below the limit of " + to_text(limits::kLeastCellSize) + ": " + to_text(value));
}

void require_contact_options(double margin, int max_contacts) {
  require_length(margin, "margin");
  if (max_contacts < 1 || max_contacts > limits::kContacts) {
    throw Error("max_contacts is " + std::to_string(max_contacts) + ", and must be from 1 to 8");
  }
}

}  // namespace abut::detail
