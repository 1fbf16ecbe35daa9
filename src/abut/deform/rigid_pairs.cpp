#include <abut/deform/rigid_pairs.hpp>
#include <abut/narrow/triangle/filter.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/composite/facets.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

#include <map>

namespace abut::detail {
namespace {

/// A triangle whose corners move in straight lines, as `conservative_advancement` takes a mover.
struct DeformingTriangle {
  Triangle<double> start;
  Triangle<double> velocity;
  double noise;

  DeformingTriangle(const Triangle<double>& from, const Triangle<double>& to)
      : start(from),
        velocity{to.a - from.a, to.b - from.b, to.c - from.c},
        noise(kNoise<double> * (sum_norm(from.a) + bounding_radius(from) + sum_norm(velocity.a) +
                                bounding_radius(velocity))) {}

  const DeformingTriangle& mover() const { return *this; }
  static bool turns() { return true; }

  static Distance<double> distance(const Triangle<double>& now, const ShapeRef& other,
                                   Cache& cache) {
    return table_distance({AnyProxy<double>(now), {}}, other, kInfinity<double>, &cache);
  }

  Triangle<double> at(double time) const {
    return {start.a + velocity.a * time, start.b + velocity.b * time, start.c + velocity.c * time};
  }

  struct LeadingSide {
    Vec3<double> heights;
    Vec3<double> rates;

    Approach<double> leading_at(double time) const {
      const Vec3<double> later = heights + rates * time;
      const int corner = largest_axis(later - uniform(min_component(later)));
      return {heights[corner], rates[corner], 0};
    }
  };

  LeadingSide leading_side(const Triangle<double>& now, const Vec3<double>& normal) const {
    return {heights(now, normal), heights(velocity, normal)};
  }
};

/// Fills in which vertices make up `point`, which lies on `triangle`.
void locate(FeatureImpact& features, const Corners& corners, const Triangle<double>& triangle,
            const Vec3<double>& point) {
  const StencilPoint nearest = nearest_in(
      FeatureKind::kVertexFace,
      Stencil::of(FeatureKind::kVertexFace, {point, triangle.a, triangle.b, triangle.c}));
  const double shares[] = {max(1 - nearest.u - nearest.v, 0), nearest.u, nearest.v};
  features.kind = FeatureKind::kRigid;
  for (int k = 0; k < 3; ++k) {
    const auto slot = std::find_if(features.vertices, features.vertices + 3,
                                   [&](std::int32_t vertex) {
                                     return vertex == kNoIndex || vertex == corners[k];
                                   }) -
                      features.vertices;
    features.vertices[slot] = corners[k];
    features.weights[slot] -= shares[k];
  }
}

/// Calls `visit(corners)` for the features whose boxes may come within `distance` of `box`.
template <template <class> class Volume, class Visit>
void features_near(const FeatureTree<Volume>& tree, const DeformableData& body,
                   const Box<double>& box, double distance, Executor* executor,
                   const Visit& visit) {
  struct NearSearch {
    enum : bool { kOrdered = false };  // NOLINT(performance-enum-size)
    float limit;
    Box<Floats> box;
    const FeatureTree<Volume>& tree;
    std::vector<Corners> found;

    ABUT_INLINE Floats keys(const Aabb<Floats>& volumes) const {
      return distance2_bound(as_box(volumes), box);
    }
    ABUT_INLINE Floats keys(const MovingBox<Floats>& volumes) const {
      return keys(merge(volumes.start, volumes.end));
    }
    void leaf(int index) {
      const auto& own = tree.leaves[index];
      for (const int lane : LanesOf(own.used & bits(keys(own.boxes) < Floats(limit))))
        found.push_back(own.corners(lane));
    }
  };
  const Box<double> local = {box.center - body.center, box.half_extents, box.axes};
  const double padding =
      kSkewSlack * (distance + sum_norm(local.center) + sum_norm(local.half_extents)) +
      body.padding();
  NearSearch search = {
      square(static_cast<float>(distance + padding)), splat<Floats>(local), tree, {}};
  traverse(tree, search);
  parallel_each(executor, search.found.size(), 64, [&](std::size_t i) { visit(search.found[i]); });
}

/// Calls `visit(piece)` for the bounded convex pieces of `shape` that may be within `region`.
void convex_pieces_in(const ShapeRef& shape, const RoundedBox& region, PieceUse visit) {
  shape.visit([&](const AnyProxy<double>& /*convex*/) { visit(shape); },
              [&](const Unbounded auto& /*convex*/) {
                const double radius = norm(region.box.half_extents) + region.radius;
                visit({bounded_proxy_near(shape, region.box.center, radius), {}});
              },
              [&](const Composite& composite) {
                for_pieces_near(composite, shape.pose, region, Collector(0),
                                [&](std::int32_t /*index*/, const ShapeRef& piece) {
                                  convex_pieces_in(piece, region, visit);
                                });
              });
}

/// How far a rigid motion can move, relative to itself, whatever lies in `box`.
double greatest_displacement(const Motion<double>& motion, const Box<double>& box) {
  const double travel = norm(motion.travel);
  return travel + (motion.angle + motion.skew) *
                      (norm(box.center - motion.start.position) + norm(box.half_extents) + travel);
}

FirstContact<double> deforming_first_contact(const DeformingTriangle& element,
                                             const SweptShape& piece, const RestingQuery& query,
                                             Initial initial) {
  const auto cast = [&](const SweptShape& ground) {
    return advance(element, ground, {0, 1, query.margin});
  };
  FirstContact<double> contact = cast(piece);
  if (!contact.hit() || initial == Initial::kReport) return contact;
  if (initial == Initial::kSkipSeparating)
    return RestingPair(element, piece, query).judge(contact, cast);
  if (contact.time > 0 || !contact.converged) return contact;
  if (initial == Initial::kSkip || contact.gap.distance <= 0) return {};
  contact = advance(element, piece, {0, 1, contact.gap.distance / 2});
  return contact.time > 0 ? contact : FirstContact<double>{};
}

/// The elements of a deformable against a rigid actor. Places are from the deformable's centre.
class RigidSweep {
 public:
  RigidSweep(const FeatureTrees<MovingBox>& body, const Actor& rigid, const SceneRequest& request)
      : body_(body),
        data_(body.body),
        rigid_(rigid),
        request_(request),
        motion_(rigid.start, rigid.end, data_.center),
        to_local_(inverse(motion_.start)),
        size_(min(data_.radius, resting_size(rigid.shape))) {}

  /// Calls `visit(corners)`, from any thread, with each element that may touch the actor.
  template <class Visit>
  void for_elements(const Visit& visit) const {
    const MovingBox<double> whole = get_lane<double>(body_.faces.root().node->volumes, 0);
    const Box<double> swept = as_box(merge(whole.start, whole.end));
    const double displacement = greatest_displacement(motion_, swept);
    const auto [box, radius] = box_around(rigid_.at_start(), swept.center + data_.center,
                                          norm(swept.half_extents) + displacement);
    features_near(body_.faces, data_, box, radius + displacement + request_.thickness,
                  request_.executor, visit);
  }

  /// Finds where the body rests on the actor. The rests are added in the order of the elements, so
  /// that the threads make no difference.
  void gather_rests() {
    std::mutex adding;
    std::map<Corners, Rests> found;
    for_elements([&](const Corners& corners) {
      const DeformingTriangle element = element_of(corners);
      Rests own;
      const RestingQuery query = query_for(corners);
      for_pieces(element, query.margin,
                 [&](const SweptShape& piece) { RestingPair(element, piece, query).gather(own); });
      if (own.begin() == own.end()) return;
      const std::scoped_lock lock(adding);
      found[corners] = std::move(own);
    });
    for (const auto& [corners, own] : found) {
      for (const Rest& rest : own) rests_.add(rest);
    }
  }

  FeatureImpact first_impact(const Corners& corners) const {
    const DeformingTriangle element = element_of(corners);
    const RestingQuery query = query_for(corners);
    FirstContact<double> first;
    for_pieces(element, query.margin, [&](const SweptShape& piece) {
      const FirstContact<double> contact =
          deforming_first_contact(element, piece, query, request_.initial);
      if (contact.time < first.time) first = contact;
    });
    if (first.time > 0 && starts_inside(corners)) {
      const Vec3<double>& point = element.start.a;
      first = {0, {0, point, point, normalized(point - motion_.start.position)}};
    }
    if (!first.hit()) return {};
    FeatureImpact features = {.hit = true,
                              .time = first.time,
                              .normal = first.gap.normal,
                              .point = first.gap.point_b + data_.center,
                              .converged = first.converged};
    locate(features, corners, element.at(first.time), first.gap.point_a);
    return features;
  }

 private:
  DeformingTriangle element_of(const Corners& corners) const {
    const Triangle<double> end = {body_.next[corners[0]], body_.next[corners[1]],
                                  body_.next[corners[2]]};
    return {shifted(data_.triangle(corners), -data_.center), shifted(end, -data_.center)};
  }

  RestingQuery query_for(const Corners& corners) const {
    return {motion_, data_.topology->thickness(corners) + request_.thickness, size_, rests_};
  }

  template <class Visit>
  void for_pieces(const DeformingTriangle& element, double thickness, const Visit& visit) const {
    const Box<double> path = as_box(merge(bounds(element.start), bounds(element.at(1))));
    const double reach = thickness + element.noise + greatest_displacement(motion_, path);
    convex_pieces_in(rigid_.shape, {transformed(path, to_local_), reach},
                     [&](const ShapeRef& piece) { visit(SweptShape{piece, motion_}); });
  }

  /// Whether the element counts because its first vertex is inside the actor. With
  /// `skip_separating`, the step must also leave that vertex deeper.
  bool starts_inside(const Corners& corners) const {
    const Vec3<double>& vertex = data_.vertices[corners[0]];
    const ShapeRef shape = rigid_.at_start();
    if (request_.initial == Initial::kReport) return shape_contains(shape, vertex);
    if (request_.initial != Initial::kSkipSeparating || !may_enclose(shape) ||
        !shape_contains(shape, vertex))
      return false;
    const ShapeRef last = {shape.shape, rigid_.end * rigid_.shape.pose};
    const RestLevels<double> levels(shape_signed_distance(shape, vertex), 0, size_,
                                    kDoubleSlack * sum_norm(vertex));
    return shape_signed_distance(last, body_.next[corners[0]]) < levels.deepest;
  }

  const FeatureTrees<MovingBox>& body_;
  const DeformableData& data_;
  const Actor& rigid_;
  const SceneRequest& request_;
  Motion<double> motion_;
  Pose<double> to_local_;
  double size_;
  Rests rests_;
};

}  // namespace

void find_rigid_impacts(const FeatureTrees<MovingBox>& body, const Actor& rigid, IndexPair actors,
                        const SceneRequest& request, FeatureCollector& out) {
  if (body.faces.empty()) return;
  RigidSweep sweep(body, rigid, request);
  if (request.initial == Initial::kSkipSeparating) sweep.gather_rests();
  sweep.for_elements([&](const Corners& corners) {
    if (const FeatureImpact impact = sweep.first_impact(corners)) out.add({actors, impact});
  });
}

void find_rigid_proximities(const FeatureTrees<Aabb>& body, const Actor& rigid, IndexPair actors,
                            const SceneRequest& request, double margin, FeatureCollector& out) {
  const DeformableData& data = body.body;
  const ShapeRef shape = rigid.at_start();
  const auto [box, radius] =
      box_around(shape, data.center, data.radius + margin + request.thickness);
  for (const auto& [tree, corner_count] :
       {std::pair(&body.vertices, 1), {&body.edges, 2}, {&body.faces, 3}}) {
    features_near(*tree, data, box, radius + margin + request.thickness, request.executor,
                  [&, count = corner_count](const Corners& corners) {
                    if (count == 3 && repeats_a_corner(corners)) return;
                    const Triangle<double> triangle = data.triangle(corners);
                    const double thickness = data.topology->thickness(corners) + request.thickness;
                    const Distance<double> gap = pair_distance(
                        {element_proxy(corners, triangle), {}}, shape, {margin + thickness});
                    if (gap.distance == kInfinity<double>) return;
                    FeatureImpact features = {
                        .hit = true, .time = 0, .normal = gap.normal, .point = gap.point_b};
                    locate(features, corners, triangle, gap.point_a);
                    // On its rim, the nearest point belongs to a smaller feature.
                    if (*std::max_element(features.weights, features.weights + count) > -kRimWeight)
                      return;
                    out.add({actors, features, gap.distance - thickness});
                  });
  }
}

}  // namespace abut::detail
