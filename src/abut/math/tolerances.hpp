// The tolerances of math/, shapes/, narrow/ and cuda/.
//
// Every tolerance is a ratio: of a length to the size of the shapes, or of two unit vectors. Where
// a kernel takes a small multiple of one, such as `2 * noise`, the factor counts roundings.
#pragma once

#include <abut/math/scalar.hpp>

namespace abut::detail {

// ---- Rounding ----

/// How far a pose's axes may be from unit length and from right angles.
inline constexpr float kRigidTolerance = 1e-6F;

/// Covers the change in a length, and the skew of a box, that two such poses can cause together.
inline constexpr float kSkewSlack = 32 * kRigidTolerance;

/// Covers a chain of `float` operations on coordinates of at most 1: 32 roundings.
inline constexpr float kFloatSlack = 0x1p-19F;

/// Covers such a chain in `double`.
inline constexpr double kDoubleSlack = 0x1p-48;

/// The rounding in a convex query. Shapes nearer than this count as touching.
template <class Real>
inline constexpr Real kNoise = by_precision<Real>(4 * FLT_EPSILON, 8 * DBL_EPSILON);

/// A length below this is too short to have a direction. Such a gap gives no normal, and such an
/// edge of a supporting face is a vertex.
template <class Real>
inline constexpr Real kTouching = by_precision<Real>(0x1p-19F, 0x1p-42);

/// Two vectors are parallel to within rounding if the sine of their angle is below this.
template <class Real>
inline constexpr ScalarOf<Real> kParallelSine = 8 * kEpsilon<Real>;

/// The error of a 2 by 2 and a 3 by 3 determinant of differences, relative to its permanent. Beyond
/// it, the sign needs no exact arithmetic.
inline constexpr double kOrient2dError = 2 * DBL_EPSILON;
inline constexpr double kOrient3dError = 5 * DBL_EPSILON;

// ---- Guards against underflow and overflow, which alone are not ratios ----

/// The least padding of a `float` filter, as a length. Its square does not underflow.
inline constexpr float kLeastPadding = 1e-18F;

/// More than a product that underflows can lose, even when a third factor multiplies it.
inline constexpr double kUnderflowBound = 1e-230;

/// A divisor in place of zero, which leaves room for a numerator in the hundreds.
template <class Real>
inline constexpr Real kLeastDivisor = by_precision<Real>(1e-36F, 1e-300);

/// The least width of a Morton grid. Dividing the number of cells by it stays finite.
inline constexpr double kLeastMortonWidth = 1e-290;

/// Stands for an infinite coordinate in a product that must stay finite.
inline constexpr double kHugeCoordinate = 1e300;

// ---- Closed forms and SAT ----

/// Within this of contact, nearly parallel edges can mislead the quick form of SAT, and the step
/// between two witness points is too short to be the normal.
template <class Real>
inline constexpr Real kNearContact = by_precision<Real>(1e-3F, 1e-5);

/// A corner that is this much deeper than the others holds the witness point, although rounding may
/// have tilted the normal.
template <class Real>
inline constexpr Real kClearLead = by_precision<Real>(1e-2F, 2e-4);

/// The least radius of an ellipsoid, and the least coordinate of a point in its frame. Zero would
/// be a case of its own.
inline constexpr double kLeastEllipsoidLength = 1e-17;

/// An edge that crosses a triangle's plane this near to the triangle pierces it.
template <class Real>
inline constexpr Real kPiercingSlack = 64 * kEpsilon<Real>;

// ---- Rays ----

/// A ray kernel answers only for a ray that is this far from grazing the shape and from starting on
/// it, as a share of the shape's size and distance. The rest are clipped with a touching tolerance.
inline constexpr double kClearPassage = 0x1p-36;

/// Below this cosine with the normal, a ray runs along a surface, and where it crosses is noise.
inline constexpr double kLeastRayCosine = 1e-6;

/// A ray kernel takes lengths from this to its inverse, so that no product of four overflows.
inline constexpr double kLeastRayLength = 1e-50;

/// A ray stands still along an axis where it has less than this share of its speed.
inline constexpr double kStillRay = 1e-30;

/// The planes of a hull that are this near to a ray's rough entry may give the precise one.
inline constexpr float kNearHullPlane = 64 * kFloatSlack;

/// A hull's triangle gives a plane for rays only if no vertex is farther above it than this.
inline constexpr double kHullPlaneError = 0x1p-42;

/// A hull has planes for rays only if they reach no farther beyond it than this share of its size.
inline constexpr double kHullPlaneOverhang = 1e-9;

/// Triangles tie for a ray's hit only if they are this near to it, as a share of its distance.
inline constexpr double kRayTie = 0x1p-40;

/// In errors of a hit: the step to the side from which tied triangles are seen in their true order.
inline constexpr double kTieSidestep = 64;

// ---- GJK and EPA ----

/// Iteration on a curved shape stops once its bounds on the distance are this close.
template <class Real>
inline constexpr Real kCurvedAccuracy = by_precision<Real>(0x1p-18F, 0x1p-31);

/// A face of the simplex has no area if the sine of its angle is below this.
template <class Real>
inline constexpr Real kFlatSimplexSine = 4 * kNoise<Real>;

/// GJK refuses a step that multiplies the squared distance by more than this. A smaller rise is
/// rounding, and may hide real progress.
inline constexpr double kGjkMostRise = 1.01;

/// In stopping tolerances: how far the gap along GJK's normal may fall short of the distance.
inline constexpr int kGjkNormalSlack = 4096;

/// In stopping tolerances: a distance below this may be an overlap, unless an axis shows a gap.
inline constexpr int kGjkUnprovenGap = 16;

/// Across a gap below these, the best separating axis is a better normal than the simplex's nearest
/// point. The first is in stopping tolerances.
inline constexpr int kGjkNoisyTolerances = 64;
inline constexpr double kGjkNoisyGap = 1e-9;
inline constexpr double kGjkNoisyCurvedGap = 5e-5;

/// EPA snaps its points to the last place of a number this large, so their differences are exact.
inline constexpr double kEpaSnapMagnitude = 256;

/// The half-widths, in radians, of the windows that `refine_depth` searches in turn.
inline constexpr double kRefineWideWindow = 0.2;
inline constexpr double kRefineNarrowWindow = 0.03;
inline constexpr double kRefineLastWindow = 5e-4;

/// A best direction beyond this share of the window's half-width is at its border.
inline constexpr double kRefineBorder = 0.7;

/// A local optimum whose depth is within this of the best is worth a fine search.
inline constexpr double kRefineContender = 1e-3;

// ---- The float pre-pass ----

/// The error of a point of a `MinkowskiF32`, with room for that of a plane through three.
inline constexpr float kPointErrorF32 = 0x1p-20F;

/// The error of a gap in a `MinkowskiF32`, whose heights give up their last five bits.
inline constexpr float kGapErrorF32 = 0x1p-16F;

/// Float GJK stops once its bounds are this close, or the origin is this near to the simplex.
inline constexpr float kGjkConvergedF32 = kGapErrorF32 / 8;
inline constexpr float kGjkTouchingF32 = kGapErrorF32 / 16;

/// A face of the float simplex has no area if the squared sine of its angle is below this.
inline constexpr float kFlatSimplexSine2F32 = 1e-9F;

/// A new vertex of float EPA sees the faces that it is more than this above.
inline constexpr float kVisibleHeightF32 = 0x1p-24F;

/// A face of float EPA whose plane has a larger error is too thin for even `double` to place.
inline constexpr float kMostFaceErrorF32 = 0x1p-10F;

// ---- Newton's method on curved shapes ----

/// Newton's method takes a rim to be no more sharply curved, as seen along the axis, than this.
inline constexpr double kLeastBulge = 1e-4;

/// An axis within this squared sine of a disk's own may be that axis exactly.
inline constexpr double kNearDiskAxis = 0.1;

/// Float GJK and EPA hand over to it once their bounds are within this share of each other.
inline constexpr float kRoughStart = 0.7F;

// ---- Manifolds ----

/// A face whose normal has less than this along the contact normal is seen edge-on.
inline constexpr float kEdgeOn = 0.05F;

/// A corner with a smaller sine than this makes a face a sliver. An edge at a smaller angle to the
/// contact normal is seen end-on.
template <class Real>
inline constexpr Real kSliverSine = by_precision<Real>(1e-3F, 1e-5);

/// Two edges touch along a stretch, and not in one point, if they are this close to one line, as a
/// share of the shorter. A contact may be that far from one of them. Where a shape is round, its
/// surface falls away only slowly beside the edge, and the wider figure holds.
template <class Real>
inline constexpr Real kCollinearEdges = by_precision<Real>(1e-3F, 5e-7);
inline constexpr float kCollinearRoundEdges = 1e-3F;

/// A capsule is seen end-on if the squared sine between its axis and the normal is below this.
inline constexpr float kCapsuleEndOn = 0.25F;

/// The weight of a hull face's own direction beside the slope of its edges, so it only breaks ties.
inline constexpr double kFaceTieBreak = 1e-6;

/// The tilt, in radians, of the directions that find the corners of a face from a support function.
inline constexpr double kFaceSamplingTilt = 0.04;

/// Two support points that are this close are one corner.
template <class Real>
inline constexpr Real kSameSupportPoint = 16 * kTouching<Real>;

/// A contact this near to an edge or a vertex, as a share of the smaller face, takes its id.
inline constexpr float kFeatureTolerance = 1e-3F;

/// In those tolerances: contacts that are this close are welded even if their depths differ.
inline constexpr int kWeldDistance = 8;

/// In those tolerances: the depth that a manifold may lose when it is cut down to a few contacts.
inline constexpr float kReducedDepthLoss = 1.0F / 64;

/// When a manifold is cut down, a contact displaces an earlier one only if its squared distance
/// from those kept is this many times greater. Near ties then do not flicker.
inline constexpr double kReductionHysteresis = 1.03;

/// On a curved shape, contacts whose depths differ by less than this are equally deep.
inline constexpr double kCurvedDepthSlack = 1e-7;

// ---- Batches in lanes ----

/// A lane decides only by a lead of this much, which rounding cannot turn round in a single call.
inline constexpr double kLaneLead = 1e-9;

/// The lead by which a corner must be inside or outside a side, for a lane to clip.
inline constexpr double kCrossingLead = 1e-6;

/// Two axes of SAT tie if their gaps are this close. It covers axes across nearly parallel edges.
/// The second is for a pair that has none.
inline constexpr double kAxisTie = 1e-7;
inline constexpr double kSteadyAxisTie = 1e-10;

/// The lead by which SAT decides in `float`. It also covers `kSkewSlack` and `kNearContact`.
inline constexpr float kLaneLeadF32 = 1e-4F;

/// That takes sizes from this to its inverse.
inline constexpr float kLeastLaneSizeF32 = 1e-4F;

/// Axes that tie are one and the same if no coordinate differs by more than this.
inline constexpr double kSameAxis = 8 * DBL_EPSILON;

/// An axis across two edges is too noisy for a lane if the sine of their angle is below this. The
/// second is for an edge of a box, in whose frame the axis is exact.
inline constexpr double kLeastAxisSine = 0.02;
inline constexpr double kLeastBoxAxisSine = 1e-4;

/// In stopping tolerances: how far GJK's bounds may stay apart in a lane that can go no further.
inline constexpr double kLaneGjkSlack = 4;

/// In their sizes: how far two shapes may lie from the origins of their own frames, for a lane to
/// measure them. The rounding of their coordinates is then still within the error bound.
inline constexpr double kMostLaneOffset = 4;

/// Lanes take sizes from this to its inverse, so that no product of six lengths leaves the range.
inline constexpr double kLeastLaneSize = 1e-30;

// ---- Continuous collision detection ----

/// A contact is located to within this time, or else it is not `converged`.
template <class Real>
inline constexpr Real kTimeAccuracy = by_precision<Real>(1e-3F, 1e-6);

/// The share of a step that conservative advancement first gives up, where its root was too late.
inline constexpr double kFirstRetreat = 1e-4;

/// A cast of polytopes that do not turn stops once its bounds on the way to contact are this close.
template <class Real>
inline constexpr Real kLinearCastAccuracy = by_precision<Real>(0x1p-18F, 0x1p-36);

/// With `skip_separating`, shares of the smaller shape's size. A pair that is within the slack of
/// contact is resting, and may sink until it is that deep. Once deeper, it may sink by the creep.
template <class Real>
inline constexpr Real kRestingSlack = by_precision<Real>(1e-4F, 1e-6);
inline constexpr double kRestingCreep = 1e-9;

/// The rounding of a moving stencil's height along an axis.
inline constexpr double kStencilHeightError = 4 * DBL_EPSILON;

/// The rounding of a Bernstein coefficient of the coplanarity cubic.
inline constexpr double kCoplanarityError = 1024 * DBL_EPSILON;

/// In a stencil's roundings: a search that stops this near to contact has converged.
inline constexpr double kStencilContact = 256;

/// In a stencil's roundings: across a gap above this, a direction is fit to be the normal later.
inline constexpr double kStencilClearGap = 0x1p20;

/// Across a gap below this, a stencil's nearest point is too noisy to be the normal.
inline constexpr double kStencilNoisyGap = 0x1p-30;

/// Added to the length of a separating axis in `float`, whose square may have underflowed.
inline constexpr float kLeastAxisF32 = 1e-15F;

/// How far a state may stray from the step that its candidates were found for, as a share of the
/// largest deformable's radius. It covers vertices that were rounded to `float`.
inline constexpr double kCandidateRoom = 4 * kFloatSlack;

// ---- Hulls and bounding volumes ----

/// Points that spread less than this in a direction are flat in it.
inline constexpr double kFlatHull = 4 * kDoubleSlack;

/// Triangles of a hull that are this close to one plane form one face, so that a face whose corners
/// were rounded to `float` stays whole. Contacts between two such faces are within √2 times this of
/// the surfaces.
inline constexpr double kFaceFlatness = 7e-7;

/// The least cosine between the normals of those triangles, which keeps out a thin hull's far side.
inline constexpr double kFaceLeastCosine = 0.9;

/// A triangle with less than this area, doubled, starts no face.
inline constexpr double kFaceLeastArea = 1e-12;

/// Scales a direction, so that rounding cannot carry it past the last cell of a support table.
template <class Real>
inline constexpr Real kCellShrink = by_precision<Real>(1 - 0x1p-21F, 1 - 1e-12);

/// A vertex is left out of a cell only if another leads it by this, which covers the look-up.
inline constexpr double kCellLead = 1e-9;

/// A covariance below this share of the trace counts as zero. Bounding boxes need no more.
inline constexpr double kNegligibleCovariance = 1e-7;

/// A box along a hull's face replaces the best so far only with less than this share of its area.
inline constexpr double kBetterBoxArea = 0.95;

/// A point this far outside a plane of a k-DOP may still be one of its corners.
inline constexpr double kKdopCornerSlack = 1e-9;

/// The search for the smallest sphere stops once no point is farther outside it than this.
inline constexpr double kEnclosingSphereSlack = 1e-12;

// Trees

/// Covers the rounding of a coordinate of a body's box, and that of the narrow phase there.
inline constexpr double kBoxRounding = 64 * kDoubleSlack;

/// A direction's components are at least this large in a slab test, which keeps infinities out.
inline constexpr double kLeastSlabSpeed = 1e-12;

/// How far that can turn a ray, with room to spare.
inline constexpr float kSlabRayTilt = 1e-11F;

// Meshes

/// A length of this many times its rounding error has a direction that can serve as a normal.
inline constexpr double kClearOfRounding = 1e6;

/// A step off a triangle, as a share of its size, that leaves it and meets no other.
inline constexpr double kOffFace = 1e-7;

/// Below this share of its terms, the denominator of a solid angle is too noisy for a series.
inline constexpr double kLeastArctangentRun = 1e-4;

/// Below this share of their terms, both parts of a solid angle's tangent are mostly rounding.
inline constexpr double kLeastCapTangent = 1e-7;

/// A solid angle that is this close to deciding otherwise is left to the sum over the whole rim.
inline constexpr double kCapTie = 1e-5;

/// An edge whose faces bend by less than this sine is flat.
inline constexpr double kFlatCrease = 1e-7;

/// Within this of a BSP tree's plane, a point is on it.
inline constexpr double kBspThickness = 1e-9;

/// A direction with less than this along a BSP plane's normal never reaches the plane.
inline constexpr double kBspParallel = 1e-6;

// Composite shapes

/// The box that stands in for an unbounded shape is this many times as large as it must be.
inline constexpr double kProxyBoxGrowth = 1.01;

/// A point with a barycentric coordinate below this lies on the rim of an edge or a face.
inline constexpr double kRimWeight = 1e-6;

// Overlaps of composite shapes. Lengths are shares of the smaller shape's size.

/// The search for a depth keeps shapes this far apart, so that no rounding leaves them touching.
inline constexpr double kDepthSkin = 1e-11;
inline constexpr double kCurvedDepthSkin = 1e-8;

/// Contacts are found with the shapes this far apart. A seam with a smaller step or crack is flush.
inline constexpr double kContactSkin = 1e-6;

/// The search looks for no other way out that is shorter by less than this share.
inline constexpr double kDepthOptimality = 0.04;
inline constexpr double kWholeContactOptimality = 0.1;
inline constexpr double kContactOptimality = 0.5;

/// A descent ends once it gains less than this share of the move.
inline constexpr double kLeastDescent = 1e-9;

/// Two pieces still touch across a gap of this share of the move.
inline constexpr double kTouchAfterMove = 1e-7;

/// A move that parts two shapes leaves them apart for this much farther: a length, and a share of
/// the move.
inline constexpr double kOvershoot = 5e-5;
inline constexpr double kOvershootShare = 1.0 / 512;

/// A step is along a normal if it strays by less than this share of its length.
inline constexpr double kAlongNormal = 1e-12;

/// Planes whose normals span less than this, squared, have no common line or point.
inline constexpr double kIndependentPlanes = 1e-20;

/// Shapes may be jammed if parting them takes this many times the depth of their deepest pieces.
inline constexpr double kJamRatio = 4;

/// Beyond this cosine, a normal surely leads away from a face.
inline constexpr double kSurelyOutward = 0.99;

/// How well the normal between two pieces is known: for polytopes, spheres and capsules, and for
/// curved shapes.
inline constexpr double kPieceNormalError = 1e-7;
inline constexpr double kCurvedPieceNormalError = 1e-3;

/// A contact is dropped if a surface rises from it more steeply than this, as a sine: there is then
/// a nearer one. The second figure is for contacts that are on no face.
inline constexpr double kMostRiseAtFace = 0.09;
inline constexpr double kMostRiseAtEdge = 0.03;

/// A contact on no face is dropped if one that is nearer lies within this of it.
inline constexpr double kSameContact = 0.01;

/// The step, as a share of a piece's size, by which its slope is measured.
inline constexpr double kSlopeStep = 1e-3;

/// Manifolds whose normals are within 5° are merged.
inline constexpr double kMergedCosine = 0.9961946980917455;

/// In a merged manifold, a point must span this much more than an earlier one to take its place.
inline constexpr double kMergedHysteresis = 1.001;

/// A merged manifold may lose this much depth, as a share of its width.
inline constexpr double kMergedDepthLoss = 1e-5;

/// A face is tried as the nearest feature if the squared sine to a guessed normal is below this.
inline constexpr double kGuessedFace = 1e-3;

// A convex shape on a mesh, in `float`. Lengths are shares of that shape's size.

/// The shape's size counts as at least this share of the mesh's, so that `float` cannot overflow.
inline constexpr double kLeastShapeShare = 1e-4;

/// The gap at which a lift's axes are measured, and the most rounding that leaves them of use.
inline constexpr float kMeasuringGap = 2e-3F;
inline constexpr float kMostLiftError = 1e-4F;

/// A lift has settled once it turns by less than this sine.
inline constexpr float kSettledLift = 0.03F;

/// A surface is even if its normals have this cosine with the lift.
inline constexpr float kEvenSurface = 0.7F;

/// How well the slope of a mesh from a witness is known, as a sine.
inline constexpr float kRiseErrorF32 = 0.03F;

/// A lift of up to this many times its clearance may be needed only because of rounding.
inline constexpr double kLiftDoubt = 500;

/// A lift is too long if it leaves every contact apart by more than this share of it.
inline constexpr double kLiftSlack = 0.1;

// Robots

/// A motion ends in contact once the gap is this near to the margin, as a share of the robot's
/// size.
inline constexpr double kJointSpaceContact = 2e-6;

/// Where a shape could slip into a solid through a hole, a motion is tested at steps of this share.
inline constexpr double kHoleStep = 5e-4;

/// The gap of two triangles is that of their hulls if it exceeds the hulls' gap along its normal by
/// no more than this share of the pair's size. A curved shape has a less precise normal.
inline constexpr double kHullGapProof = 1e-10;
inline constexpr double kCurvedHullGapProof = 1e-7;

// The assembly check

/// The default touch tolerance, as a share of the model's diagonal.
inline constexpr double kDefaultTouch = 1e-5;

/// A shape, an overlap or a gap that is thinner than this has no thickness.
inline constexpr double kNoThickness = 1e-9;

/// How far beside a triangle the winding number is sampled, as a share of an edge.
inline constexpr double kBesideFace = 1e-6;

/// A mesh with holes encloses a region where its winding number is above this.
inline constexpr double kEnclosingWinding = 0.75;

/// Two triangles on one edge whose wings have a cosine above this are folded onto each other.
inline constexpr double kFoldedFlat = 1 - 1e-6;

}  // namespace abut::detail
