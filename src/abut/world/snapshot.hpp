// All that a world holds, as plain data, so that it can be stored and made again.
#pragma once

#include <abut/world/world.hpp>

namespace abut::detail {

struct WorldSnapshot {
  WorldOptions options;
  /// The id that each index last had, and the indices with no body, with the next one last.
  std::vector<BodyId> ids;
  std::vector<std::int32_t> free;
  /// In order of their indices.
  std::vector<Body> bodies;
  std::vector<BodyPair> exclusions;
  /// The pairs that were in contact after the last update, and before it.
  std::vector<BodyPair> touching;
  std::vector<BodyPair> touched;
  /// Whether nothing has changed since that update, so that its contacts can be found again.
  bool is_current = false;
  /// The boxes and the pairs that a `reuse_distance` keeps. Without them, pairs are tested afresh.
  std::vector<std::uint64_t> reused;
};

WorldSnapshot take_snapshot(const World& world);

/// Throws `Error` if the snapshot contradicts itself.
World restore_world(const WorldSnapshot& snapshot, Executor* executor);

}  // namespace abut::detail
