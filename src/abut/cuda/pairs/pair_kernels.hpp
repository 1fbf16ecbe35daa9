// Runs a verb of narrow/ on sorted pairs.
//
// A verb is called as `verb(proxies, is_reversed, row, workspace)`, and says in `kNeedsRoom`
// whether it uses the workspace.
#pragma once

#include <abut/cuda/device/launch.hpp>
#include <abut/cuda/pairs/pair_solver.hpp>
#include <abut/cuda/pairs/workspaces.hpp>

#include <bit>

namespace abut::detail::gpu {

/// Calls `use(std::type_identity<Proxy>)` for the one of a list that is of `kind`. `AnyProxy` is of
/// every bounded kind.
template <class Real, template <class> class... Proxy, class Use>
ABUT_INLINE void with_proxy_type(ProxyList<Proxy...> /*list*/, int kind, const Use& use) {
  const auto offer = [&]<class P>(std::type_identity<P> type) ABUT_LAMBDA {
    if (OneOf<P, AnyProxy> ? kind >= kKindOf<Sphere> : kind == kKindOfProxy<P>) use(type);
  };
  (offer(std::type_identity<Proxy<Real>>()), ...);
}

template <class Real, class Verb>
struct PairJob {
  SortedPairs<Real> sorted;
  Verb verb;

  /// `A` must be of the lesser kind.
  template <class A, class B, class Workspace>
  ABUT_INLINE void solve_as(std::int32_t row, Workspace workspace) const {
    const BodyView<Real>& bodies = sorted.bodies;
    IndexPair pair = sorted.pairs[row];
    const bool is_reversed = bodies.shape(pair.a).kind > bodies.shape(pair.b).kind;
    if (is_reversed) exchange(pair.a, pair.b);
    verb(posed<A, B>(bodies.shape(pair.a).template proxy<A>(), bodies.poses[pair.a],
                     bodies.shape(pair.b).template proxy<B>(), bodies.poses[pair.b]),
         is_reversed, row, workspace);
  }

  /// In a stack frame of its own, so that a kernel needs the deepest frame and not their sum.
  template <class A, class B, class Workspace>
  ABUT_OUTLINE void solve_apart(std::int32_t row, Workspace workspace) const {
    solve_as<A, B>(row, workspace);
  }

  template <Family kFamily>
  ABUT_INLINE void solve_typed(std::int32_t row, int key) const {
    with_proxy_type<Real>(
        DeviceProxies{}, key / kKinds, [&]<class A>(std::type_identity<A>) ABUT_LAMBDA {
          with_proxy_type<Real>(
              DeviceProxies{}, key % kKinds, [&]<class B>(std::type_identity<B>) ABUT_LAMBDA {
                if constexpr (kKindOfProxy<A> <= kKindOfProxy<B> &&
                              family_of(kKindOfProxy<A>, kKindOfProxy<B>) == kFamily) {
                  if constexpr (kFamily == Family::kClosedForm) {
                    solve_as<A, B>(row, DefaultWorkspace{});
                  } else {
                    solve_apart<A, B>(row, DefaultWorkspace{});
                  }
                }
              });
        });
  }

  template <class Workspace>
  ABUT_INLINE void solve_general(std::int32_t row, Workspace workspace) const {
    const IndexPair pair = sorted.pairs[row];
    const int lesser = min(sorted.bodies.shape(pair.a).kind, sorted.bodies.shape(pair.b).kind);
    with_proxy_type<Real>(ProxyList<HalfSpace, Plane, Line, Ray, AnyProxy>{}, lesser,
                          [&]<class A>(std::type_identity<A>)
                              ABUT_LAMBDA { solve_apart<A, AnyProxy<Real>>(row, workspace); });
  }
};

/// The first launch of a family. It has a thread for every pair, and those of other families leave.
template <Family kFamily, class Real, class Verb>
struct SolvePairs {
  PairJob<Real, Verb> job;
  Sink<std::int32_t> deferred;

  ABUT_INLINE void operator()(std::int32_t place) const {
    const int key = job.sorted.keys[place];
    if (family_of(key / kKinds, key % kKinds) != kFamily) return;
    const std::int32_t row = job.sorted.rows != nullptr ? job.sorted.rows[place] : place;
    if constexpr (kFamily == Family::kGeneral) {
      bool has_given_up = false;
      job.solve_general(row, SmallWorkspace<Real>{{}, &has_given_up});
      if (has_given_up) deferred.add(row);
    } else {
      job.template solve_typed<kFamily>(row, key);
    }
  }
};

/// A later launch. It has a thread for each slot, and they share out the pairs that are left.
template <class Real, class Verb>
struct SolveDeferred {
  PairJob<Real, Verb> job;
  Sink<std::int32_t> left;
  Sink<std::int32_t> deferred;
  char* slots;
  std::size_t slot_count;
  bool is_large;

  ABUT_INLINE void operator()(std::int32_t slot) const {
    using Workspace = SlotWorkspace<Real>;
    char* const own = slots + slot * (is_large ? Workspace::kLargeBytes : Workspace::kBytes);
    for (std::uint64_t place = slot; place < *left.count; place += slot_count) {
      bool has_given_up = false;
      job.solve_general(left.items[place], Workspace{own, is_large, &has_given_up});
      if (has_given_up) deferred.add(left.items[place]);
    }
  }
};

inline bool may_have(Family family, unsigned kinds) {
  for (int key = 0; key < kKinds * kKinds; ++key) {
    const int lesser = key / kKinds;
    const int greater = key % kKinds;
    if (lesser <= greater && (kinds >> lesser & kinds >> greater & 1) != 0 &&
        family_of(lesser, greater) == family)
      return true;
  }
  return false;
}

/// One for each pair that the last call deferred, up to enough to keep a large GPU half full.
inline std::size_t slots_for(std::size_t pair_count, std::size_t deferred) {
  const std::size_t least = std::clamp<std::size_t>(pair_count / 8, kBlockSize, 1024);
  return std::bit_ceil(std::clamp<std::size_t>(deferred, least, 16384));
}

template <class Real, class Verb>
void launch_general(Queue& queue, const PairJob<Real, Verb>& job, Overflow& overflow) {
  using Workspace = SlotWorkspace<Real>;
  const std::size_t count = job.sorted.count;
  overflow.rows.reset(2 * count);
  const std::size_t bytes = slots_for(count, queue.deferred()) * Workspace::kBytes;
  if (bytes > overflow.slots.size()) {
    overflow.slots = {};  // so that it gets no room to spare
    overflow.slots.reset(bytes);
  }
  std::uint64_t* const counts = queue.new_deferral_counts();
  const auto list = [&](int k) {
    return Sink<std::int32_t>{overflow.rows.data() + k * count, count, count, counts + k};
  };
  launch(queue, count, SolvePairs<Family::kGeneral, Real, Verb>{job, list(0)});
  // Nothing gives up in a large slot.
  for (const bool is_large : {false, true}) {
    const std::size_t slots =
        overflow.slots.size() / (is_large ? Workspace::kLargeBytes : Workspace::kBytes);
    launch(queue, slots,
           SolveDeferred<Real, Verb>{job, list(is_large ? 1 : 0), list(1), overflow.slots.data(),
                                     slots, is_large});
  }
}

template <Family kFamily, class Real, class Verb>
void launch_family(Queue& queue, const PairJob<Real, Verb>& job,
                   [[maybe_unused]] Overflow& overflow) {
  if (job.sorted.count == 0 || !may_have(kFamily, job.sorted.bodies.kinds)) return;
  if constexpr (kFamily == Family::kGeneral && Verb::kNeedsRoom) {
    launch_general(queue, job, overflow);
  } else {
    launch(queue, job.sorted.count, SolvePairs<kFamily, Real, Verb>{job, {}});
  }
}

template <class Real, class Verb>
void launch_verb(Queue& queue, const SortedPairs<Real>& sorted, const Verb& verb,
                 Overflow& overflow) {
  const PairJob<Real, Verb> job = {sorted, verb};
  launch_family<Family::kClosedForm>(queue, job, overflow);
  launch_family<Family::kCapsulesAndBoxes>(queue, job, overflow);
  launch_family<Family::kBoxWithSimplex>(queue, job, overflow);
  launch_family<Family::kSimplices>(queue, job, overflow);
  launch_family<Family::kGeneral>(queue, job, overflow);
}

}  // namespace abut::detail::gpu
