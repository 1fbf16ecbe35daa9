// The supporting face of a shape that is known only by its support function. It may be degenerate.
#pragma once

#include <abut/narrow/manifold/supporting_face.hpp>

namespace abut::detail {

/// Samples eight directions around the unit `toward`. The support points that stay put when the
/// tilt is halved are corners; on a curved surface there are none.
template <class Real, class Out>
ABUT_HOST_DEVICE void sampled_face(const CustomProxy<Real>& proxy, const Vec3<Real>& toward,
                                   Out& out) {
  if (!Out::fits(8)) return;
  const Mat3<Real> frame = Mat3<Real>::from_z(along(proxy.pose.rotation, toward));
  const Real size = sum_norm(half_extents(proxy.box));
  const auto same = [&](const Vec3<Real>& p, const Vec3<Real>& q) {
    return sum_norm(p - q) <= kSameSupportPoint<Real> * size;
  };
  const auto add = [&](const Vec3<Real>& local) {
    // A corner's id is its cell in a grid, whose odd spacing keeps round numbers off the borders.
    const Vec3<Real> cell = (local - proxy.box.min) * (Real(100.3) * reciprocal(size));
    out.add(local, (static_cast<int>(cell.x) * 256 + static_cast<int>(cell.y)) * 256 +
                       static_cast<int>(cell.z));
  };
  for (int k = 0; k < 8; ++k) {
    // The odd phase keeps the directions off a symmetric shape's ties.
    const Real angle = (static_cast<Real>(k) + Real(0.37)) * kPi<Real> / 4;
    const Vec3<Real> lean =
        (frame.x * std::cos(angle) + frame.y * std::sin(angle)) * Real(kFaceSamplingTilt);
    const Vec3<Real> point = proxy.core(proxy.shape, frame.z + lean);
    if (!same(point, proxy.core(proxy.shape, frame.z + lean / 2))) continue;
    if (out.count == 0 || (!same(point, out.points[0]) && !same(point, out.points[out.count - 1])))
      add(point);
  }
  if (out.count == 0) {
    out.add(proxy.core(proxy.shape, frame.z), 0);
  }

  // The corners give the normal, along which the convex radius lifts them to the surface.
  Vec3<Real> normal;
  for (int k = 2; k < out.count; ++k) {
    normal += cross(out.points[k - 1] - out.points[0], out.points[k] - out.points[0]);
  }
  if (out.count == 2) {
    const Vec3<Real> edge = out.points[1] - out.points[0];
    normal = cross(edge, cross(frame.z, edge));
  }
  normal = normalized(normal, frame.z);
  for (int k = 0; k < out.count; ++k) {
    out.points[k] = proxy.pose * (out.points[k] + normal * proxy.radius);
    out.face_id ^= out.ids[k];
  }
  out.normal = proxy.pose.rotation * normal;
}

}  // namespace abut::detail
