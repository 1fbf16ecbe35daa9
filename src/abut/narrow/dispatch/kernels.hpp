// `intersects`, `distance` and `contact` on two bounded proxies, written once over a template of
// lanes `L`. Each finds the separation of the cores, and then the witness points or the manifold.
#pragma once

#include <abut/narrow/dispatch/separation.hpp>
#include <abut/narrow/manifold/clip.hpp>
#include <abut/narrow/manifold/find_face.hpp>
#include <abut/narrow/sat/sat_witness.hpp>

namespace abut::detail {

template <template <class, int> class L, class A, class B, class Workspace = DefaultWorkspace>
struct Kernels {
  using Real = RealOf<A>;
  using Pair = ConvexPair<L, A, B>;
  static constexpr bool kHasLargeFaces = kFaceCapacity<A> > 4 || kFaceCapacity<B> > 4;
  static constexpr int kCapacity = kHasLargeFaces ? Workspace::kCorners : 4;
  static constexpr bool kIsGeneralOnGpu = kHasLargeFaces && kIsPlain<L<Real, 4>>;
  using Clip = FaceClipper<L<Real, 4>, kCapacity>;

  Workspace workspace = {};

  /// The supporting faces that the two proxies show each other along `normal`.
  struct Faces {
    SupportingFace<Real, kCapacity> a;
    SupportingFace<Real, kCapacity> b;

    ABUT_INLINE Faces(const Pair& pair, const Vec3<Real>& normal) {
      find_supporting_face<L>(pair.a, normal, pair.touching(), a);
      find_supporting_face<L>(pair.b, -normal, pair.touching(), b);
    }
  };

  static ABUT_INLINE Real surface_distance(const Pair& pair, const Separation<Real>& cores) {
    return snapped(cores.distance - pair.radii, pair.noise() + kTiny<Real>);
  }

  static ABUT_INLINE Vec3<Real> point_on_a(const Pair& pair, const Separation<Real>& cores) {
    return cores.on_a + cores.normal * convex_radius(pair.a);
  }

  /// Depths that differ by less than this are the same, as far as a manifold goes.
  static ABUT_INLINE Real depth_slack(const Pair& pair) {
    return pair.curved() ? max(Real(kCurvedDepthSlack) * pair.size, pair.tolerance())
                         : 4 * pair.touching();
  }

  static ABUT_INLINE Real collinear_tolerance(const Pair& pair) {
    return pair.curved() || pair.radii > 0 ? kCollinearRoundEdges : kCollinearEdges<Real>;
  }

  static ABUT_HOST_DEVICE bool intersects(const PosedProxies<A, B>& proxies, Real margin,
                                          Cache* cache) {
    if constexpr (Polyhedral<A> && Polyhedral<B>) {
      const SatBand<Real> band(proxies, margin);
      AxisVerdict<L<Real, 4>> verdict(band.overlap, band.apart);
      offer_axes<L<Real, 4>, false>(proxies.a, proxies.pose_a, proxies.b, proxies.pose_b, verdict);
      const bool is_near = verdict.is_near() && band.has_complete_axes(proxies);
      if (either(verdict.is_far(), is_near)) return is_near;
    }
    return is_within(proxies, margin, cache);
  }

  /// `intersects`, where quick SAT does not apply or cannot decide.
  static ABUT_OUTLINE bool is_within(const PosedProxies<A, B>& proxies, Real margin, Cache* cache) {
    return with_separation<Want::kVerdict, L>(proxies, margin, cache, DepthlessWorkspace{},
                                              [](const Pair&, Separation<Real>&) {});
  }

  ABUT_HOST_DEVICE Distance<Real> distance(const PosedProxies<A, B>& proxies, Real max_distance,
                                           Cache* cache, bool depth = true) const {
    if constexpr (kIsGeneralOnGpu) {
      return find_distance_apart(proxies, max_distance, cache, depth);
    } else {
      return find_distance(proxies, max_distance, cache, depth);
    }
  }

  /// One copy serves all callers, and its stack frame is not added to theirs.
  ABUT_OUTLINE Distance<Real> find_distance_apart(const PosedProxies<A, B>& proxies,
                                                  Real max_distance, Cache* cache,
                                                  bool depth) const {
    return find_distance(proxies, max_distance, cache, depth);
  }

  ABUT_INLINE Distance<Real> find_distance(const PosedProxies<A, B>& proxies, Real max_distance,
                                           Cache* cache, bool depth) const {
    depth = depth && Workspace::kFindsDepth;
    Distance<Real> result;
    with_separation<Want::kAll, L>(
        proxies, max_distance, cache, workspace,
        [&](const Pair& pair, Separation<Real>& cores) ABUT_LAMBDA {
          const Real gap = surface_distance(pair, cores);
          if (!depth && gap < 0) {
            const Vec3<Real> middle = pair.origin + pair.between / Real(2);
            result = {0, middle, middle, normalized(pair.between), 2 * pair.noise()};
            return;
          }
          const Vec3<Real> on_a = pair.origin + (cores.has_witness ? point_on_a(pair, cores)
                                                                   : deepest_point(pair, cores));
          result = {gap, on_a, on_a + cores.normal * gap, cores.normal,
                    cores.error + 2 * pair.noise()};
        },
        depth);
    return result;
  }

  /// The witness point on A's surface, where the separation came without one. The quicker ways to
  /// it come first: the support features, then clipping, then GJK.
  static ABUT_OUTLINE Vec3<Real> deepest_point(const Pair& pair, Separation<Real>& cores) {
    if constexpr (Polyhedral<A> && Polyhedral<B>) {
      if (find_sat_witness(pair, cores)) return cores.on_a;
      const Faces faces(pair, cores.normal);
      const Clip clip(faces.a, faces.b, cores.normal, cores.distance + depth_slack(pair),
                      pair.noise(), 0);
      if (abs(clip.deepest() - cores.distance) <= depth_slack(pair)) {
        return clip.deepest_on_b() - cores.normal * cores.distance;
      }
    }
    find_point(pair, cores);
    return point_on_a(pair, cores);
  }

  /// `out` must be empty.
  ABUT_HOST_DEVICE void contact(const PosedProxies<A, B>& proxies,
                                const ContactRequest<Real>& request, Manifold<Real>& out) const {
    with_separation<Want::kAll, L>(
        proxies, request.margin, request.cache, workspace,
        [&](const Pair& pair, Separation<Real>& cores) ABUT_LAMBDA {
          if constexpr (OneOf<A, Sphere>) {  // one point that rolls over the surface, with one id
            const Real gap = surface_distance(pair, cores);
            out.normal = cores.normal;
            out.count = 1;
            out.contacts[0] = {pair.origin + (pair.a.center + cores.normal * (pair.a.radius + gap)),
                               gap, 0};
            return;
          }
          if constexpr (kIsGeneralOnGpu) {
            find_manifold_apart(pair, cores, request, workspace, out);
          } else {
            find_manifold(pair, cores, request, workspace, out);
          }
        });
  }

  static ABUT_INLINE void find_manifold(const Pair& pair, Separation<Real>& cores,
                                        const ContactRequest<Real>& request, Workspace room,
                                        Manifold<Real>& out) {
    const auto& [faces] = LocalIn<Workspace, Faces>(room, pair, cores.normal);
    if constexpr (kHasLargeFaces && kCapacity < kMaxCorners) {
      if (min(faces.a.count, faces.b.count) == 0) return room.give_up();
    }
    // Most faces of a hull are small, and clip far sooner with no loop over their corners.
    if constexpr (kCapacity > 4 && kHasFloatPrepass<Pair>) {
      if (max(faces.a.count, faces.b.count) <= 4)
        return clip_faces(pair, cores, as_four(faces.a), as_four(faces.b), request, room, out);
    }
    clip_faces(pair, cores, faces.a, faces.b, request, room, out);
  }

  /// `find_manifold` in a stack frame of its own, which takes the place of EPA's.
  static ABUT_OUTLINE void find_manifold_apart(const Pair& pair, Separation<Real>& cores,
                                               const ContactRequest<Real>& request, Workspace room,
                                               Manifold<Real>& out) {
    find_manifold(pair, cores, request, room, out);
  }

  template <int kRoom>
  static ABUT_INLINE void clip_faces(const Pair& pair, Separation<Real>& cores,
                                     const SupportingFace<Real, kRoom>& a,
                                     const SupportingFace<Real, kRoom>& b,
                                     const ContactRequest<Real>& request, Workspace room,
                                     Manifold<Real>& out) {
    const Real gap = surface_distance(pair, cores);
    auto&& [clip] = LocalIn<Workspace, FaceClipper<L<Real, 4>, kRoom>>(
        room, a, b, cores.normal, request.margin + 4 * pair.noise(), 4 * pair.noise(),
        collinear_tolerance(pair));
    if (!(clip.deepest() <= gap + depth_slack(pair))) {
      if (!cores.has_witness) find_point(pair, cores);
      clip.add_witness(point_on_a(pair, cores) + cores.normal * gap, gap);
    }
    clip.write(out, pair.origin, gap, request.most, depth_slack(pair));
  }

  /// Sets the witness point of an overlap.
  static ABUT_OUTLINE void find_point(const Pair& pair, Separation<Real>& cores) {
    if constexpr (OneOf<A, Capsule> && OneOf<B, Box>) {
      if (find_sat_witness(pair, cores)) return;
    }
    find_witness(pair, cores);
  }
};

/// The contacts of a half-space with a bounded proxy, whose pose is seen from the plane's point.
template <template <class, int> class L, class Real, class Workspace = DefaultWorkspace>
ABUT_OUTLINE void flat_contact(const HalfSpace<Real>& flat, const AnyProxy<Real>& proxy,
                               const ContactRequest<Real>& request, Manifold<Real>& out,
                               Workspace room = {}) {
  constexpr int kCapacity = Workspace::kCorners;
  // As far as this proxy can tell, the half-space is a box under it.
  const Vec3<Real> middle = anchor(proxy);
  const Real width = 2 * bounding_radius(proxy) + abs(dot(middle, flat.normal));
  const Box<Real> slab = {middle - flat.normal * (dot(middle, flat.normal) + width), uniform(width),
                          Mat3<Real>::from_z(flat.normal)};
  const Vec3<Real> lowest =
      core_support<L>(proxy, -flat.normal) - flat.normal * convex_radius(proxy);
  const Real noise = kNoise<Real> * (width + sum_norm(middle));
  const Real gap = abs(dot(lowest, flat.normal)) <= noise ? 0 : dot(lowest, flat.normal);
  if (gap > request.margin + noise) return;

  auto&& [floor] = LocalIn<Workspace, SupportingFace<Real, kCapacity>>(room);
  auto&& [face] = LocalIn<Workspace, SupportingFace<Real, kCapacity>>(room);
  const Real resolution = kTouching<Real> * (width + sum_norm(middle));
  find_supporting_face<L>(slab, flat.normal, resolution, floor);
  find_supporting_face<L>(proxy, -flat.normal, resolution, face);
  if (face.count == 0) return room.give_up();
  auto&& [clip] = LocalIn<Workspace, FaceClipper<L<Real, 4>, kCapacity>>(
      room, floor, face, flat.normal, request.margin + 4 * noise, 4 * noise,
      Real{kCollinearEdges<Real>});
  const Real slack = 4 * noise + (is_curved(proxy) ? Real(kCurvedDepthSlack) * width : 0);
  if (!(clip.deepest() <= gap + slack)) clip.add_witness(lowest, gap);
  clip.write(out, flat.point, gap, request.most, slack);
}

}  // namespace abut::detail
