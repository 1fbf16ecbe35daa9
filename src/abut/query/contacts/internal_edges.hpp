// The manifold of one pair of pieces, with no ghost contact at an internal edge or a seam.
#pragma once

#include <abut/query/contacts/neighborhood.hpp>

namespace abut::detail {

/// What a manifold is between.
struct ContactNames {
  std::int32_t body = 0;
  IndexPair children;
  IndexPair triangles;
};

inline ContactNames names_of(PiecePair pair) {
  const PieceName& a = pair.a->name;
  const PieceName& b = pair.b->name;
  return {a.body, {a.child, b.child}, {a.triangle, b.triangle}};
}

using ManifoldUse = FunctionRef<void(const Manifold<double>&, const ContactNames&)>;

/// In the pair's frame, and with the second shape where it was before any move.
struct PieceContact {
  Manifold<double> manifold;
  PiecePair pieces;
  /// Whether the shapes come nearest here, and not only somewhere close by.
  bool is_nearest = false;
  /// Of the pieces, after the move.
  double gap = 0;
};

/// How steeply a surface goes on along a normal, from an edge or from the edges at a corner.
struct EdgeRise {
  double sine;
  bool is_at_corner;
};

/// For a point of a triangle of a surface that is at `pose`. None unless its squared distance from
/// an edge is within `near2`.
std::optional<EdgeRise> rise_past_edges(const Neighbors& neighbors, std::int32_t index,
                                        const Triangle<double>& triangle, const Pose<double>& pose,
                                        const Vec3<double>& point, const Vec3<double>& normal,
                                        double near2);

class ContactMaker {
 public:
  ContactMaker(const LocalPair& pair, const ContactsRequest& request, double skin);

  /// The contact of a pair that `move` leaves at least half a skin apart, if it has one.
  std::optional<PieceContact> make(NearPair& near, const Vec3<double>& move) const;

  bool has_any_seams() const { return has_seams_[0] || has_seams_[1]; }

 private:
  struct Witness;

  static std::array<Witness, 2> witnesses_of(const NearPair& near, double error);
  double margin_for(const NearPair& near) const;
  void find_rise_past_edges(Witness& witness, const Neighbors& neighbors) const;
  void find_rise_all_round(Witness& witness) const;
  /// False as soon as the contact is seen to be a ghost.
  bool find_rises(const std::array<Witness*, 2>& witnesses) const;
  bool is_buried(Side side, const Vec3<double>& point) const;
  /// Whether a witness on ground has its normal only because the ground ends there.
  bool leans_past_border(const Witness& witness) const;
  /// The contact of a pair that is parted straight up from the ground on `side`, with the normal of
  /// that face.
  std::optional<PieceContact> make_along_face(const NearPair& near, Side side,
                                              bool is_nearest) const;
  /// Clips a pair where it was last measured. `normal` leads away from `reference`.
  std::optional<PieceContact> clip(const NearPair& near, const Witness& reference,
                                   const Vec3<double>& normal, bool has_witness) const;

  const LocalPair& pair_;
  const ContactsRequest& request_;
  double skin_;
  /// For each side: whether it has parts that adjoin or bury each other without sharing an edge.
  std::array<bool, 2> has_seams_;
};

}  // namespace abut::detail
