#include <abut/query/ccd/first_contact.hpp>
#include <abut/query/composite/pair_kernels.hpp>
#include <abut/query/composite/tree_pairs.hpp>
#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/query/overlap/depth.hpp>

namespace abut::detail {
namespace {

bool convex_pair_intersects(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request) {
  return table_intersects(a, b, request.margin, request.cache);
}

Distance<double> convex_pair_distance(const ShapeRef& a, const ShapeRef& b,
                                      const DistanceRequest& request) {
  return table_distance(a, b, request.max_distance, request.cache, request.depth != Depth::kNone);
}

Manifolds convex_pair_contacts(const ShapeRef& a, const ShapeRef& b,
                               const ContactsRequest& request) {
  const Manifold<double> manifold = table_contact(a, b, request);
  return manifold ? Manifolds{manifold} : Manifolds{};
}

bool reversed_intersects(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request) {
  return pair_intersects(b, a, request);
}

Distance<double> reversed_distance(const ShapeRef& a, const ShapeRef& b,
                                   const DistanceRequest& request) {
  return mirrored(kernels_for(b, a).distance(b, a, request));
}

Manifolds reversed_contacts(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request) {
  Manifolds manifolds = pair_contacts(b, a, request);
  for (Manifold<double>& manifold : manifolds) mirror(manifold);
  return manifolds;
}

FirstContact<double> reversed_first_contact(const SweptShape& a, const SweptShape& b,
                                            const TimeInterval& interval) {
  FirstContact<double> first = pair_first_contact(b, a, interval);
  first.gap = mirrored(first.gap);
  return first;
}

/// One order of each pair has kernels. The other swaps the shapes and mirrors the result.
constexpr PairKernels kReversed = {reversed_intersects, reversed_distance, reversed_contacts,
                                   reversed_first_contact};
constexpr PairKernels kConvex = {convex_pair_intersects, convex_pair_distance, convex_pair_contacts,
                                 convex_first_contact};
constexpr PairKernels kUnbounded = {convex_pair_intersects, convex_pair_distance,
                                    convex_pair_contacts, unbounded_first_contact};

/// These serve any composite.
constexpr PairKernels kPieces = {pieces_intersect, pieces_distance, composite_contacts,
                                 pieces_first_contact};
constexpr PairKernels kSurface = {surface_intersects, surface_distance, composite_contacts,
                                  pieces_first_contact};

/// These are tuned for one pair of types.
constexpr PairKernels kOnConvex = {surface_intersects, surface_distance, surface_convex_contacts,
                                   surface_convex_first_contact};
constexpr PairKernels kMeshes = {trees_intersect, mesh_pair_distance, composite_contacts,
                                 mesh_pair_first_contact, &kMeshTrees};
constexpr PairKernels kDeformables = {trees_intersect, element_pair_distance, composite_contacts,
                                      pieces_first_contact, &kDeformableTrees};
constexpr PairKernels kSoftMesh = {trees_intersect, element_pair_distance, composite_contacts,
                                   pieces_first_contact, &kDeformableMeshTrees};

/// A cell whose second shape is unbounded, and is cast against as a box.
constexpr PairKernels by_proxy_box(const PairKernels& cell) {
  return {cell.intersects, cell.distance, cell.contacts, proxy_box_first_contact};
}

constexpr int kKinds = static_cast<int>(ShapeKind::kUnbounded) + 1;

// clang-format off
constexpr PairKernels kTable[kKinds][kKinds] = {
  //               composite  cloud      deformable    surface    mesh       convex     unbounded
  /* composite  */ {kPieces,   kPieces,   kPieces,      kPieces,   kPieces,   kPieces,   by_proxy_box(kPieces)},
  /* cloud      */ {kReversed, kPieces,   kPieces,      kPieces,   kPieces,   kPieces,   by_proxy_box(kPieces)},
  /* deformable */ {kReversed, kReversed, kDeformables, kPieces,   kSoftMesh, kPieces,   by_proxy_box(kPieces)},
  /* surface    */ {kReversed, kReversed, kReversed,    kPieces,   kPieces,   kOnConvex, by_proxy_box(kSurface)},
  /* mesh       */ {kReversed, kReversed, kReversed,    kReversed, kMeshes,   kOnConvex, by_proxy_box(kSurface)},
  /* convex     */ {kReversed, kReversed, kReversed,    kReversed, kReversed, kConvex,   by_proxy_box(kConvex)},
  /* unbounded  */ {kReversed, kReversed, kReversed,    kReversed, kReversed, kReversed, kUnbounded}};
// clang-format on

}  // namespace

const PairKernels& kernels_for(const ShapeRef& a, const ShapeRef& b) {
  return kTable[static_cast<int>(a.kind())][static_cast<int>(b.kind())];
}

bool pair_intersects(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request) {
  return kernels_for(a, b).intersects(a, b, request);
}

Distance<double> pair_distance(const ShapeRef& a, const ShapeRef& b,
                               const DistanceRequest& request) {
  const Distance<double> gap = kernels_for(a, b).distance(a, b, request);
  if (gap.distance > 0 || request.depth == Depth::kPieces) return gap;
  return request.depth == Depth::kNone ? without_depth(gap) : whole_depth(a, b, gap);
}

}  // namespace abut::detail
