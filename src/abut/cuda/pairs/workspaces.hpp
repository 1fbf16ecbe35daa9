// The workspaces of the general kernels; see narrow/dispatch/workspace.hpp.
//
// A pair is first tried with a small polytope and small faces on the stack. One that outgrows them
// is tried again by a later launch, whose threads each own a slot in a buffer.
#pragma once

#include <abut/narrow/dispatch/kernels.hpp>

#include <algorithm>
#include <new>

namespace abut::detail::gpu {

/// It has as much as keeps a kernel within 4 KB of stack.
template <class Real>
struct SmallWorkspace : StackWorkspace<std::is_same_v<Real, float> ? 16 : 4> {
  static constexpr int kPoints = std::is_same_v<Real, float> ? 44 : 32;

  bool* has_given_up;

  template <class Pair>
  ABUT_OUTLINE Separation<Real> find_depth(const Pair& pair, const Gjk<Real>& gjk) const {
    Epa<Pair, kPoints> epa(pair, gjk);
    if (epa.expand()) return epa.separation();
    give_up();
    return {};
  }

  ABUT_INLINE void give_up() const { *has_given_up = true; }
};

template <class Real>
struct SlotWorkspace {
  using Pair = ConvexPair<PlainLanes, AnyProxy<Real>, AnyProxy<Real>>;

  static constexpr int kCorners = kMaxCorners;
  static constexpr bool kFindsDepth = true;

  /// EPA is done before the faces are made, so they share a slot. All sizes are multiples of 8.
  static constexpr std::size_t kBytes = std::max(
      sizeof(Epa<Pair, kEpaPoints>), 2 * sizeof(SupportingFace<Real, kCorners>) + 16 +
                                         sizeof(FaceClipper<PlainLanes<Real, 4>, kCorners>));
  static constexpr std::size_t kLargeBytes = sizeof(Epa<Pair, kLargeEpaPoints>);
  static_assert(kBytes % 8 == 0 && kLargeBytes % 8 == 0);

  /// What is left of the slot.
  char* spare;
  bool is_large;
  bool* has_given_up;

  template <class T>
  struct Local {
    T& value;

    template <class... Arguments>
    ABUT_INLINE explicit Local(SlotWorkspace& workspace, const Arguments&... arguments)
        : value(*new(workspace.spare) T(arguments...)) {
      workspace.spare += (sizeof(T) + 7) / 8 * 8;
    }
  };

  /// As `penetration` does on the host. Only polytopes give up, and go on to a large slot.
  ABUT_INLINE Separation<Real> find_depth(const Pair& pair, const Gjk<Real>& gjk) const {
    return is_large ? depth_with<kLargeEpaPoints>(pair, gjk) : depth_with<kEpaPoints>(pair, gjk);
  }

  ABUT_INLINE void give_up() const { *has_given_up = true; }

 private:
  template <int kPoints>
  ABUT_OUTLINE Separation<Real> depth_with(const Pair& pair, const Gjk<Real>& gjk) const {
    Epa<Pair, kPoints>& epa = *new (spare) Epa<Pair, kPoints>(pair, gjk);
    if (epa.expand()) return epa.separation();
    if (kPoints < kLargeEpaPoints && !pair.curved()) {
      give_up();
      return {};
    }
    epa.refine();
    return epa.separation();
  }
};

}  // namespace abut::detail::gpu
