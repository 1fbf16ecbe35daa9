// The quick way to the contacts of two meshes, where those are to be merged.
#pragma once

#include <abut/query/contacts/reduce.hpp>

namespace abut::detail {

/// Whether each side is a mesh whose triangles are all joined by their edges.
bool are_plain_meshes(const LocalPair& pair);

/// A guess at a short move that parts two plain meshes which are solids, from the faces that cross.
/// It clears those faces, and is not much longer than they are deep. Zero if none cross.
std::optional<Vec3<double>> guess_parting(const LocalPair& pair, double skin);

struct CreaseRequest {
  /// It should part the meshes, by however little.
  Vec3<double> move;
  /// The widest gap after the move, and before it, that makes a contact.
  double reach;
  double margin;
  /// A gap that is well below this is too narrow to have a direction.
  double skin;
};

/// The contacts of two plain meshes. None if they cross after the move, or if a rim is near, where
/// only their pieces can tell.
std::optional<std::vector<LoosePoint>> crease_contacts(const LocalPair& pair,
                                                       const CreaseRequest& request);

}  // namespace abut::detail
