// Embree 4 (float, one thread): broad phase and cloth through rtcCollide, rays, closest points.
#include <embree4/rtcore.h>

#include <cstring>
#include <memory>

#include "triangles_cross.hpp"
#include "workloads.hpp"

namespace {
using bench::Result;
using bench::Run;
using Scene = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

RTCDevice device;

struct Quality {
  const char* name;
  RTCSceneFlags flags;
  RTCBuildQuality scene, geometry;
};
constexpr Quality kSah{"sah", RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_MEDIUM,
                       RTC_BUILD_QUALITY_MEDIUM};
constexpr Quality kMorton{"morton", RTC_SCENE_FLAG_DYNAMIC, RTC_BUILD_QUALITY_LOW,
                          RTC_BUILD_QUALITY_LOW};
constexpr Quality kRefit{"refit", RTC_SCENE_FLAG_DYNAMIC, RTC_BUILD_QUALITY_LOW,
                         RTC_BUILD_QUALITY_REFIT};

Scene make_scene(RTCGeometry geometry, const Quality& quality) {
  Scene scene(rtcNewScene(device), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), quality.flags);
  rtcSetSceneBuildQuality(scene.get(), quality.scene);
  rtcSetGeometryBuildQuality(geometry, quality.geometry);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene.get());
  return scene;
}

// Times update plus self-collision of n user primitives. Counts the pairs whose bounds(frame, i)
// overlap, for which wanted(i, j) and then test(frame, i, j) hold. rtcCollide reports candidates
// in both orders, and in refit mode reports whole leaves without comparing their boxes.
template <class Bounds, class Wanted, class Test>
void self_collide(const Run& run, size_t frames, size_t n, Bounds bounds, Wanted wanted,
                  Test test) {
  struct State {
    Bounds bounds;
    Wanted wanted;
    Test test;
    std::vector<bench::Box> boxes;
    size_t frame = 0, queued = 0;
    long count = 0;
    std::array<std::array<unsigned, 2>, 1024> queue{};
    void drain() {
      size_t close = 0, kept = 0;
      for (size_t k = 0; k < queued; ++k)
        queue[close] = queue[k], close += overlap(boxes[queue[k][0]], boxes[queue[k][1]]);
      for (size_t k = 0; k < close; ++k)
        queue[kept] = queue[k], kept += wanted(queue[k][0], queue[k][1]);
      for (size_t k = 0; k < kept; ++k) count += test(frame, queue[k][0], queue[k][1]);
      queued = 0;
    }
  } state{bounds, wanted, test, std::vector<bench::Box>(n)};
  const RTCBoundsFunction on_bounds = [](const RTCBoundsFunctionArguments* args) {
    auto& s = *static_cast<State*>(args->geometryUserPtr);
    const bench::Box b = s.boxes[args->primID] = s.bounds(s.frame, args->primID);
    *args->bounds_o = {b.lo[0], b.lo[1], b.lo[2], 0, b.hi[0], b.hi[1], b.hi[2], 0};
  };
  const RTCCollideFunc on_candidates = [](void* user, RTCCollision* c, unsigned count) {
    auto& s = *static_cast<State*>(user);
    for (; count--; ++c) {  // queueing drops one order without an unpredictable branch
      s.queue[s.queued] = {c->primID0, c->primID1};
      s.queued += c->primID0 < c->primID1;
      if (s.queued == s.queue.size()) s.drain();
    }
  };
  for (const Quality& quality : {kSah, kMorton, kRefit}) {
    Scene scene(nullptr, rtcReleaseScene);
    RTCGeometry geometry = nullptr;
    run.frames(
        quality.name, frames,
        [&] {
          state.frame = 0;
          geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
          rtcSetGeometryUserPrimitiveCount(geometry, n);
          rtcSetGeometryUserData(geometry, &state);
          rtcSetGeometryBoundsFunction(geometry, on_bounds, nullptr);
          scene = make_scene(geometry, quality);
        },
        [&](size_t f) {
          state.frame = f, state.count = 0;
          rtcCommitGeometry(geometry);
          rtcCommitScene(scene.get());
          rtcCollide(scene.get(), scene.get(), on_candidates, &state);
          state.drain();
          return state.count;
        });
  }
}

void broad(const Run& run) {
  const bench::BroadWork work(run);
  self_collide(
      run, work.frames, work.n, [&](size_t f, unsigned i) { return work.frame(f)[i]; },
      [](unsigned, unsigned) { return true; }, [](size_t, unsigned, unsigned) { return true; });
}

void cloth(const Run& run) {
  const bench::ClothWork work(run);
  const auto triangle = [&](size_t f, unsigned i) {
    return bench::triangle(work.frame(f), work.faces[i]);
  };
  self_collide(
      run, work.frames, work.faces.size(),
      [&](size_t f, unsigned i) {
        const auto [a, b, c] = triangle(f, i);
        bench::Box box;
        for (int k = 0; k < 3; ++k)
          box.lo[k] = std::min({a[k], b[k], c[k]}), box.hi[k] = std::max({a[k], b[k], c[k]});
        return box;
      },
      [&](unsigned i, unsigned j) { return !work.adjacent(i, j); },
      [&](size_t f, unsigned i, unsigned j) {
        return bench::triangles_cross(triangle(f, i), triangle(f, j));
      });
}

Scene triangle_scene(const bench::Mesh& mesh, const Quality& quality) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  const auto fill = [&](RTCBufferType type, RTCFormat format, const auto& data) {
    std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof data[0], data.size()),
                data.data(), sizeof data[0] * data.size());
  };
  fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
  fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.faces);
  return make_scene(geometry, quality);
}

// Only the build: rtcCollide takes no poses.
void mesh(const Run& run) {
  const bench::Mesh a(run, "a_");
  for (const Quality& quality : {kSah, kMorton})
    run.build(quality.name, a.faces.size(), [&] { triangle_scene(a, quality); });
}

void rays(const Run& run) {
  const auto rays = run.load<bench::Ray>("rays", "<f4");
  const Scene scene = triangle_scene(bench::Mesh(run), kSah);
  bench::each(run, "first_hit", "sah", rays.size(), [&](size_t i) {
    const auto& [o, d] = rays[i];
    RTCRayHit r;
    r.ray = {o[0], o[1], o[2], 0, d[0], d[1], d[2], 0, INFINITY, ~0u, 0, 0};
    r.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene.get(), &r);
    return r.hit.geomID != RTC_INVALID_GEOMETRY_ID ? Result{true, r.ray.tfar} : Result{};
  });
}

struct Vec {
  float x, y, z;
  Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(float s) const { return {x * s, y * s, z * s}; }
  float dot(Vec o) const { return x * o.x + y * o.y + z * o.z; }
  Vec cross(Vec o) const { return {y * o.z - z * o.y, z * o.x - x * o.z, x * o.y - y * o.x}; }
};

// The squared distance from the origin to triangle abc, or `limit` if it is no less.
float distance_squared(Vec a, Vec b, Vec c, float limit) {
  const Vec ab = b - a, bc = c - b, ca = a - c, n = ab.cross(bc);
  const float height = a.dot(n), area = n.dot(n);
  if (height * height > limit * area) return limit;
  if (area > 0 && a.cross(ab).dot(n) >= 0 && b.cross(bc).dot(n) >= 0 && c.cross(ca).dot(n) >= 0)
    return height * height / area;
  const auto edge = [](Vec p, Vec e) {
    const Vec q = p - e * std::clamp(p.dot(e) / e.dot(e), -1.0f, 0.0f);
    return q.dot(q);
  };
  return std::min({limit, edge(a, ab), edge(b, bc), edge(c, ca)});
}

void points(const Run& run) {
  bench::Mesh mesh(run);
  const auto points = run.load<bench::Point>("points", "<f4");
  const Scene scene = triangle_scene(mesh, kSah);
  const RTCPointQueryFunction on_triangle = [](RTCPointQueryFunctionArguments* args) {
    const auto& m = *static_cast<const bench::Mesh*>(args->userPtr);
    RTCPointQuery& q = *args->query;
    const auto corner = [&](int k) {
      const auto& v = m.vertices[m.faces[args->primID][k]];
      return Vec{v[0] - q.x, v[1] - q.y, v[2] - q.z};
    };
    const float limit = q.radius * q.radius;
    const float squared = distance_squared(corner(0), corner(1), corner(2), limit);
    if (squared < limit) q.radius = std::sqrt(squared);
    return squared < limit;
  };
  bench::each(run, "closest", "sah", points.size(), [&](size_t i) {
    RTCPointQuery query{points[i][0], points[i][1], points[i][2], 0, INFINITY};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene.get(), &query, &context, on_triangle, &mesh);
    return Result{true, query.radius};
  });
}
}  // namespace

int main(int argc, char** argv) {
  device = rtcNewDevice("threads=1");
  const RTCErrorFunction on_error = [](void*, RTCError, const char* text) {
    std::fprintf(stderr, "embree: %s\n", text);
    std::exit(1);
  };
  rtcSetDeviceErrorFunction(device, on_error, nullptr);
  return bench::run_driver(
      argc, argv, "embree",
      {{"broad", broad}, {"cloth", cloth}, {"mesh", mesh}, {"rays", rays}, {"points", points}});
}
