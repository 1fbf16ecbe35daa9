// The verbs on any two shapes, which check their arguments and then look up their kernels.
#include <abut/query/composite/tree_pairs.hpp>
#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

ContactsRequest checked_request(const ShapeRef& a, const ShapeRef& b,
                                const ContactOptions& options) {
  require_poses(a, b);
  require_contact_options(options.margin, options.max_contacts);
  return {{options.margin, options.max_contacts, options.cache}, options.reduce};
}

}  // namespace

void require_poses(const ShapeRef& a, const ShapeRef& b) {
  require_rigid(a.pose, "the first pose");
  require_rigid(b.pose, "the second pose");
}

void require_convex_pair(const ShapeRef& a, const ShapeRef& b) {
  if (!a.is_convex() || !b.is_convex())
    throw Error("contact takes two convex shapes: for a mesh or a compound, use contacts");
}

Manifolds sorted_contacts(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request) {
  Manifolds manifolds = pair_contacts(a, b, request);
  sort_by_pieces(manifolds);
  return manifolds;
}

bool any_intersects(const ShapeRef& a, const ShapeRef& b, const IntersectOptions& options) {
  require_poses(a, b);
  require_length(options.margin, "margin");
  const StatsScope counting(options.stats);
  return pair_intersects(a, b, {options.margin, options.cache, options.front});
}

Distance<double> any_distance(const ShapeRef& a, const ShapeRef& b,
                              const DistanceOptions& options) {
  require_poses(a, b);
  require_cutoff(options.max_distance, "max_distance");
  const StatsScope counting(options.stats);
  return pair_distance(
      a, b, {options.max_distance, options.cache, options.front, depth_if(options.depth)});
}

Manifold<double> any_contact(const ShapeRef& a, const ShapeRef& b, const ContactOptions& options) {
  require_convex_pair(a, b);
  return table_contact(a, b, checked_request(a, b, options));
}

Manifolds any_contacts(const ShapeRef& a, const ShapeRef& b, const ContactOptions& options) {
  return sorted_contacts(a, b, checked_request(a, b, options));
}

std::vector<IndexPair> any_intersecting_triangles(const ShapeRef& a, const ShapeRef& b,
                                                  const TrianglePairOptions& options) {
  const TreePair trees(a, b);
  if (trees.kernels == nullptr)
    throw Error("intersecting_triangles takes two meshes or deformables");
  require_poses(a, b);
  const StatsScope counting(options.stats);
  std::vector<IndexPair> pairs =
      with_hints(trees.first, trees.second, nullptr, options.front,
                 [&](const TraversalHints& hints) { return trees.meeting_pairs(hints); });
  sort_polling(pairs);
  return pairs;
}

}  // namespace abut::detail
