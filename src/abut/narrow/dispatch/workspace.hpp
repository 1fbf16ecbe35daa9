// Where a kernel keeps its two large objects: EPA's polytope, and the faces that it clips.
//
// On the host they are on the stack. A GPU reserves its deepest stack for every thread that it can
// hold, so the batches of cuda/ bring workspaces of their own. Each has the members of
// `StackWorkspace`, and is passed by value.
#pragma once

#include <abut/narrow/manifold/supporting_face.hpp>

namespace abut::detail {

template <int kRoom>
struct StackWorkspace {
  /// The most corners of a supporting face that it has room for.
  static constexpr int kCorners = kRoom;
  static constexpr bool kFindsDepth = true;

  /// A `T` in the workspace.
  template <class T>
  struct Local {
    T value;

    template <class... Arguments>
    ABUT_INLINE explicit Local(StackWorkspace& /*workspace*/, const Arguments&... arguments)
        : value(arguments...) {}
  };

  /// The separation of cores that overlap.
  static ABUT_INLINE auto find_depth(const auto& pair, const auto& gjk) {
    return penetration(pair, gjk);
  }

  /// Called in place of an answer, for a pair that needs more room.
  static ABUT_INLINE void give_up() {}
};

template <class Workspace, class T>
using LocalIn = typename Workspace::template Local<T>;

/// For callers that have no use for the depth of an overlap. It spares device code EPA's stack.
struct DepthlessWorkspace : StackWorkspace<4> {
  static constexpr bool kFindsDepth = false;
};

/// Only a hull has a face with more corners than this, and a user's kernel cannot hold a hull.
inline constexpr int kMaxCornersWithoutHulls = 16;

#ifdef __CUDA_ARCH__
using DefaultWorkspace = StackWorkspace<kMaxCornersWithoutHulls>;
#else
using DefaultWorkspace = StackWorkspace<kMaxCorners>;
#endif

}  // namespace abut::detail
