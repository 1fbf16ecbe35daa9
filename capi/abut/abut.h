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

/* The outcome of a call. For any but ABUT_OK, abut_last_error has the cause. */
typedef enum AbutStatus {
  ABUT_OK = 0,              /* the call succeeded */
  ABUT_INVALID = 1,         /* an argument was refused, and nothing has changed */
  ABUT_NO_ROOM = 2,         /* a list is longer than `capacity`, and only its start was written */
  ABUT_OUT_OF_MEMORY = 3,   /* an allocation failed */
  ABUT_UNSUPPORTED_CPU = 4, /* the CPU lacks instructions that the library was built for */
  ABUT_FAILED = 5           /* any other failure */
} AbutStatus;

/* The cause of this thread's last status other than ABUT_OK, as one line of text. It is valid until
 * the next such status on this thread. */
ABUT_API const char* abut_last_error(void);

/* The library's version, such as "0.1.0". */
ABUT_API const char* abut_version(void);

/* Handles. A function that makes one sets it to null if it fails. Null may be destroyed. */

/* A shape of any type. It never changes, and any number of threads may use it. A world or a
 * compound that is given it shares its data, so it may be destroyed whenever no call is using
 * it. */
typedef struct AbutShape AbutShape;

/* Many bodies, their contacts, and queries among them. Any number of threads may use a world
 * through const pointers, or one thread through any. */
typedef struct AbutWorld AbutWorld;

/* A thread pool or job system that runs parallel work. Wherever one is taken, null means all cores.
 * Results never depend on it. */
typedef struct AbutExecutor AbutExecutor;

/* The callback of your own job system. It must call `task(work, index)` once for each index below
 * `count`, in any order and on any threads, and return when all calls have. */
typedef void (*AbutRunTasks)(void* context, size_t count, void (*task)(void* work, size_t index),
                             void* work);

/* Makes an executor of at most `threads` threads, the caller's included. 0 means all cores. */
ABUT_API AbutStatus abut_make_thread_pool(int threads, AbutExecutor** executor);
/* Makes an executor that hands its work to your own job system, by calling `run` with `context`. */
ABUT_API AbutStatus abut_make_executor(AbutRunTasks run, void* context, AbutExecutor** executor);
/* Frees an executor. Destroy the worlds that use it first. */
ABUT_API void abut_executor_destroy(AbutExecutor* executor);

/* Poses */

/* A point or a direction. */
typedef struct AbutVec3 {
  double x, y, z;
} AbutVec3;

/* A rigid map from a shape's own frame to the world. A null pointer to one is the identity. */
typedef struct AbutPose {
  AbutVec3 position; /* of the shape's origin, in the world */
  AbutVec3 axes[3];  /* the columns of the rotation, which must be rigid to within 1e-6 */
} AbutPose;

/* A rotation as a quaternion, of any length but zero. */
typedef struct AbutQuat {
  double w, x, y, z;
} AbutQuat;

/* Sets `pose` to the one that turns by `rotation`, and then moves to `position`. */
ABUT_API AbutStatus abut_pose_from_quaternion(AbutVec3 position, AbutQuat rotation, AbutPose* pose);

/* A shape at a pose, as an argument of a query. */
typedef struct AbutPlaced {
  const AbutShape* shape;
  const AbutPose* pose; /* null for the identity */
} AbutPlaced;

/* A shape that goes from `start` at time 0 to `end` at time 1. Its origin moves in a straight line,
 * and it turns at a constant rate, by the shorter arc. */
typedef struct AbutMoving {
  const AbutShape* shape;
  const AbutPose* start; /* null for the identity */
  const AbutPose* end;   /* null if it stays at `start` */
} AbutMoving;

/* The points `origin + t * direction` for `t >= 0`. The direction need not have unit length. */
typedef struct AbutRay {
  AbutVec3 origin;
  AbutVec3 direction;
} AbutRay;

/* Shapes. Those without a position are about the origin, with their axis or normal along z. */

/* Makes a solid ball about the origin. */
ABUT_API AbutStatus abut_make_sphere(double radius, AbutShape** shape);
/* Makes a solid box about the origin, which reaches `half_extents` each way along the axes. */
ABUT_API AbutStatus abut_make_box(AbutVec3 half_extents, AbutShape** shape);
/* Makes a capsule: the points within `radius` of the segment from `start` to `end`. */
ABUT_API AbutStatus abut_make_capsule(AbutVec3 start, AbutVec3 end, double radius,
                                      AbutShape** shape);
/* Makes a solid cylinder along z, from `-half_height` to `half_height`. */
ABUT_API AbutStatus abut_make_cylinder(double radius, double half_height, AbutShape** shape);
/* Makes a solid cone along z, with its base at `-half_height` and its apex at `half_height`. */
ABUT_API AbutStatus abut_make_cone(double radius, double half_height, AbutShape** shape);
/* Makes a solid ellipsoid about the origin, with `radii` along the axes. */
ABUT_API AbutStatus abut_make_ellipsoid(AbutVec3 radii, AbutShape** shape);
/* Makes a filled circle about the origin, in the plane z = 0. */
ABUT_API AbutStatus abut_make_disk(double radius, AbutShape** shape);
/* Makes a filled rectangle about the origin, in the plane z = 0, from its half extents. */
ABUT_API AbutStatus abut_make_rectangle(double half_x, double half_y, AbutShape** shape);
/* Makes the line segment between two points, which may be equal. */
ABUT_API AbutStatus abut_make_segment(AbutVec3 start, AbutVec3 end, AbutShape** shape);
/* Makes a filled triangle. Its corners may be collinear or equal. */
ABUT_API AbutStatus abut_make_triangle(const AbutVec3 corners[3], AbutShape** shape);
/* Makes a solid tetrahedron, with its corners in any order. */
ABUT_API AbutStatus abut_make_tetrahedron(const AbutVec3 corners[4], AbutShape** shape);
/* Makes an unbounded sheet through `point`. `normal` may have any length but zero. */
ABUT_API AbutStatus abut_make_plane(AbutVec3 point, AbutVec3 normal, AbutShape** shape);
/* Makes the solid behind the plane through `point`. `normal` points out of it. */
ABUT_API AbutStatus abut_make_half_space(AbutVec3 point, AbutVec3 normal, AbutShape** shape);
/* Makes the convex hull of one or more points, which may be repeated, coplanar or collinear. */
ABUT_API AbutStatus abut_make_convex_hull(const AbutVec3* points, size_t count, AbutShape** shape);
/* Makes a shape with a pose of its own, which any later pose is applied to. */
ABUT_API AbutStatus abut_make_placed(AbutPlaced placed, AbutShape** shape);
/* Makes one shape of several, which may overlap. Results name each as `child`, by its index. */
ABUT_API AbutStatus abut_make_compound(const AbutPlaced* children, size_t count, AbutShape** shape);

/* The vertices and triangles of a mesh or a deformable. */
typedef struct AbutTriangles {
  const AbutVec3* vertices;
  size_t vertex_count;
  const int32_t* indices; /* three indices into `vertices` for each triangle */
  size_t triangle_count;
} AbutTriangles;

/* Whether a mesh or a deformable has an inside, so that a shape wholly within it intersects it. */
typedef enum AbutInside {
  ABUT_SOLID_IF_CLOSED = 0, /* it has one if every edge is used an even number of times */
  ABUT_SOLID = 1,           /* it has one even if it has holes */
  ABUT_SURFACE = 2          /* it has none, and only its triangles count */
} AbutInside;

/* Options for abut_make_mesh. */
typedef struct AbutMeshOptions {
  int inside;             /* an AbutInside */
  bool one_sided;         /* a surface's contacts only push towards its anticlockwise side */
  AbutExecutor* executor; /* builds the tree */
} AbutMeshOptions;

/* Makes a rigid triangle mesh. Its triangles may be repeated, of zero area, crossing or
 * unconnected. */
ABUT_API AbutStatus abut_make_mesh(AbutTriangles triangles, const AbutMeshOptions* options,
                                   AbutShape** shape);

/* Options for abut_make_deformable. */
typedef struct AbutDeformableOptions {
  double thickness; /* the radius of the body around its triangles */
  int inside;       /* an AbutInside */
  /* Null, or the place of each vertex at rest. The pairs of the body's own features that are within
   * their thickness there are left out, but `skip_separating` keeps them from crossing. */
  const AbutVec3* rest_vertices;
  AbutExecutor* executor; /* builds the tree */
} AbutDeformableOptions;

/* Makes a cloth or a soft body. Once it is in a world, abut_world_deform moves its vertices. */
ABUT_API AbutStatus abut_make_deformable(AbutTriangles triangles,
                                         const AbutDeformableOptions* options, AbutShape** shape);

/* A grid of at least 2 by 2 heights along z. The one in row j and column i is at
 * `(i * spacing_x, j * spacing_y)`. */
typedef struct AbutHeights {
  const double* heights; /* row by row */
  size_t rows;
  size_t columns;
  double spacing_x;
  double spacing_y;
  const uint8_t* holes; /* null, or a flag for each cell, row by row: not 0 leaves it out */
} AbutHeights;

/* Makes terrain that is solid all the way down. Results name a cell as `child`, which is
 * `row * (columns - 1) + column`. */
ABUT_API AbutStatus abut_make_height_field(AbutHeights grid, AbutExecutor* executor,
                                           AbutShape** shape);

/* Options for abut_make_point_cloud and abut_make_voxels. */
typedef struct AbutPointCloudOptions {
  bool drop_nan; /* leaves out the points that are not finite, which are otherwise refused */
  AbutExecutor* executor;
} AbutPointCloudOptions;

/* Makes a shape of a ball of `radius` around each point. Results name a point as `child`. */
ABUT_API AbutStatus abut_make_point_cloud(const AbutVec3* points, size_t count, double radius,
                                          const AbutPointCloudOptions* options, AbutShape** shape);
/* Makes one solid of the cubes of a grid that hold some point. Each has the side `size`. */
ABUT_API AbutStatus abut_make_voxels(const AbutVec3* points, size_t count, double size,
                                     const AbutPointCloudOptions* options, AbutShape** shape);

/* Frees a shape. The worlds and compounds that were given it keep what they need. */
ABUT_API void abut_shape_destroy(AbutShape* shape);

/* Results. An index of a triangle or a child is -1 where there is none to name. */

/* How far apart two shapes are: `point_b = point_a + distance * normal`. */
typedef struct AbutDistance {
  double distance;                /* at most 0 in overlap, and infinity beyond `max_distance` */
  AbutVec3 point_a;               /* the witness point on the first shape */
  AbutVec3 point_b;               /* the witness point on the second shape */
  AbutVec3 normal;                /* a unit vector from the first shape to the second */
  double error_bound;             /* the true distance is within this of `distance` */
  int32_t triangle_a, triangle_b; /* the triangles that the points lie on, or -1 */
  int32_t child_a, child_b;       /* the children, cells or cloud points that they lie on, or -1 */
} AbutDistance;

/* One point of a manifold. */
typedef struct AbutContact {
  AbutVec3 position;  /* on the second shape; `position - penetration * normal` is on the first */
  double penetration; /* the signed distance here: negative in overlap */
  uint64_t id;        /* a feature id, which stays the same while the same features touch */
} AbutContact;

/* The most contacts in a manifold. */
#define ABUT_MAX_CONTACTS 8

/* A contact manifold: where two convex shapes, or two triangles or children, touch. */
typedef struct AbutManifold {
  AbutVec3 normal;                         /* a unit vector from the first shape to the second */
  int32_t count;                           /* 0 if they are more than the margin apart */
  AbutContact contacts[ABUT_MAX_CONTACTS]; /* only the first `count` have a value */
  int32_t triangle_a, triangle_b;          /* the triangles that are in contact, or -1 */
  int32_t child_a, child_b;                /* the children, cells or cloud points, or -1 */
} AbutManifold;

/* The first contact in a motion that runs from time 0 to time 1. */
typedef struct AbutImpact {
  bool hit;
  bool converged;                 /* if not, the motion is free until `time`, and unknown beyond */
  double time;                    /* never later than the true one; infinity if there is no hit */
  AbutVec3 point;                 /* on the second shape, at `time` */
  AbutVec3 normal;                /* a unit vector from the first shape to the second */
  int32_t triangle_a, triangle_b; /* the triangles that make contact, or -1 */
  int32_t child_a, child_b;       /* the children, cells or cloud points, or -1 */
} AbutImpact;

/* A place where a ray meets a surface. */
typedef struct AbutRayHit {
  bool hit;
  double t;         /* the hit is at `origin + t * direction`; infinity for a miss */
  AbutVec3 normal;  /* the surface's unit normal, on the side that the ray comes from */
  int32_t triangle; /* the triangle that was hit, or -1 */
  int32_t child;    /* the child, cell or cloud point that was hit, or -1 */
} AbutRayHit;

/* The point of a surface that is nearest to a query point. */
typedef struct AbutSurfacePoint {
  AbutVec3 point;
  double distance;  /* to the query point; never negative */
  AbutVec3 normal;  /* a unit vector towards the query point */
  int32_t triangle; /* the triangle that `point` lies on, or -1 */
  int32_t child;    /* the child, cell or cloud point that it lies on, or -1 */
} AbutSurfacePoint;

/* The indices of two triangles. */
typedef struct AbutIndexPair {
  int32_t a, b;
} AbutIndexPair;

/* An axis-aligned box, between its least and its greatest corner. */
typedef struct AbutAabb {
  AbutVec3 min, max;
} AbutAabb;

/* Verbs. A `margin` is a distance within which shapes count as touching. A `max_distance` or a
 * `max_t` may be INFINITY. Without `depth` a distance stops at 0, which is quicker. With
 * `skip_separating`, a pair that starts in contact counts only once it goes deeper. */

/* Options for abut_contact and abut_contacts, and for the contacts of a world. */
typedef struct AbutContactOptions {
  double margin;    /* points this far apart are contacts too, with a positive `penetration` */
  int max_contacts; /* in each manifold: from 1 to 8, or 0 for 8 */
  bool reduce;      /* merges the manifolds that touch or adjoin and have nearly one normal */
} AbutContactOptions;

/* Whether two shapes touch, overlap or are within `margin`. */
ABUT_API AbutStatus abut_intersects(AbutPlaced a, AbutPlaced b, double margin, bool* hit);
/* The signed distance between two shapes, which is infinity beyond `max_distance`. Without `depth`
 * it stops at 0, which is quicker. */
ABUT_API AbutStatus abut_distance(AbutPlaced a, AbutPlaced b, double max_distance, bool depth,
                                  AbutDistance* gap);
/* The contact manifold of two convex shapes. Other shapes are refused: use abut_contacts. */
ABUT_API AbutStatus abut_contact(AbutPlaced a, AbutPlaced b, const AbutContactOptions* options,
                                 AbutManifold* manifold);
/* The contact manifolds of two shapes of any type, each naming its triangles and children. */
ABUT_API AbutStatus abut_contacts(AbutPlaced a, AbutPlaced b, const AbutContactOptions* options,
                                  AbutManifold* manifolds, size_t capacity, size_t* count);
/* When two moving shapes first come within `margin`. It is never late. A pair that starts in
 * contact has the time 0, or with `skip_separating` counts only once it goes deeper. */
ABUT_API AbutStatus abut_time_of_impact(AbutMoving a, AbutMoving b, double margin,
                                        bool skip_separating, AbutImpact* impact);
/* Every pair of a triangle of `a` and one of `b` that meet, sorted. Each shape must be a mesh or a
 * deformable. */
ABUT_API AbutStatus abut_intersecting_triangles(AbutPlaced a, AbutPlaced b, AbutIndexPair* pairs,
                                                size_t capacity, size_t* count);
/* Every pair of triangles of a mesh or a deformable that meet anywhere but in the corners and edge
 * they share, sorted. `skip_neighbors` leaves out every pair that shares a vertex. */
ABUT_API AbutStatus abut_self_intersections(const AbutShape* shape, bool skip_neighbors,
                                            AbutExecutor* executor, AbutIndexPair* pairs,
                                            size_t capacity, size_t* count);
/* Where a ray first meets the surface, from outside or inside, up to `max_t`. */
ABUT_API AbutStatus abut_raycast(AbutPlaced shape, AbutRay ray, double max_t, AbutRayHit* hit);
/* Every crossing of a ray with the surface up to `max_t`, nearest first. */
ABUT_API AbutStatus abut_raycast_all(AbutPlaced shape, AbutRay ray, double max_t, AbutRayHit* hits,
                                     size_t capacity, size_t* count);
/* The point of the surface that is nearest to `point`, also from inside. */
ABUT_API AbutStatus abut_closest_point(AbutPlaced shape, AbutVec3 point, AbutSurfacePoint* closest);
/* The distance from `point` to the surface: negative inside a solid, and behind a plane. */
ABUT_API AbutStatus abut_signed_distance(AbutPlaced shape, AbutVec3 point, double* distance);
/* Whether `point` is in the shape or on its surface. */
ABUT_API AbutStatus abut_contains(AbutPlaced shape, AbutVec3 point, bool* is_inside);
/* The smallest axis-aligned box around a shape. It is infinite where the shape has no end. */
ABUT_API AbutStatus abut_bounds(AbutPlaced shape, AbutAabb* bounds);

/* The world and its bodies */

/* The handle of a body in one world. Once the body is removed, its id is refused, and no later body
 * gets it. 0 names none. */
typedef uint64_t AbutBodyId;

/* Options for abut_make_world. */
typedef struct AbutWorldOptions {
  /* How abut_world_update finds contacts. Here `reduce` also drops the ghost contacts at the seams
   * between static bodies. */
  AbutContactOptions contacts;
  /* A pair keeps its manifolds, moved along, until a point of one body has moved this far relative
   * to the other. At 0, each pair with a body that has moved is tested again. */
  double reuse_distance;
  AbutExecutor* executor; /* runs the world's parallel work, and must outlive the world */
} AbutWorldOptions;

/* A shape in a world, with its pose and its collision filter. Start from abut_body. Two bodies
 * collide if the `layer` of each has a bit in common with the `mask` of the other, they are not
 * both static, and their pair is not excluded. */
typedef struct AbutBody {
  const AbutShape* shape;
  AbutPose pose;      /* must be the identity for a deformable */
  uint64_t layer;     /* the layers that the body is in, one for each bit */
  uint64_t mask;      /* the layers that it collides with */
  bool is_static;     /* a static body may still be moved */
  uint64_t user_data; /* for the caller; abut only stores it */
} AbutBody;

/* The default body for a shape: at the origin, in layer 1, not static, and colliding with all
 * layers. */
ABUT_API AbutBody abut_body(const AbutShape* shape);

/* Makes a world with no bodies. */
ABUT_API AbutStatus abut_make_world(const AbutWorldOptions* options, AbutWorld** world);
/* Frees a world and its bodies. */
ABUT_API void abut_world_destroy(AbutWorld* world);

/* Adds a copy of `body`, and gives its id. */
ABUT_API AbutStatus abut_world_add(AbutWorld* world, const AbutBody* body, AbutBodyId* id);
/* Removes a body. The next update lists the pairs that it was in contact with as ended. */
ABUT_API AbutStatus abut_world_remove(AbutWorld* world, AbutBodyId id);
/* Changes anything about a body. It keeps its id, its exclusions and its contacts. */
ABUT_API AbutStatus abut_world_replace(AbutWorld* world, AbutBodyId id, const AbutBody* body);
/* Gives the body `ids[i]` the pose `poses[i]`. If an id is listed twice, its last pose counts. */
ABUT_API AbutStatus abut_world_move(AbutWorld* world, const AbutBodyId* ids, const AbutPose* poses,
                                    size_t count);
/* Gives a deformable body a new place for every vertex, in the world's frame. */
ABUT_API AbutStatus abut_world_deform(AbutWorld* world, AbutBodyId id, const AbutVec3* vertices,
                                      size_t count);
/* Keeps two bodies from colliding with each other. */
ABUT_API AbutStatus abut_world_exclude(AbutWorld* world, AbutBodyId a, AbutBodyId b);
/* Undoes abut_world_exclude, so that two bodies may collide again. */
ABUT_API AbutStatus abut_world_include(AbutWorld* world, AbutBodyId a, AbutBodyId b);
/* Whether abut_world_exclude keeps two bodies from colliding. */
ABUT_API AbutStatus abut_world_is_excluded(const AbutWorld* world, AbutBodyId a, AbutBodyId b,
                                           bool* is_excluded);
/* The body that has this id. Its shape is the world's own: do not destroy it, and use it only until
 * the world is next changed. */
ABUT_API AbutStatus abut_world_body(const AbutWorld* world, AbutBodyId id, AbutBody* body);
/* The ids of all bodies, sorted. */
ABUT_API AbutStatus abut_world_ids(const AbutWorld* world, AbutBodyId* ids, size_t capacity,
                                   size_t* count);

/* Contacts and events. What they point to is the world's, and is valid until its next update. */

/* Two bodies of a world. While both exist, a pair always comes in the same order. */
typedef struct AbutBodyPair {
  AbutBodyId a, b;
} AbutBodyPair;

/* Two bodies that are within the world's margin, and their manifolds. */
typedef struct AbutBodyContact {
  AbutBodyId a, b;
  const AbutManifold* manifolds; /* with normals from `a` to `b`; valid until the next update */
  size_t manifold_count;         /* 0 for a pair that has none, such as two half-spaces */
} AbutBodyContact;

/* How the last update changed the pairs in contact. The arrays are the world's, and are valid until
 * its next update. The contacts are as many as `began` and `persisted` together. */
typedef struct AbutEvents {
  const AbutBodyPair* began; /* the pairs that are in contact now, and were not before */
  size_t began_count;
  const AbutBodyPair* persisted; /* the pairs that are in contact now, and were before */
  size_t persisted_count;
  const AbutBodyPair* ended; /* the pairs that have parted, or lost a body */
  size_t ended_count;
} AbutEvents;

/* Finds the contacts and the events. Only pairs with a body that has changed are tested again. */
ABUT_API AbutStatus abut_world_update(AbutWorld* world);
/* The pairs that began, persisted and ended in the last update. */
ABUT_API AbutStatus abut_world_events(const AbutWorld* world, AbutEvents* events);
/* The pairs that the last update found within the world's margin, with their manifolds. */
ABUT_API AbutStatus abut_world_contacts(const AbutWorld* world, AbutBodyContact* contacts,
                                        size_t capacity, size_t* count);

/* Queries on a world. They see every change at once, with no update. Where they find nothing, the
 * ids are 0. A query's own shape is the first, and the body the second. */

/* The bodies that a query sees. A null pointer to one means all bodies. */
typedef struct AbutFilter {
  uint64_t mask;            /* a body counts if its layer has a bit in this; 0 means all layers */
  const AbutBodyId* ignore; /* the bodies to leave out; each id must name a body */
  size_t ignore_count;
} AbutFilter;

/* The distance between two bodies, whose ids are 0 if none were found. */
typedef struct AbutBodyPairDistance {
  AbutBodyPair bodies;
  AbutDistance gap;
} AbutBodyPairDistance;

/* The distance from a query's shape to a body, whose id is 0 if none was found. */
typedef struct AbutBodyDistance {
  AbutBodyId body;
  AbutDistance gap;
} AbutBodyDistance;

/* The first contact of a moving shape with a body, whose id is 0 for a miss. */
typedef struct AbutBodyImpact {
  AbutBodyId body;
  AbutImpact impact;
} AbutBodyImpact;

/* A place where a ray meets a body, whose id is 0 for a miss. */
typedef struct AbutBodyRayHit {
  AbutBodyId body;
  AbutRayHit hit;
} AbutBodyRayHit;

/* Some pair of bodies within `margin`, or two ids of 0. Layers, static flags and exclusions apply
 * as they do to contacts. */
ABUT_API AbutStatus abut_world_any_collision(const AbutWorld* world, double margin,
                                             const AbutFilter* filter, AbutBodyPair* pair);
/* Every pair of bodies that may collide and is within `margin`, sorted. It finds no manifolds. */
ABUT_API AbutStatus abut_world_colliding_pairs(const AbutWorld* world, double margin,
                                               const AbutFilter* filter, AbutBodyPair* pairs,
                                               size_t capacity, size_t* count);
/* The pair of least signed distance up to `max_distance`, among the bodies that may collide.
 * Without `depth`, distances stop at 0, which is quicker. */
ABUT_API AbutStatus abut_world_closest_pair(const AbutWorld* world, double max_distance, bool depth,
                                            const AbutFilter* filter,
                                            AbutBodyPairDistance* closest);
/* The sorted ids of the bodies that are within `margin` of a shape. */
ABUT_API AbutStatus abut_world_overlapping(const AbutWorld* world, AbutPlaced shape, double margin,
                                           const AbutFilter* filter, AbutBodyId* ids,
                                           size_t capacity, size_t* count);
/* The body of least signed distance from a shape, up to `max_distance`. Without `depth`, distances
 * stop at 0, which is quicker. */
ABUT_API AbutStatus abut_world_closest_body(const AbutWorld* world, AbutPlaced shape,
                                            double max_distance, bool depth,
                                            const AbutFilter* filter, AbutBodyDistance* closest);
/* A shape cast: the first body that a moving shape comes within `margin` of. With
 * `skip_separating`, a body that it starts on counts only if the motion takes it deeper. */
ABUT_API AbutStatus abut_world_cast(const AbutWorld* world, AbutMoving shape, double margin,
                                    bool skip_separating, const AbutFilter* filter,
                                    AbutBodyImpact* first);
/* The first impact of a moving shape with each body that it comes within `margin` of, earliest
 * first. */
ABUT_API AbutStatus abut_world_cast_all(const AbutWorld* world, AbutMoving shape, double margin,
                                        bool skip_separating, const AbutFilter* filter,
                                        AbutBodyImpact* impacts, size_t capacity, size_t* count);
/* The nearest hit of a ray on any body's surface, up to `max_t`. */
ABUT_API AbutStatus abut_world_raycast(const AbutWorld* world, AbutRay ray, double max_t,
                                       const AbutFilter* filter, AbutBodyRayHit* first);
/* Every crossing of a ray with each body up to `max_t`, nearest first. */
ABUT_API AbutStatus abut_world_raycast_all(const AbutWorld* world, AbutRay ray, double max_t,
                                           const AbutFilter* filter, AbutBodyRayHit* hits,
                                           size_t capacity, size_t* count);

/* Pairs of features, for a solver of deformables */

/* The kind of a pair of features, which says how its four vertex indices are laid out. */
typedef enum AbutFeatureKind {
  ABUT_VERTEX_FACE = 0, /* the vertex, then the face's three */
  ABUT_EDGE_EDGE = 1,   /* the ends of the first edge, then those of the second */
  ABUT_RIGID = 2        /* up to three vertices of a deformable, against a rigid body */
} AbutFeatureKind;

/* Two features, such as a vertex and a face, that are near each other or have an impact. */
typedef struct AbutFeaturePair {
  AbutBodyPair bodies; /* of the first feature and of the second */
  int kind;            /* an AbutFeatureKind */
  int32_t vertices[4]; /* the first feature's, then the second's, each in its own body; or -1 */
  double weights[4];   /* those of the first feature add up to -1, and those of the second to 1 */
  AbutVec3 normal;     /* a unit vector from the first feature to the second */
  AbutVec3 point;      /* the nearest point of the second feature */
  double distance;     /* less the thickness; 0 from abut_world_first_impact */
  double time;         /* of an impact, and never late; 0 for a proximity */
  bool converged;      /* if not, the step is free until `time`, and unknown beyond */
} AbutFeaturePair;

/* The pose that a rigid body has at the end of a step. */
typedef struct AbutMove {
  AbutBodyId id;
  AbutPose pose;
} AbutMove;

/* The place of every vertex of a deformable body at the end of a step, in the world's frame. */
typedef struct AbutDeformation {
  AbutBodyId id;
  const AbutVec3* vertices;
  size_t vertex_count;
} AbutDeformation;

/* A motion of a world's bodies, from where they are at time 0 to where they are at time 1. The
 * bodies that it does not list stay. Searching it moves nothing. */
typedef struct AbutStep {
  const AbutMove* moves;
  size_t move_count;
  const AbutDeformation* deformations;
  size_t deformation_count;
  double thickness;     /* added to the thickness of every pair */
  bool skip_initial;    /* leaves out the pairs that start in contact, which have the time 0 */
  bool skip_separating; /* a pair that starts in contact counts only once it goes deeper */
} AbutStep;

/* The pairs of features within `margin` in which a deformable takes part, with itself too.
 * `thickness` is added to that of each pair. */
ABUT_API AbutStatus abut_world_proximities(const AbutWorld* world, double margin, double thickness,
                                           const AbutFilter* filter, AbutFeaturePair* pairs,
                                           size_t capacity, size_t* count);
/* The earliest contact in a step, among all bodies. If there is none, its time is infinity. */
ABUT_API AbutStatus abut_world_first_impact(const AbutWorld* world, const AbutStep* step,
                                            const AbutFilter* filter, AbutFeaturePair* first);
/* Every pair of features that comes into contact in a step, in order of bodies, kinds and vertices.
 * Two rigid bodies give one pair, with no vertices. */
ABUT_API AbutStatus abut_world_impacts(const AbutWorld* world, const AbutStep* step,
                                       const AbutFilter* filter, AbutFeaturePair* impacts,
                                       size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-using, performance-enum-size) */

#endif
