#include <abut/narrow/manifold/clip.hpp>
#include <abut/narrow/manifold/find_face.hpp>
#include <abut/query/contacts/piece_manifold.hpp>
#include <abut/runtime/lanes.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

bool has_small_faces(const Piece& piece) {
  return piece.core().visit([]<class Proxy>(const Proxy&) { return kFaceCapacity<Proxy> == 4; });
}

/// The piece must have no face with more corners than `face` has room for.
template <int kCapacity>
ABUT_OUTLINE void find_face(const Piece& piece, const V& toward, double resolution,
                            SupportingFace<double, kCapacity>& face) {
  piece.core().visit([&]<class Proxy>(const Proxy& proxy) {
    if constexpr (kFaceCapacity<Proxy> <= kCapacity)
      find_supporting_face<Lanes>(proxy, toward, resolution, face);
  });
}

template <int kCapacity>
Manifold<double> clip_faces(const Piece& a, const Piece& b, const ClipRequest& request) {
  const V& normal = request.normal;
  const double noise = request.rounding;
  const double resolution = kTouching<double> * request.size + noise;
  SupportingFace<double, kCapacity> reference;
  SupportingFace<double, kCapacity> incident;
  find_face(a, normal, resolution, reference);
  find_face(b, -normal, resolution, incident);
  // A thickness only lifts the second face. Spare places are moved too, where there are any.
  const V lift = request.move - normal * (a.thickness + b.thickness);
  for (int k = 0; k < (kCapacity == 4 ? 4 : incident.count); ++k) incident.points[k] += lift;

  const bool is_curved = PiecePair{&a, &b}.is_curved();
  const bool is_round = is_curved || convex_radius(a.core()) + convex_radius(b.core()) > 0;
  const double slack = is_curved ? kCurvedDepthSlack * request.size : 4 * resolution;
  FaceClipper<Doubles, kCapacity> clip(reference, incident, normal, request.margin + noise, noise,
                                       is_round ? kCollinearRoundEdges : kCollinearEdges<double>);
  if (const PieceGap* const gap = request.gap) {
    if (gap->distance <= request.margin + noise + gap->error &&
        clip.deepest() > gap->distance + slack)
      clip.add_witness(gap->point_a + normal * (gap->distance - a.thickness), gap->distance);
  } else if (is_round) {
    clip.add_if_deepest(extreme_point(b.core(), -normal) + lift, slack);
  }
  Manifold<double> manifold;
  clip.write(manifold, normal * a.thickness, -kInfinity<double>, request.most, slack);
  return manifold;
}

bool is_ball(const Piece& piece) { return piece.core().holds<Sphere<double>>(); }

/// One point that rolls over the surface, so it keeps one id.
Manifold<double> ball_contact(const ClipRequest& request) {
  const PieceGap& gap = *request.gap;
  Manifold<double> manifold;
  manifold.normal = request.normal;
  if (gap.distance <= request.margin + request.rounding + gap.error)
    manifold.contacts[manifold.count++] = {gap.point_a + request.normal * gap.distance,
                                           gap.distance, 0};
  return manifold;
}

}  // namespace

V face_normal(const Piece& piece, const V& toward, double resolution) {
  if (piece.is_triangle()) {
    const auto& [a, b, c] = piece.triangle();
    const V normal = normalized(stable_cross(b - a, c - a), {});
    return dot(normal, toward) < 0 ? V{} - normal : normal;
  }
  if (is_ball(piece)) return {};
  SupportingFace<double, kMaxCorners> face;
  find_face(piece, toward, resolution, face);
  return face.count > 2 ? face.normal : V{};
}

Manifold<double> clip_pieces(const Piece& a, const Piece& b, const ClipRequest& request) {
  if (request.gap != nullptr && (is_ball(a) || is_ball(b))) return ball_contact(request);
  return has_small_faces(a) && has_small_faces(b) ? clip_faces<4>(a, b, request)
                                                  : clip_faces<kMaxCorners>(a, b, request);
}

}  // namespace abut::detail
