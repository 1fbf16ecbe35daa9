// URDF and SRDF. docs/robots.md says what is read of them.
#pragma once

#include <abut/io/load.hpp>

namespace abut::detail {

struct RobotParts {
  /// Both are in depth-first order from the root.
  std::vector<Link> links;
  std::vector<Joint> joints;
};

/// Mesh files are found from `folder`, which is the file's, and from the options' packages.
RobotParts read_urdf(std::string bytes, const std::filesystem::path& folder,
                     const RobotFileOptions& options);

/// The pairs of `links` whose collisions the file disables.
std::vector<LinkPair> read_srdf(std::string bytes, std::span<const Link> links);

}  // namespace abut::detail
