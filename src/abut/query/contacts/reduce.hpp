#pragma once

#include <abut/query/contacts/internal_edges.hpp>

namespace abut::detail {

/// A contact that is in no manifold yet. Its id is unique within the pair of shapes.
struct LoosePoint {
  Contact<double> contact;
  Vec3<double> normal;
  /// Only the points of one patch are merged.
  std::int32_t patch;
  /// Whether it is a vertex of either shape. Those are preferred, as their ids last longest.
  bool is_vertex;
  ContactNames names;
};

/// Appends the points of contacts. Those of one body are in one patch where their pieces meet in
/// zones that touch or adjoin. `reach` is the widest gap that any pair has.
void add_loose_points(std::span<const PieceContact> contacts, double reach, Side larger,
                      std::vector<LoosePoint>& points);

/// Merges the points of a patch that have nearly one normal. Each manifold keeps up to `most` that
/// span it, the deepest among them.
void merge_points(std::span<const LoosePoint> points, int most, double reach, ManifoldUse use);

/// Merges the manifolds of a ball, which is the second shape, as those two do.
void merge_ball_contacts(Manifolds& manifolds, int most, double reach);

}  // namespace abut::detail
