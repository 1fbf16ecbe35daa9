#include <abut/cuda/pair_kernel.hpp>

namespace abut::detail::gpu {

struct DistanceVerb {
  double max_distance;
  bool depth;
  Distance<double>* out;

  template <class A, class B>
  ABUT_INLINE void operator()(const PosedProxies<A, B>& proxies, bool is_reversed,
                              std::int32_t row) const {
    Distance<double> gap = convex_distance(proxies, max_distance, nullptr, depth);
    if (!depth) gap = without_depth(gap);
    out[row] = is_reversed ? mirrored(gap) : gap;
  }
};

void find_distances(const PairGroup& group, double max_distance, bool depth, Distance<double>* out,
                    Stream stream) {
  launch_verb(group, DistanceVerb{max_distance, depth, out}, stream);
}

}  // namespace abut::detail::gpu
