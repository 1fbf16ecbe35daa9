#include <abut/narrow/ccd/convex_cast.hpp>
#include <abut/narrow/ccd/linear_cast.hpp>
#include <abut/runtime/lanes.hpp>

namespace abut::detail {

template <class Real>
FirstContact<Real> compiled_linear_cast(const PosedProxies<AnyProxy<Real>, AnyProxy<Real>>& proxies,
                                        const Vec3<Real>& travel, Real margin, Real limit) {
  return linear_cast<Lanes>(proxies, travel, margin, limit);
}

template FirstContact<float> compiled_linear_cast(
    const PosedProxies<AnyProxy<float>, AnyProxy<float>>&, const Vec3<float>&, float, float);
template FirstContact<double> compiled_linear_cast(
    const PosedProxies<AnyProxy<double>, AnyProxy<double>>&, const Vec3<double>&, double, double);

}  // namespace abut::detail
