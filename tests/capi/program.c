/* Uses the C interface as a program in C does, with answers that are known. */
#include <abut/abut.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void check(bool holds, const char* text, int line) {
  if (holds) return;
  printf("line %d: %s (last error: %s)\n", line, text, abut_last_error());
  ++failures;
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == ABUT_OK)
#define CLOSE(value, expected) CHECK(fabs((value) - (expected)) < 1e-6)
#define REFUSED(call, words) CHECK((call) == ABUT_INVALID && strstr(abut_last_error(), words))

static AbutPose at_height(double z) {
  AbutPose pose = abut_body(NULL).pose;
  pose.position.z = z;
  return pose;
}

static const AbutVec3 kSquare[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
static const int32_t kHalves[] = {0, 1, 2, 0, 2, 3};

static void two_shapes(void) {
  AbutShape* crate;
  AbutShape* ball;
  OK(abut_make_box((AbutVec3){1, 1, 1}, &crate));
  OK(abut_make_sphere(0.5, &ball));
  const AbutPose sunk = at_height(1.25);
  const AbutPose high = at_height(3.5);
  const AbutPlaced a = {crate, NULL};
  const AbutPlaced b = {ball, &sunk};

  AbutDistance gap;
  OK(abut_distance(a, b, INFINITY, true, &gap));
  CLOSE(gap.distance, -0.25);
  CLOSE(gap.normal.z, 1);
  AbutManifold manifold;
  OK(abut_contact(a, b, NULL, &manifold));
  CHECK(manifold.count == 1 && manifold.triangle_a == -1);
  CLOSE(manifold.contacts[0].position.z, 0.75);
  const AbutPose origin = at_height(0);
  AbutImpact impact;
  OK(abut_time_of_impact((AbutMoving){crate, NULL, NULL}, (AbutMoving){ball, &high, &origin}, 0,
                         false, &impact));
  CLOSE(impact.time, 2 / 3.5);

  /* A list that is too long is cut, and says so. Nothing is written beyond the room. */
  const AbutRay down = {{0, 0, 5}, {0, 0, -1}};
  AbutRayHit one;
  size_t count = 0;
  CHECK(abut_raycast_all(a, down, INFINITY, NULL, 0, &count) == ABUT_NO_ROOM && count == 2);
  CHECK(abut_raycast_all(a, down, INFINITY, &one, 1, &count) == ABUT_NO_ROOM && one.t == 4);
  CHECK(strcmp(abut_last_error(), "there are 2 results, and room for 1") == 0);

  /* A compound keeps its children alive. */
  AbutShape* both;
  OK(abut_make_compound((AbutPlaced[]){a, b}, 2, &both));
  abut_shape_destroy(crate);
  abut_shape_destroy(ball);
  OK(abut_raycast((AbutPlaced){both, NULL}, down, INFINITY, &one));
  CHECK(one.hit && one.child == 1 && one.t == 3.25);
  abut_shape_destroy(both);
}

static void run_backwards(void* context, size_t count, void (*task)(void*, size_t), void* work) {
  *(size_t*)context += count;
  while (count > 0) task(work, --count);
}

static void balls_on_a_floor(void) {
  enum { kBalls = 5000 };
  static AbutBodyId ids[kBalls];
  static AbutPose poses[kBalls];
  static AbutBodyContact contacts[kBalls];
  size_t tasks = 0;
  AbutExecutor* jobs;
  OK(abut_make_executor(run_backwards, &tasks, &jobs));
  AbutWorld* world;
  OK(abut_make_world(&(AbutWorldOptions){.executor = jobs}, &world));

  AbutShape* shape;
  OK(abut_make_half_space((AbutVec3){0, 0, 0}, (AbutVec3){0, 0, 1}, &shape));
  AbutBody body = abut_body(shape);
  AbutBodyId ground;
  OK(abut_world_add(world, &body, &ground));
  abut_shape_destroy(shape);
  OK(abut_make_sphere(1, &shape));
  body = abut_body(shape);
  for (int i = 0; i < kBalls; ++i) {
    poses[i] = at_height(0.75);
    poses[i].position.x = 3 * i;
    body.pose = poses[i];
    body.user_data = i;
    OK(abut_world_add(world, &body, &ids[i]));
  }
  abut_shape_destroy(shape);

  AbutEvents events;
  size_t count = 0;
  OK(abut_world_update(world));
  OK(abut_world_events(world, &events));
  CHECK(events.began_count == kBalls && events.persisted_count == 0 && tasks > 0);
  OK(abut_world_contacts(world, contacts, kBalls, &count));
  CHECK(count == kBalls && contacts[kBalls - 1].manifold_count == 1);
  CLOSE(contacts[kBalls - 1].manifolds[0].contacts[0].penetration, -0.25);

  poses[7].position.z = 2;
  OK(abut_world_move(world, ids, poses, kBalls));
  OK(abut_world_remove(world, ids[8]));
  OK(abut_world_exclude(world, ground, ids[9]));
  OK(abut_world_update(world));
  OK(abut_world_events(world, &events));
  CHECK(events.ended_count == 3 && events.persisted_count == kBalls - 3);
  bool is_excluded = false;
  OK(abut_world_is_excluded(world, ground, ids[9], &is_excluded));
  CHECK(is_excluded);
  OK(abut_world_include(world, ground, ids[9]));
  OK(abut_world_is_excluded(world, ground, ids[9], &is_excluded));
  CHECK(!is_excluded);
  OK(abut_world_body(world, ids[7], &body));
  CHECK(body.user_data == 7 && body.pose.position.z == 2 && body.layer == 1);
  body.pose.position.z = 0;
  OK(abut_world_replace(world, ids[7], &body)); /* with the world's own shape */
  OK(abut_world_update(world));
  OK(abut_world_events(world, &events));
  CHECK(events.began_count == 2 && events.ended_count == 0);
  CHECK(events.began[0].a == ground && events.began[0].b == ids[7]);

  AbutBodyRayHit first;
  const AbutRay down = {{0, 0, 5}, {0, 0, -1}};
  OK(abut_world_raycast(world, down, INFINITY, NULL, &first));
  CHECK(first.body == ids[0] && first.hit.t == 3.25);
  OK(abut_world_raycast(world, down, INFINITY, &(AbutFilter){.ignore = ids, .ignore_count = 1},
                        &first));
  CHECK(first.body == ground && first.hit.t == 5);
  REFUSED(abut_world_remove(world, ids[8]), "body");
  abut_world_destroy(world);
  abut_executor_destroy(jobs);
}

static void cloth_on_a_ball(void) {
  AbutWorld* world;
  AbutShape* cloth;
  AbutShape* ball;
  OK(abut_make_world(NULL, &world));
  OK(abut_make_deformable((AbutTriangles){kSquare, 4, kHalves, 2}, NULL, &cloth));
  OK(abut_make_sphere(0.5, &ball));
  AbutBody bodies[] = {abut_body(cloth), abut_body(ball)};
  bodies[1].pose = at_height(-1);
  AbutBodyId ids[2];
  for (int i = 0; i < 2; ++i) OK(abut_world_add(world, &bodies[i], &ids[i]));

  AbutVec3 lowered[4];
  memcpy(lowered, kSquare, sizeof lowered);
  for (int i = 0; i < 4; ++i) lowered[i].z = -1;
  const AbutDeformation drop = {ids[0], lowered, 4};
  AbutFeaturePair pair;
  OK(abut_world_first_impact(world, &(AbutStep){.deformations = &drop, .deformation_count = 1},
                             NULL, &pair));
  CHECK(pair.kind == ABUT_RIGID && pair.time <= 0.5 && pair.time > 0.499);
  OK(abut_world_deform(world, ids[0], lowered, 4));
  AbutBodyPair hit;
  OK(abut_world_any_collision(world, 0, NULL, &hit));
  CHECK(hit.a == ids[0] && hit.b == ids[1]);
  REFUSED(abut_world_deform(world, ids[0], lowered, 3), "3");
  abut_shape_destroy(cloth);
  abut_shape_destroy(ball);
  abut_world_destroy(world);
}

static void bad_input(void) {
  AbutShape* ball;
  OK(abut_make_sphere(1, &ball));
  AbutShape* shape = ball;
  REFUSED(abut_make_sphere(-1, &shape), "radius");
  CHECK(shape == NULL);
  REFUSED(abut_make_sphere(1, NULL), "null");
  REFUSED(abut_make_convex_hull(NULL, 3, &shape), "points is null");
  REFUSED(abut_make_convex_hull(kSquare, (size_t)-1, &shape), "limit");
  REFUSED(abut_make_mesh((AbutTriangles){kSquare, 3, kHalves, 2}, NULL, &shape), "3");
  REFUSED(abut_make_mesh((AbutTriangles){kSquare, 4, kHalves, 2}, &(AbutMeshOptions){.inside = 7},
                         &shape),
          "inside");
  const double heights[] = {0};
  const uint8_t holes[] = {0};
  REFUSED(abut_make_height_field((AbutHeights){heights, 0, 5, 1, 1, holes}, NULL, &shape),
          "2 by 2");
  REFUSED(abut_make_height_field((AbutHeights){heights, (size_t)-1, 2, 1, 1, NULL}, NULL, &shape),
          "rows");

  AbutPose pose;
  REFUSED(abut_pose_from_quaternion(kSquare[0], (AbutQuat){0, 0, 0, 0}, &pose), "zero");
  REFUSED(abut_pose_from_quaternion(kSquare[0], (AbutQuat){NAN, 0, 0, 1}, &pose), "NaN");
  memset(&pose, 0, sizeof pose);
  const AbutPlaced still = {ball, NULL};
  bool hit = false;
  size_t count = 9;
  REFUSED(abut_intersects(still, (AbutPlaced){ball, &pose}, 0, &hit), "not rigid");
  REFUSED(abut_intersects(still, (AbutPlaced){NULL, NULL}, 0, &hit), "shape is null");
  REFUSED(abut_intersects(still, still, NAN, &hit), "margin");
  REFUSED(abut_contacts(still, still, NULL, NULL, 4, &count), "null");
  REFUSED(abut_self_intersections(ball, false, NULL, NULL, 0, &count), "mesh");
  CHECK(!hit && count == 9);

  AbutWorld* world;
  AbutExecutor* executor;
  AbutBodyId id;
  REFUSED(abut_make_thread_pool(-1, &executor), "negative");
  REFUSED(abut_make_executor(NULL, NULL, &executor), "run is null");
  REFUSED(abut_make_world(&(AbutWorldOptions){.contacts.max_contacts = 9}, &world), "max_contacts");
  REFUSED(abut_world_update(world), "world is null");
  REFUSED(abut_world_move(world, NULL, NULL, 0), "world is null");
  OK(abut_make_world(NULL, &world));
  REFUSED(abut_world_add(world, &(AbutBody){.shape = ball}, &id), "pose"); /* it has no layers */
  AbutBody body = abut_body(ball);
  REFUSED(abut_world_add(world, &body, NULL), "null");
  OK(abut_world_ids(world, NULL, 0, &count));
  CHECK(count == 0);
  abut_world_destroy(world);
  abut_shape_destroy(ball);
  abut_world_destroy(NULL);
  abut_shape_destroy(NULL);
  abut_executor_destroy(NULL);
}

int main(void) {
  AbutWorld* world;
  if (abut_make_world(NULL, &world) == ABUT_UNSUPPORTED_CPU) {
    puts(abut_last_error());
    return 77;
  }
  abut_world_destroy(world);
  CHECK(strchr(abut_version(), '.') != NULL);
  two_shapes();
  balls_on_a_floor();
  cloth_on_a_ball();
  bad_input();
  return failures > 0;
}
