#include <abut/cuda/pairs/pair_kernels.hpp>

namespace abut::detail::gpu {

template <class Real>
struct IntersectsVerb {
  static constexpr bool kNeedsRoom = false;
  Real margin;
  std::uint8_t* out;

  template <class A, class B, class Workspace>
  ABUT_INLINE void operator()(const PosedProxies<A, B>& proxies, bool /*is_reversed*/,
                              std::int32_t row, Workspace /*workspace*/) const {
    out[row] = convex_intersects(proxies, margin, nullptr) ? 1 : 0;
  }
};

template <class Real>
void PairSolver::intersects(Queue& queue, const SortedPairs<Real>& pairs, double margin,
                            std::uint8_t* out) {
  launch_verb(queue, pairs, IntersectsVerb<Real>{static_cast<Real>(margin), out}, overflow_);
}

template void PairSolver::intersects(Queue&, const SortedPairs<float>&, double, std::uint8_t*);
template void PairSolver::intersects(Queue&, const SortedPairs<double>&, double, std::uint8_t*);

}  // namespace abut::detail::gpu
