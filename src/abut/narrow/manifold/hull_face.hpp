// The supporting face of a hull along the unit direction `toward`. It may be degenerate.
#pragma once

#include <abut/narrow/manifold/supporting_face.hpp>

namespace abut::detail {

/// The ends of a hull that is too thin to have a face.
template <template <class, int> class L, class Real, class Out>
ABUT_OUTLINE void add_needle(const HullProxy<Real>& proxy, Out& out) {
  const HullView& hull = *proxy.hull;
  // The ends are the support vertices along the coordinate axis that the needle is nearest to.
  Vec3<double> way;
  way[largest_axis(hull.reach)] = 1;
  const HullVertex<double> start = farthest_vertex<L<double, 4>>(hull, -way);
  const HullVertex<double> end = farthest_vertex<L<double, 4>>(hull, way);
  out.add_edge(proxy.pose * cast<Real>(start.point), start.index,
               proxy.pose * cast<Real>(end.point), end.index);
}

/// Takes the flattest edge at the support vertex, and of the faces at that edge the one that best
/// faces `toward`. If even that is seen edge-on, the edge is the result.
template <template <class, int> class L, class Real, class Out>
ABUT_HOST_DEVICE void hull_face(const HullProxy<Real>& proxy, const Vec3<Real>& toward, Out& out) {
  const HullView& hull = *proxy.hull;
  const Vec3<double> local = cast<double>(along(proxy.pose.rotation, toward));
  const int top = farthest_vertex<L<double, 4>>(hull, local).index;
  const auto world = [&](int vertex) { return proxy.pose * cast<Real>(hull.vertices[vertex]); };
  const HullCorners* const corners = hull.corners + hull.corner_starts[top];
  const int block_count = hull.corner_starts[top + 1] - hull.corner_starts[top];
  if (block_count == 0) return add_needle<L>(proxy, out);

  using Wide = L<double, 4>;
  const auto rise = [&](const HullVectors& vectors) ABUT_LAMBDA {
    return dot(vectors.load<Wide>(), in_all_lanes<Wide>(local));
  };
  // The edge decides, and the face's own direction only between the two faces that share it.
  const auto [block, lane] = least_of_blocks(block_count, [&](int k) ABUT_LAMBDA {
    return min(square(rise(corners[k].edges[0])), square(rise(corners[k].edges[1]))) -
           rise(corners[k].normals) * kFaceTieBreak;
  });
  const HullCorners& best = corners[block];
  const int best_face = best.faces[lane];
  if (dot(hull.faces[best_face].normal, local) < kEdgeOn) {
    const bool is_second = abs(rise(best.edges[1]))[lane] <= abs(rise(best.edges[0]))[lane];
    const int neighbour = best.neighbours[int{is_second}][lane];
    out.add_edge(world(top), top, world(neighbour), neighbour);
    return;
  }
  const HullFace& face = hull.faces[best_face];
  const int count = min(face.count, kMaxCorners);
  if (!Out::fits(count)) return;
  for (int k = 0; k < count; ++k) {
    const int vertex = hull.rings[face.first + (count == face.count ? k : k * face.count / count)];
    out.add(proxy.pose * cast<Real>(face.project(hull.vertices[vertex])), vertex);
  }
  out.normal = proxy.pose.rotation * cast<Real>(face.normal);
  out.face_id = best_face;
}

}  // namespace abut::detail
