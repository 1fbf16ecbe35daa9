// Two shapes taken apart into convex pieces, while the second is moved without turning.
#pragma once

#include <abut/query/overlap/piece.hpp>

#include <span>

namespace abut::detail {

enum class Side : std::uint8_t { kFirst, kSecond };

using PiecePairVisit = FunctionRef<void(const Piece&, const Piece&)>;

/// The pair's frame has the world's axes and the smaller shape at its origin, which keeps precision
/// far from the world's. The first side may be the union of several bodies. One side must be
/// bounded, and neither may hold a line. A plane or a half-space is stood in for by a box.
class LocalPair {
 public:
  /// It borrows the shapes.
  LocalPair(std::span<const ShapeRef> a, const ShapeRef& b);

  /// In the world's frame.
  Vec3<double> origin;
  /// Half the diagonal of the smaller shape's own box, or of the other's if that is a point.
  double size = 0;
  /// Any move that is longer than this parts the shapes.
  double span = 0;
  /// Bounds the rounding of a point of a piece.
  double rounding = 0;
  /// Bounds that and the rounding of the point in the world's frame, where `intersects` judges it.
  double world_rounding = 0;
  Side larger = Side::kFirst;

  /// The shapes of a side, in the pair's frame.
  std::span<const ShapeRef> shapes(Side side) const {
    return side == Side::kFirst ? std::span(shapes_).first(shapes_.size() - 1)
                                : std::span(shapes_).last(1);
  }
  /// The second shape, after `move`.
  ShapeRef moved(const Vec3<double>& move) const;

  /// The direction in which the second shape moves for either to rise from ground that is the
  /// other, or zero if there is none near.
  Vec3<double> way_up() const;

  /// For a side that is one convex shape, and for one that is a surface.
  Piece convex_piece(Side side) const;
  Piece element(Side side, std::int32_t index) const;

  /// Calls `visit` with each piece of a side that may be within `reach` of `point`.
  void for_pieces_at(Side side, const Vec3<double>& point, double reach,
                     FunctionRef<void(const Piece&)> visit) const;

  /// Calls `visit` with each pair that may be within the collector's bound after `move`. The second
  /// piece is given as it was before.
  void for_pairs_near(const Vec3<double>& move, const Collector& collector,
                      PiecePairVisit visit) const;

  /// Calls `visit` with some pair that meets after `move`, and returns whether there is one. Pairs
  /// that are apart by less than `margin` may count, and those within `least_margin` do.
  bool find_meeting_pair(const Vec3<double>& move, double margin, PiecePairVisit visit,
                         double least_margin = 0) const;

  /// A point of one side that is in a solid of the other.
  struct Enclosure {
    /// The surface or deformable that is around it.
    AnyShape solid;
    Pose<double> pose;
    Vec3<double> point;
    /// 1 if the point goes with the move, and -1 if the solid does.
    double sense;
  };
  /// If no pieces meet after `move`, there is one exactly when the shapes overlap all the same.
  std::optional<Enclosure> find_enclosure(const Vec3<double>& move) const;

 private:
  std::vector<ShapeRef> shapes_;
};

}  // namespace abut::detail
