// A deformable against a rigid shape.
#pragma once

#include <abut/deform/pairs/vertex_paths.hpp>
#include <abut/deform/request.hpp>

namespace abut::detail {

/// A deformable and a rigid actor, with the `faces` of the first that may come near the second.
struct RigidPairing {
  IndexPair actors;
  const VertexPaths& body;
  const Actor& rigid;
  std::vector<std::int32_t> faces;
};

/// A region that each face meets at some time if it comes within `distance` of the rigid actor.
RoundedBox rigid_region(const VertexPaths& body, const Actor& rigid, double distance);

/// If `out` keeps all: each vertex that touches the actor, and each edge or face that does so
/// before its rim. Otherwise each is a whole face.
void find_rigid_impacts(const RigidPairing& pairing, const SceneRequest& request,
                        FeatureCollector& out);

/// At least the faces that come within the request's thickness at some time.
std::vector<std::int32_t> passing_faces(const RigidPairing& pairing, const SceneRequest& request);

/// Each vertex that is within the margin, and each edge or face whose nearest point is inside it.
/// They are in order of their vertices.
std::vector<FeatureContact> rigid_proximities(const RigidPairing& pairing,
                                              const SceneRequest& request, double margin);

}  // namespace abut::detail
