#include <abut/narrow/instantiate.hpp>

namespace abut::detail {

ABUT_INSTANTIATE(AnyForm, AnyForm)

template <class Real>
void compiled_flat_contact(const HalfSpace<Real>& flat, const AnyForm<Real>& form,
                           const ContactRequest<Real>& request, Manifold<Real>& out) {
  flat_contact<Lanes>(flat, form, request, out);
}

void compiled_contact_along(const PosedForms<AnyForm<double>, AnyForm<double>>& forms,
                            const ContactRequest<double>& request, const Vec3<double>& normal,
                            Manifold<double>& out) {
  Kernels<Lanes, AnyForm<double>, AnyForm<double>>::contact_along(forms, request, normal, out);
}

template <class Real>
Vec3<Real> compiled_farthest(const AnyForm<Real>& form, const Vec3<Real>& direction) {
  return farthest<Lanes>(form, direction);
}

template void compiled_flat_contact(const HalfSpace<float>&, const AnyForm<float>&,
                                    const ContactRequest<float>&, Manifold<float>&);
template void compiled_flat_contact(const HalfSpace<double>&, const AnyForm<double>&,
                                    const ContactRequest<double>&, Manifold<double>&);
template Vec3<float> compiled_farthest(const AnyForm<float>&, const Vec3<float>&);
template Vec3<double> compiled_farthest(const AnyForm<double>&, const Vec3<double>&);

}  // namespace abut::detail
