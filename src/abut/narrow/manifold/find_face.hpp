// The one way to a supporting face that is fit for clipping.
#pragma once

#include <abut/narrow/manifold/degenerate_face.hpp>
#include <abut/narrow/manifold/hull_face.hpp>
#include <abut/narrow/manifold/primitive_face.hpp>
#include <abut/narrow/manifold/sampled_face.hpp>
#include <abut/narrow/proxy/any_proxy.hpp>

namespace abut::detail {

/// Fills the empty `face` with the supporting face along the unit direction `toward`. The result is
/// never degenerate: see degenerate_face.hpp, which also explains `resolution`. A face with less
/// than `kFaceCapacity` may stay empty.
template <template <class, int> class L, class Proxy, class Real, class Face>
ABUT_INLINE void find_supporting_face(const Proxy& proxy, const Vec3<Real>& toward, Real resolution,
                                      Face& face) {
  if constexpr (OneOf<Proxy, HullProxy>) {
    hull_face<L>(proxy, toward, face);
  } else if constexpr (OneOf<Proxy, CustomProxy>) {
    sampled_face(proxy, toward, face);
  } else {
    primitive_face(proxy, toward, face);
  }
  if (!Face::fits(kFaceCapacity<Proxy>) && face.count == 0) return;
  face.pad();
  if (is_clearly_regular(proxy, face, toward, resolution)) [[likely]]
    return;
  reduce_degenerate(face, toward, resolution);
}

template <template <class, int> class L, class Real, class Face>
ABUT_OUTLINE void find_supporting_face(const AnyProxy<Real>& any, const Vec3<Real>& toward,
                                       Real resolution, Face& face) {
  any.visit([&](const auto& proxy) { find_supporting_face<L>(proxy, toward, resolution, face); });
}

}  // namespace abut::detail
