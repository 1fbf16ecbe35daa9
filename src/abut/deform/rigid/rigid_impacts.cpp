#include <abut/deform/rigid/face_parts.hpp>
#include <abut/deform/rigid/part_impacts.hpp>
#include <abut/narrow/triangle/filter.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/composite/facets.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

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

/// The box around a deformable's whole step, from its centre.
Box<double> swept_box(const VertexPaths& body) {
  return as_box(grown(shifted(body.swept, -body.center), body.topology.max_thickness));
}

/// The features of a deformable against a rigid actor. Places are from the deformable's centre.
class RigidSweep {
 public:
  RigidSweep(const RigidPairing& pairing, const SceneRequest& request)
      : pairing_(pairing),
        body_(pairing.body),
        rigid_(pairing.rigid),
        request_(request),
        motion_(rigid_.start, rigid_.end, body_.center),
        to_local_(inverse(motion_.start)),
        size_(min(body_.start_radius, resting_size(rigid_.ref()))),
        displacement_(greatest_displacement(motion_, swept_box(body_))),
        planes_(body_, pairing.faces, rigid_.at_start(), request.executor) {
    if (request.initial == Initial::kSkipSeparating) gather_rests();
  }

  /// Calls `visit(index, corners)`, from any thread, with each of the pairing's faces.
  template <class Visit>
  void for_faces(const Visit& visit) const {
    const std::vector<Corners>& faces = body_.topology.faces().corners;
    parallel_each(request_.executor, pairing_.faces.size(), 64,
                  [&](std::size_t index) { visit(index, faces[pairing_.faces[index]]); });
  }

  /// The first contact of a face, an edge or a vertex.
  FeatureContact first_contact(const Corners& corners) const {
    if (stays_clear(corners)) return {};
    const DeformingTriangle element = element_of(corners);
    const std::optional<Rests> own = rests_for(corners);
    const RestingQuery query = {motion_, thickness_of(corners), size_, own ? *own : shared_rests_};
    FirstContact<double> first;
    for_pieces(element, query.margin, [&](const SweptShape& piece) {
      const FirstContact<double> contact =
          deforming_first_contact(element, piece, query, request_.initial);
      // Of the pieces that it starts in contact with, the nearest has the true normal.
      if (std::pair(contact.time, contact.gap.distance) < std::pair(first.time, first.gap.distance))
        first = contact;
    });
    if (first.time > 0 && starts_inside(corners)) {
      const ShapeRef shape = {*rigid_.shape, motion_.start * rigid_.own_pose};
      first = {0, pair_distance({AnyProxy<double>(Sphere<double>{element.start.a, 0}), {}}, shape)};
    }
    if (!first.hit()) return {};
    FeatureImpact features = {.hit = true,
                              .time = first.time,
                              .normal = first.gap.normal,
                              .point = first.gap.point_b + body_.center,
                              .converged = first.converged};
    locate(features, corners, element.at(first.time), first.gap.point_a);
    return {pairing_.actors, features, first.gap.distance - query.margin};
  }

 private:
  bool stays_clear(const Corners& corners) const {
    return planes_.stays_beyond(corners,
                                resting_reach(thickness_of(corners), size_) + displacement_);
  }

  Rests own_rests(const Corners& corners) const {
    Rests found;
    const DeformingTriangle element = element_of(corners);
    const RestingQuery query = {motion_, thickness_of(corners), size_, shared_rests_};
    for_pieces(element, query.margin,
               [&](const SweptShape& piece) { RestingPair(element, piece, query).gather(found); });
    return found;
  }

  /// Finds where the body rests on the actor. The rests are added in the order of the faces, so
  /// that the threads make no difference.
  void gather_rests() {
    std::vector<Rests> found(pairing_.faces.size());
    for_faces([&](std::size_t index, const Corners& corners) {
      if (!stays_clear(corners)) found[index] = own_rests(corners);
    });
    for (const Rests& own : found) {
      for (const Rest& rest : own) {
        // The lift of a face that is buried would take the others through whatever is thinner.
        const bool is_buried = rest.levels.base < -2 * rest.levels.slack;
        has_buried_faces_ = has_buried_faces_ || is_buried;
        if (!is_buried) shared_rests_.add(with_thickness(rest, greatest_thickness()));
      }
    }
  }

  /// The rests that a feature is judged by, unless those are the shared ones as they stand.
  std::optional<Rests> rests_for(const Corners& corners) const {
    const double thickness = thickness_of(corners);
    if (request_.initial != Initial::kSkipSeparating) return {};
    if (!has_buried_faces_ && thickness == greatest_thickness()) return {};
    Rests rests = own_rests(corners);
    for (const Rest& shared : shared_rests_) {
      const Rest rest = with_thickness(shared, thickness);
      if (rest.levels.dip() > 0 || shared.levels.dip() <= 0) rests.add(rest);
    }
    return rests;
  }

  /// A rest that is as deep as `rest`, as a share of another thickness.
  Rest with_thickness(const Rest& rest, double thickness) const {
    const RestLevels<double>& old = rest.levels;
    if (thickness == old.margin) return rest;
    const double share = old.margin > 0 ? max(old.base, 0) / old.margin : 1;
    const double floor = max(old.slack - kRestingSlack<double> * (size_ + old.margin), 0) / 32;
    return {rest.normal, {share * thickness + min(old.base, 0), thickness, size_, floor}};
  }

  double thickness_of(const Corners& corners) const {
    return body_.topology.thickness(corners) + request_.thickness;
  }
  double greatest_thickness() const { return body_.topology.max_thickness + request_.thickness; }

  DeformingTriangle element_of(const Corners& corners) const {
    return {shifted(body_.at_start(corners), -body_.center),
            shifted(body_.at_end(corners), -body_.center)};
  }

  template <class Visit>
  void for_pieces(const DeformingTriangle& element, double thickness, const Visit& visit) const {
    const Box<double> path = as_box(merge(bounds(element.start), bounds(element.at(1))));
    const double reach = thickness + element.noise + greatest_displacement(motion_, path);
    convex_pieces_in(rigid_.ref(), {transformed(path, to_local_), reach},
                     [&](const ShapeRef& piece) { visit(SweptShape{piece, motion_}); });
  }

  /// Whether the element counts because its first vertex is inside the actor. With
  /// `skip_separating`, the step must also leave that vertex deeper.
  bool starts_inside(const Corners& corners) const {
    const Vec3<double>& vertex = body_.start[corners[0]];
    const ShapeRef shape = rigid_.at_start();
    if (request_.initial == Initial::kReport) return shape_contains(shape, vertex);
    if (request_.initial != Initial::kSkipSeparating || !may_enclose(shape) ||
        !shape_contains(shape, vertex))
      return false;
    const RestLevels<double> levels(shape_signed_distance(shape, vertex), 0, size_,
                                    kDoubleSlack * sum_norm(vertex));
    return shape_signed_distance(rigid_.at_end(), body_.end[corners[0]]) < levels.deepest;
  }

  const RigidPairing& pairing_;
  const VertexPaths& body_;
  const Actor& rigid_;
  const SceneRequest& request_;
  Motion<double> motion_;
  Pose<double> to_local_;
  double size_;
  double displacement_;
  VertexPlanes planes_;
  /// Those of the faces that are not buried, as if they had the greatest thickness.
  Rests shared_rests_;
  bool has_buried_faces_ = false;
};

}  // namespace

RoundedBox rigid_region(const VertexPaths& body, const Actor& rigid, double distance) {
  const Box<double> swept = swept_box(body);
  const double reach =
      distance + greatest_displacement(Motion<double>(rigid.start, rigid.end, body.center), swept);
  const auto [box, radius] =
      box_around(rigid.at_start(), swept.center + body.center, norm(swept.half_extents) + reach);
  return {box, radius + reach};
}

void find_rigid_impacts(const RigidPairing& pairing, const SceneRequest& request,
                        FeatureCollector& out) {
  if (pairing.faces.empty()) return;
  const RigidSweep sweep(pairing, request);
  if (out.keeps_all()) {
    const auto first_contact = [&](const Corners& corners) { return sweep.first_contact(corners); };
    return add_part_impacts(pairing, first_contact, request.executor, out);
  }
  sweep.for_faces([&](std::size_t /*index*/, const Corners& corners) {
    if (const FeatureContact contact = sweep.first_contact(corners); contact.features.hit)
      out.add(contact);
  });
}

std::vector<std::int32_t> passing_faces(const RigidPairing& pairing, const SceneRequest& request) {
  std::vector<std::int32_t> faces = pairing.faces;
  // Through a hole, a face can get inside with no contact on the way.
  if (faces.empty() || has_holes(pairing.rigid.ref())) return faces;
  const RigidSweep sweep(pairing, request);
  sweep.for_faces([&](std::size_t index, const Corners& corners) {
    if (!sweep.first_contact(corners).features.hit) faces[index] = kNoIndex;
  });
  std::erase(faces, kNoIndex);
  return faces;
}

}  // namespace abut::detail
