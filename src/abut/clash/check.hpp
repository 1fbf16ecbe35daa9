// The assembly check: which parts collide or come too close.
#pragma once

#include <abut/query/shape.hpp>

#include <string>

namespace abut {

struct Part {
  std::string name;
  Shape shape;
};

/// From worst to mildest.
enum class Status : std::uint8_t {
  kInside,       ///< `a`, or a piece of it, lies within `b`, clear of its surface
  kPenetrating,  ///< the surfaces meet
  kClose,        ///< apart by no more than the clearance
};

/// "inside", "penetrating" or "close".
const char* to_string(Status status);

struct Finding {
  /// Indices of the two parts.
  std::int32_t a = 0;
  std::int32_t b = 0;
  Status status = Status::kClose;
  /// 0 unless the parts are `kClose`.
  double distance = 0;
  /// The nearest points; or, where the parts meet, the deepest ones or one that is in both.
  Vec3<double> point_a = {};
  Vec3<double> point_b = {};
};

struct CheckOptions {
  double clearance = 0;
  Executor* executor = nullptr;
  QueryStats* stats = nullptr;
};

/// One finding for each pair of parts that has one, by status, then distance, then index.
std::vector<Finding> check(std::span<const Part> parts, const CheckOptions& options = {});

}  // namespace abut
