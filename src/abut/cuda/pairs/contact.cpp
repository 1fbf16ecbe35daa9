#include <abut/cuda/pairs/pair_kernels.hpp>

#include <new>

namespace abut::detail::gpu {

template <class Real>
struct ContactVerb {
  static constexpr bool kNeedsRoom = true;
  Real margin;
  int most;
  Manifold<Real>* out;

  template <class A, class B, class Workspace>
  ABUT_INLINE void operator()([[maybe_unused]] const PosedProxies<A, B>& proxies,
                              [[maybe_unused]] bool is_reversed, std::int32_t row,
                              [[maybe_unused]] Workspace workspace) const {
    [[maybe_unused]] Manifold<Real>& manifold = *new (out + row) Manifold<Real>;
    if constexpr (kHasManifold<A, B>) {
      convex_contact(proxies, ContactRequest<Real>{margin, most}, manifold, workspace);
      if (is_reversed) mirror(manifold);
    }
  }
};

template <class Real>
void PairSolver::contact(Queue& queue, const SortedPairs<Real>& pairs, double margin,
                         int max_contacts, Manifold<Real>* out) {
  launch_verb(queue, pairs, ContactVerb<Real>{static_cast<Real>(margin), max_contacts, out},
              overflow_);
}

template void PairSolver::contact(Queue&, const SortedPairs<float>&, double, int, Manifold<float>*);
template void PairSolver::contact(Queue&, const SortedPairs<double>&, double, int,
                                  Manifold<double>*);

}  // namespace abut::detail::gpu
