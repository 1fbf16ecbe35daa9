// The manifold of one pair of pieces, with no ghost contact at an internal edge or a seam.
#pragma once

#include <abut/query/contacts/neighborhood.hpp>

namespace abut::detail {

/// In the pair's frame, and with the second shape where it was before any move.
struct PieceContact {
  Manifold<double> manifold;
  PiecePair pieces;
  /// Whether the shapes come nearest here, and not only somewhere close by.
  bool is_nearest = false;
};

class ContactMaker {
 public:
  ContactMaker(const LocalPair& pair, const ContactRequest<double>& request, double skin);

  /// The contact of a pair that `move` leaves at least half a skin apart, if it has one.
  std::optional<PieceContact> make(NearPair& near, const Vec3<double>& move) const;

 private:
  struct Witness;

  void find_rise_past_edges(Witness& witness) const;
  void find_rise_all_round(Witness& witness) const;
  bool is_buried(Side side, const Vec3<double>& point) const;

  const LocalPair& pair_;
  const ContactRequest<double>& request_;
  double skin_;
  /// For each side: whether it has parts that adjoin or bury each other without sharing an edge.
  std::array<bool, 2> has_seams_;
};

}  // namespace abut::detail
