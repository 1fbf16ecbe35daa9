#include <abut/narrow/curved/curved_pair.hpp>
#include <abut/narrow/dispatch/instantiate.hpp>

namespace abut::detail {

ABUT_INSTANTIATE(AnyProxy, AnyProxy)

template <class Real>
void compiled_flat_contact(const HalfSpace<Real>& flat, const AnyProxy<Real>& proxy,
                           const ContactRequest<Real>& request, Manifold<Real>& out) {
  flat_contact<Lanes>(flat, proxy, request, out);
}

template <class Real>
Vec3<Real> compiled_farthest(const AnyProxy<Real>& proxy, const Vec3<Real>& direction) {
  return core_support<Lanes>(proxy, direction);
}

template void compiled_flat_contact(const HalfSpace<float>&, const AnyProxy<float>&,
                                    const ContactRequest<float>&, Manifold<float>&);
template void compiled_flat_contact(const HalfSpace<double>&, const AnyProxy<double>&,
                                    const ContactRequest<double>&, Manifold<double>&);
template Vec3<float> compiled_farthest(const AnyProxy<float>&, const Vec3<float>&);
template Vec3<double> compiled_farthest(const AnyProxy<double>&, const Vec3<double>&);

}  // namespace abut::detail
