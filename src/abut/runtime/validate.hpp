// Checks for values that enter the library. Each throws an `Error` that starts with `what`.
#pragma once

#include <abut/math/pose.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace abut::detail {

/// The shortest text that reads back as `value`, in any locale.
std::string to_text(double value);
std::string to_text(const Vec3<double>& value);

[[noreturn]] void refuse_coordinates(const Vec3<double>& value, std::string_view what);
[[noreturn]] void refuse_pose(const Pose<double>& pose, std::string_view what);
[[noreturn]] void refuse_length(double value, std::string_view what);
[[noreturn]] void refuse_pair_count(std::size_t limit = limits::kPairs);

void require_same_size(std::size_t a, std::string_view name_a, std::size_t b,
                       std::string_view name_b);

/// Throws unless every index of an element, which is called `what`, is below `vertex_count`.
void require_indices(std::span<const std::int32_t> corners, std::size_t vertex_count,
                     const char* what, std::size_t index);

/// `what` is a plural.
void require_count(std::size_t count, std::size_t limit, const char* what);

void require_cell_size(double value, std::string_view what);

void require_contact_options(double margin, int max_contacts);

/// "poses (row 3)".
std::string in_row(std::string_view what, std::size_t row);

/// No two points that are within the limit are farther apart.
inline constexpr double kFarthest = 4 * limits::kCoordinate;

/// False for NaN too.
inline bool in_range(double value) { return abs(value) <= limits::kCoordinate; }

inline bool in_range(const Vec3<double>& value) {
  return both(in_range(value.x), in_range(value.y), in_range(value.z));
}

inline void require_coordinates(const Vec3<double>& value, std::string_view what) {
  if (!in_range(value)) refuse_coordinates(value, what);
}

inline bool is_rigid(const Pose<double>& pose) {
  return is_valid(pose.rotation) && in_range(pose.position);
}

inline void require_rigid(const Pose<double>& pose, std::string_view what) {
  if (!is_rigid(pose)) refuse_pose(pose, what);
}

/// A radius, a margin or the like: from 0 to the coordinate limit.
inline void require_length(double value, std::string_view what) {
  if (!(value >= 0 && in_range(value))) refuse_length(value, what);
}

/// A cut-off: from 0 to infinity.
inline void require_cutoff(double value, std::string_view what) {
  if (!(value >= 0)) refuse_length(value, what);
}

inline void require_pair_count(std::size_t count) {
  if (count > limits::kPairs) refuse_pair_count();
}

}  // namespace abut::detail
