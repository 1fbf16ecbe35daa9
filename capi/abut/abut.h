/* The C interface of abut, in C99. Link the shared library abut_c, which is abut::c in CMake.
 *
 * Names, signs and frames are those of the C++ interface: a normal points from the first shape to
 * the second, a distance is negative in overlap, and results are in the world's frame.
 *
 * A function that returns a status writes its results only if that is ABUT_OK or ABUT_NO_ROOM.
 * A list goes into the caller's array of `capacity` items, which may be null if that is 0, and
 * `count` is set to the length of the whole list. A null options pointer, or a struct of zeros,
 * means the defaults. Arrays that are passed in are copied. */
#ifndef ABUT_ABUT_H
#define ABUT_ABUT_H

/* NOLINTBEGIN(modernize-use-using, performance-enum-size): this is C */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(ABUT_C_EXPORTS)
#define ABUT_API __declspec(dllexport)
#elif defined(_WIN32)
#define ABUT_API __declspec(dllimport)
#elif defined(__GNUC__)
#define ABUT_API __attribute__((visibility("default")))
#else
#define ABUT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Status */

typedef enum AbutStatus {
  ABUT_OK = 0,
  ABUT_INVALID = 1, /* an argument was refused, and nothing has changed */
  ABUT_NO_ROOM = 2, /* a list is longer than `capacity`, and only its start was written */
  ABUT_OUT_OF_MEMORY = 3,
  ABUT_UNSUPPORTED_CPU = 4, /* it lacks the instructions that the library was built for */
  ABUT_FAILED = 5           /* anything else */
} AbutStatus;

/* Why this thread's last status other than ABUT_OK came about. It is valid until the next one. */
ABUT_API const char* abut_last_error(void);

/* Such as "0.1.0". */
ABUT_API const char* abut_version(void);

/* Handles. A function that makes one sets it to null if it fails. Null may be destroyed. */

/* It never changes, and any number of threads may use it. Whatever it is given to shares its data,
 * so it may be destroyed at any time that no call is using it. */
typedef struct AbutShape AbutShape;

/* Any number of threads may use it through const pointers, or one through any. */
typedef struct AbutWorld AbutWorld;

/* Runs parallel work. Wherever one is taken, null means all cores. */
typedef struct AbutExecutor AbutExecutor;

/* Calls `task(work, index)` once for each index below `count`, in any order and on any threads, and
 * returns when all calls have. */
typedef void (*AbutRunTasks)(void* context, size_t count, void (*task)(void* work, size_t index),
                             void* work);

/* At most `threads` threads, the caller's included. 0 means all cores. */
ABUT_API AbutStatus abut_make_thread_pool(int threads, AbutExecutor** executor);
/* For your own job system. */
ABUT_API AbutStatus abut_make_executor(AbutRunTasks run, void* context, AbutExecutor** executor);
ABUT_API void abut_executor_destroy(AbutExecutor* executor);

/* Poses */

typedef struct AbutVec3 {
  double x, y, z;
} AbutVec3;

/* A rigid map from a shape's own frame to the world. A null pointer to one is the identity. */
typedef struct AbutPose {
  AbutVec3 position;
  AbutVec3 axes[3]; /* the columns of the rotation */
} AbutPose;

/* Of any length but zero. */
typedef struct AbutQuat {
  double w, x, y, z;
} AbutQuat;

ABUT_API AbutStatus abut_pose_from_quaternion(AbutVec3 position, AbutQuat rotation, AbutPose* pose);

typedef struct AbutPlaced {
  const AbutShape* shape;
  const AbutPose* pose;
} AbutPlaced;

/* From time 0 to 1, the origin moves in a straight line, and the shape turns at a constant rate. */
typedef struct AbutMoving {
  const AbutShape* shape;
  const AbutPose* start;
  const AbutPose* end; /* null if it stays at `start` */
} AbutMoving;

typedef struct AbutRay {
  AbutVec3 origin;
  AbutVec3 direction;
} AbutRay;

/* Shapes. Those without a position are about the origin, with their axis or normal along z. */

ABUT_API AbutStatus abut_make_sphere(double radius, AbutShape** shape);
ABUT_API AbutStatus abut_make_box(AbutVec3 half_extents, AbutShape** shape);
ABUT_API AbutStatus abut_make_capsule(AbutVec3 start, AbutVec3 end, double radius,
                                      AbutShape** shape);
ABUT_API AbutStatus abut_make_cylinder(double radius, double half_height, AbutShape** shape);
ABUT_API AbutStatus abut_make_cone(double radius, double half_height, AbutShape** shape);
ABUT_API AbutStatus abut_make_ellipsoid(AbutVec3 radii, AbutShape** shape);
ABUT_API AbutStatus abut_make_disk(double radius, AbutShape** shape);
ABUT_API AbutStatus abut_make_rectangle(double half_x, double half_y, AbutShape** shape);
ABUT_API AbutStatus abut_make_segment(AbutVec3 start, AbutVec3 end, AbutShape** shape);
ABUT_API AbutStatus abut_make_triangle(const AbutVec3 corners[3], AbutShape** shape);
ABUT_API AbutStatus abut_make_tetrahedron(const AbutVec3 corners[4], AbutShape** shape);
ABUT_API AbutStatus abut_make_plane(AbutVec3 point, AbutVec3 normal, AbutShape** shape);
/* All that lies behind the plane. */
ABUT_API AbutStatus abut_make_half_space(AbutVec3 point, AbutVec3 normal, AbutShape** shape);
ABUT_API AbutStatus abut_make_convex_hull(const AbutVec3* points, size_t count, AbutShape** shape);
/* A shape with a pose of its own, which any later pose is applied to. */
ABUT_API AbutStatus abut_make_placed(AbutPlaced placed, AbutShape** shape);
ABUT_API AbutStatus abut_make_compound(const AbutPlaced* children, size_t count, AbutShape** shape);

typedef struct AbutTriangles {
  const AbutVec3* vertices;
  size_t vertex_count;
  const int32_t* indices; /* three for each triangle */
  size_t triangle_count;
} AbutTriangles;

typedef enum AbutInside {
  ABUT_SOLID_IF_CLOSED = 0,
  ABUT_SOLID = 1, /* even with holes */
  ABUT_SURFACE = 2
} AbutInside;

typedef struct AbutMeshOptions {
  int inside;     /* an AbutInside */
  bool one_sided; /* a surface's contacts only ever push towards its front */
  AbutExecutor* executor;
} AbutMeshOptions;

ABUT_API AbutStatus abut_make_mesh(AbutTriangles triangles, const AbutMeshOptions* options,
                                   AbutShape** shape);

typedef struct AbutDeformableOptions {
  double thickness;
  int inside;                    /* an AbutInside */
  const AbutVec3* rest_vertices; /* if not null, the pairs that touch there never count */
  AbutExecutor* executor;
} AbutDeformableOptions;

/* A cloth or a soft body, whose vertices abut_world_deform moves. */
ABUT_API AbutStatus abut_make_deformable(AbutTriangles triangles,
                                         const AbutDeformableOptions* options, AbutShape** shape);

/* The height in row j and column i is at (i * spacing_x, j * spacing_y). */
typedef struct AbutHeights {
  const double* heights; /* row by row */
  size_t rows;
  size_t columns;
  double spacing_x;
  double spacing_y;
  const uint8_t* holes; /* null, or one for each cell, which is left out if it is not 0 */
} AbutHeights;

ABUT_API AbutStatus abut_make_height_field(AbutHeights grid, AbutExecutor* executor,
                                           AbutShape** shape);

typedef struct AbutPointsOptions {
  bool drop_nan; /* leaves out the points that are not finite, which are otherwise refused */
  AbutExecutor* executor;
} AbutPointsOptions;

/* A ball of `radius` around each point; and the cubes of a grid that hold some point. */
ABUT_API AbutStatus abut_make_point_cloud(const AbutVec3* points, size_t count, double radius,
                                          const AbutPointsOptions* options, AbutShape** shape);
ABUT_API AbutStatus abut_make_voxels(const AbutVec3* points, size_t count, double size,
                                     const AbutPointsOptions* options, AbutShape** shape);

ABUT_API void abut_shape_destroy(AbutShape* shape);

/* Results. An index of a triangle or a child is -1 where there is none to name. */

typedef struct AbutDistance {
  double distance; /* infinity beyond the cut-off; point_b = point_a + distance * normal */
  AbutVec3 point_a;
  AbutVec3 point_b;
  AbutVec3 normal;
  double error_bound;
  int32_t triangle_a, triangle_b;
  int32_t child_a, child_b;
} AbutDistance;

typedef struct AbutContact {
  AbutVec3 position;  /* on the second shape; position - penetration * normal is on the first */
  double penetration; /* negative in overlap */
  uint64_t id;        /* the same while the same features touch */
} AbutContact;

#define ABUT_MAX_CONTACTS 8

typedef struct AbutManifold {
  AbutVec3 normal;
  int32_t count;
  AbutContact contacts[ABUT_MAX_CONTACTS]; /* only the first `count` have a value */
  int32_t triangle_a, triangle_b;
  int32_t child_a, child_b;
} AbutManifold;

typedef struct AbutImpact {
  bool hit;
  bool converged; /* if not, the motion is free until `time`, and unknown beyond */
  double time;    /* never later than the true one */
  AbutVec3 point; /* on the second shape, at that time */
  AbutVec3 normal;
  int32_t triangle_a, triangle_b;
  int32_t child_a, child_b;
} AbutImpact;

typedef struct AbutRayHit {
  bool hit;
  double t;        /* in lengths of the ray's direction */
  AbutVec3 normal; /* on the side that the ray comes from */
  int32_t triangle;
  int32_t child;
} AbutRayHit;

typedef struct AbutSurfacePoint {
  AbutVec3 point;
  double distance; /* never negative */
  AbutVec3 normal; /* towards the query point */
  int32_t triangle;
  int32_t child;
} AbutSurfacePoint;

typedef struct AbutIndexPair {
  int32_t a, b;
} AbutIndexPair;

typedef struct AbutAabb {
  AbutVec3 min, max;
} AbutAabb;

/* Verbs. A `margin` is a distance within which shapes count as touching. A `max_distance` or a
 * `max_t` may be INFINITY. Without `depth` a distance stops at 0, which is quicker. With
 * `skip_separating`, a pair that starts in contact counts only once it goes deeper. */

typedef struct AbutContactOptions {
  double margin;
  int max_contacts; /* in each manifold: from 1 to 8, or 0 for 8 */
  bool reduce;      /* merges the manifolds of nearly one normal */
} AbutContactOptions;

ABUT_API AbutStatus abut_intersects(AbutPlaced a, AbutPlaced b, double margin, bool* hit);
ABUT_API AbutStatus abut_distance(AbutPlaced a, AbutPlaced b, double max_distance, bool depth,
                                  AbutDistance* gap);
/* For two convex shapes. */
ABUT_API AbutStatus abut_contact(AbutPlaced a, AbutPlaced b, const AbutContactOptions* options,
                                 AbutManifold* manifold);
ABUT_API AbutStatus abut_contacts(AbutPlaced a, AbutPlaced b, const AbutContactOptions* options,
                                  AbutManifold* manifolds, size_t capacity, size_t* count);
ABUT_API AbutStatus abut_time_of_impact(AbutMoving a, AbutMoving b, double margin,
                                        bool skip_separating, AbutImpact* impact);
/* For meshes and deformables. The pairs are sorted. */
ABUT_API AbutStatus abut_intersecting_triangles(AbutPlaced a, AbutPlaced b, AbutIndexPair* pairs,
                                                size_t capacity, size_t* count);
ABUT_API AbutStatus abut_self_intersections(const AbutShape* shape, AbutExecutor* executor,
                                            AbutIndexPair* pairs, size_t capacity, size_t* count);
ABUT_API AbutStatus abut_raycast(AbutPlaced shape, AbutRay ray, double max_t, AbutRayHit* hit);
/* Every crossing, nearest first. */
ABUT_API AbutStatus abut_raycast_all(AbutPlaced shape, AbutRay ray, double max_t, AbutRayHit* hits,
                                     size_t capacity, size_t* count);
ABUT_API AbutStatus abut_closest_point(AbutPlaced shape, AbutVec3 point, AbutSurfacePoint* closest);
ABUT_API AbutStatus abut_signed_distance(AbutPlaced shape, AbutVec3 point, double* distance);
ABUT_API AbutStatus abut_contains(AbutPlaced shape, AbutVec3 point, bool* is_inside);
ABUT_API AbutStatus abut_bounds(AbutPlaced shape, AbutAabb* bounds);

/* The world and its bodies */

/* Once its body is removed, an id is refused, and no later body gets it. 0 names none. */
typedef uint64_t AbutBodyId;

typedef struct AbutWorldOptions {
  AbutContactOptions contacts;
  double reuse_distance;  /* a pair keeps its manifolds until a point has moved this far */
  AbutExecutor* executor; /* it must outlive the world */
} AbutWorldOptions;

/* Two bodies collide if the `layer` of each has a bit in common with the `mask` of the other, they
 * are not both static, and their pair is not excluded. Start from abut_body. */
typedef struct AbutBody {
  const AbutShape* shape;
  AbutPose pose; /* the identity for a deformable */
  uint64_t layer;
  uint64_t mask;
  bool is_static;
  uint64_t user_data;
} AbutBody;

/* A body at the origin, in layer 1, which collides with all layers. */
ABUT_API AbutBody abut_body(const AbutShape* shape);

ABUT_API AbutStatus abut_make_world(const AbutWorldOptions* options, AbutWorld** world);
ABUT_API void abut_world_destroy(AbutWorld* world);

ABUT_API AbutStatus abut_world_add(AbutWorld* world, const AbutBody* body, AbutBodyId* id);
ABUT_API AbutStatus abut_world_remove(AbutWorld* world, AbutBodyId id);
/* Changes anything about a body. It keeps its id, its exclusions and its contacts. */
ABUT_API AbutStatus abut_world_replace(AbutWorld* world, AbutBodyId id, const AbutBody* body);
ABUT_API AbutStatus abut_world_move(AbutWorld* world, const AbutBodyId* ids, const AbutPose* poses,
                                    size_t count);
ABUT_API AbutStatus abut_world_deform(AbutWorld* world, AbutBodyId id, const AbutVec3* vertices,
                                      size_t count);
/* Keeps two bodies from colliding with each other, or lets them again. */
ABUT_API AbutStatus abut_world_exclude(AbutWorld* world, AbutBodyId a, AbutBodyId b);
ABUT_API AbutStatus abut_world_include(AbutWorld* world, AbutBodyId a, AbutBodyId b);
/* The body's shape is the world's own, and is valid until the world is next changed. */
ABUT_API AbutStatus abut_world_body(const AbutWorld* world, AbutBodyId id, AbutBody* body);
ABUT_API AbutStatus abut_world_ids(const AbutWorld* world, AbutBodyId* ids, size_t capacity,
                                   size_t* count);

/* Contacts and events. What they point to is the world's, and is valid until its next update. */

typedef struct AbutBodyPair {
  AbutBodyId a, b;
} AbutBodyPair;

typedef struct AbutBodyContact {
  AbutBodyId a, b;
  const AbutManifold* manifolds;
  size_t manifold_count;
} AbutBodyContact;

/* The pairs that are in contact now and were not before; in both; and only before. The contacts are
 * as many as the first two together. */
typedef struct AbutEvents {
  const AbutBodyPair* began;
  size_t began_count;
  const AbutBodyPair* persisted;
  size_t persisted_count;
  const AbutBodyPair* ended;
  size_t ended_count;
} AbutEvents;

/* Finds the contacts of the bodies that have changed. */
ABUT_API AbutStatus abut_world_update(AbutWorld* world);
ABUT_API AbutStatus abut_world_events(const AbutWorld* world, AbutEvents* events);
ABUT_API AbutStatus abut_world_contacts(const AbutWorld* world, AbutBodyContact* contacts,
                                        size_t capacity, size_t* count);

/* Queries on a world. They see every change at once, with no update. Where they find nothing, the
 * ids are 0. A query's own shape is the first, and the body the second. */

/* The bodies that a query sees. */
typedef struct AbutFilter {
  uint64_t mask; /* those with a layer in it; 0 means all layers */
  const AbutBodyId* ignore;
  size_t ignore_count;
} AbutFilter;

typedef struct AbutBodyPairDistance {
  AbutBodyPair bodies;
  AbutDistance gap;
} AbutBodyPairDistance;

typedef struct AbutBodyDistance {
  AbutBodyId body;
  AbutDistance gap;
} AbutBodyDistance;

typedef struct AbutBodyImpact {
  AbutBodyId body;
  AbutImpact impact;
} AbutBodyImpact;

typedef struct AbutBodyRayHit {
  AbutBodyId body;
  AbutRayHit hit;
} AbutBodyRayHit;

ABUT_API AbutStatus abut_world_any_collision(const AbutWorld* world, double margin,
                                             const AbutFilter* filter, AbutBodyPair* pair);
ABUT_API AbutStatus abut_world_colliding_pairs(const AbutWorld* world, double margin,
                                               const AbutFilter* filter, AbutBodyPair* pairs,
                                               size_t capacity, size_t* count);
ABUT_API AbutStatus abut_world_closest_pair(const AbutWorld* world, double max_distance, bool depth,
                                            const AbutFilter* filter,
                                            AbutBodyPairDistance* closest);
ABUT_API AbutStatus abut_world_overlapping(const AbutWorld* world, AbutPlaced shape, double margin,
                                           const AbutFilter* filter, AbutBodyId* ids,
                                           size_t capacity, size_t* count);
ABUT_API AbutStatus abut_world_closest_body(const AbutWorld* world, AbutPlaced shape,
                                            double max_distance, bool depth,
                                            const AbutFilter* filter, AbutBodyDistance* closest);
ABUT_API AbutStatus abut_world_cast(const AbutWorld* world, AbutMoving shape, double margin,
                                    bool skip_separating, const AbutFilter* filter,
                                    AbutBodyImpact* first);
/* The first impact with each body, earliest first. */
ABUT_API AbutStatus abut_world_cast_all(const AbutWorld* world, AbutMoving shape, double margin,
                                        bool skip_separating, const AbutFilter* filter,
                                        AbutBodyImpact* impacts, size_t capacity, size_t* count);
ABUT_API AbutStatus abut_world_raycast(const AbutWorld* world, AbutRay ray, double max_t,
                                       const AbutFilter* filter, AbutBodyRayHit* first);
ABUT_API AbutStatus abut_world_raycast_all(const AbutWorld* world, AbutRay ray, double max_t,
                                           const AbutFilter* filter, AbutBodyRayHit* hits,
                                           size_t capacity, size_t* count);

/* Pairs of features, for a solver of deformables */

typedef enum AbutFeatureKind {
  ABUT_VERTEX_FACE = 0, /* the vertex, then the face's three */
  ABUT_EDGE_EDGE = 1,   /* the ends of the first edge, then those of the second */
  ABUT_RIGID = 2        /* up to three vertices of a deformable, against a rigid body */
} AbutFeatureKind;

typedef struct AbutFeaturePair {
  AbutBodyPair bodies; /* of the first feature and of the second */
  int kind;            /* an AbutFeatureKind */
  int32_t vertices[4];
  double weights[4]; /* those of the first feature add up to -1, and those of the second to 1 */
  AbutVec3 normal;
  AbutVec3 point;  /* on the second feature */
  double distance; /* less the thickness; 0 from abut_world_first_impact */
  double time;     /* of an impact, and never late; 0 for a proximity */
  bool converged;  /* if not, the step is free until `time`, and unknown beyond */
} AbutFeaturePair;

typedef struct AbutMove {
  AbutBodyId id;
  AbutPose pose;
} AbutMove;

typedef struct AbutDeformation {
  AbutBodyId id;
  const AbutVec3* vertices;
  size_t vertex_count;
} AbutDeformation;

/* Where bodies are at the end of a step. The others stay. Searching it moves nothing. */
typedef struct AbutStep {
  const AbutMove* moves;
  size_t move_count;
  const AbutDeformation* deformations;
  size_t deformation_count;
  double thickness;  /* added to that of each pair */
  bool skip_initial; /* leaves out the pairs that start in contact */
  bool skip_separating;
} AbutStep;

/* The pairs within `margin` in which a deformable takes part, with itself too. */
ABUT_API AbutStatus abut_world_proximities(const AbutWorld* world, double margin,
                                           const AbutFilter* filter, AbutFeaturePair* pairs,
                                           size_t capacity, size_t* count);
/* The contact that limits a step, among all bodies. Without one, its time is infinity. */
ABUT_API AbutStatus abut_world_first_impact(const AbutWorld* world, const AbutStep* step,
                                            const AbutFilter* filter, AbutFeaturePair* first);
ABUT_API AbutStatus abut_world_impacts(const AbutWorld* world, const AbutStep* step,
                                       const AbutFilter* filter, AbutFeaturePair* impacts,
                                       size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, performance-enum-size) */

#endif
