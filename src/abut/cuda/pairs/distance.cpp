#include <abut/cuda/pairs/pair_kernels.hpp>

namespace abut::detail::gpu {

template <class Real>
struct DistanceVerb {
  static constexpr bool kNeedsRoom = true;
  Real max_distance;
  bool depth;
  Distance<Real>* out;

  template <class A, class B, class Workspace>
  ABUT_INLINE void operator()([[maybe_unused]] const PosedProxies<A, B>& proxies,
                              [[maybe_unused]] bool is_reversed, [[maybe_unused]] std::int32_t row,
                              Workspace workspace) const {
    if constexpr (Linear<A> && std::is_same_v<Workspace, SmallWorkspace<Real>>) {
      workspace.give_up();  // a line's own steps leave no stack for a polytope
    } else {
      Distance<Real> gap = convex_distance(proxies, max_distance, nullptr, depth, workspace);
      if (!depth) gap = without_depth(gap);
      out[row] = is_reversed ? mirrored(gap) : gap;
    }
  }
};

template <class Real>
void PairSolver::distance(Queue& queue, const SortedPairs<Real>& pairs, double max_distance,
                          bool depth, Distance<Real>* out) {
  launch_verb(queue, pairs, DistanceVerb<Real>{static_cast<Real>(max_distance), depth, out},
              overflow_);
}

template void PairSolver::distance(Queue&, const SortedPairs<float>&, double, bool,
                                   Distance<float>*);
template void PairSolver::distance(Queue&, const SortedPairs<double>&, double, bool,
                                   Distance<double>*);

}  // namespace abut::detail::gpu
