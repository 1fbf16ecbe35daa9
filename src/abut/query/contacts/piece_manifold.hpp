#pragma once

#include <abut/query/overlap/piece.hpp>

namespace abut::detail {

/// The normal of the supporting face of a piece along `toward`, or zero if that is no polygon.
Vec3<double> face_normal(const Piece& piece, const Vec3<double>& toward, double resolution);

struct ClipRequest {
  /// A unit vector from the first piece to the second. It need not be the best.
  Vec3<double> normal;
  /// Of the second piece.
  Vec3<double> move;
  /// The widest gap that is a contact.
  double margin;
  int most;
  /// The pair's gap, if it is along `normal`. Its witness is then a contact.
  const PieceGap* gap;
  /// Of the pair, for tolerances.
  double size;
  double rounding;
};

/// Clips the supporting faces of two pieces against each other. The first holds the reference face.
Manifold<double> clip_pieces(const Piece& a, const Piece& b, const ClipRequest& request);

}  // namespace abut::detail
