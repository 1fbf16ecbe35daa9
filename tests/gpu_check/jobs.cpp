#include "jobs.hpp"

#include <abut/cuda/cuda.hpp>

#include <algorithm>
#include <random>

namespace abut::gpu_check {
namespace {

using cuda::DeviceArray;
using Vec = Vec3<double>;
using Numbers = std::vector<double>;
using Use = std::function<void(const Job&)>;

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  /// From -1 to 1.
  double number() { return static_cast<double>(engine_() >> 11) * 0x1p-52 - 1; }
  Vec vector(double size) { return Vec{number(), number(), number()} * size; }
  Pose<double> pose(double reach) {
    return Pose<double>::from_quaternion({vector(reach)}, {number(), number(), number(), number()});
  }
  std::int32_t index(std::size_t count) { return static_cast<std::int32_t>(engine_() % count); }

 private:
  std::mt19937_64 engine_;
};

/// Input on both sides.
template <class T>
struct Mirrored {
  std::vector<T> host;
  DeviceArray<T> device;

  void upload() { device.upload(host); }
};

struct Crowd {
  std::vector<Shape> shapes;
  Mirrored<Pose<double>> poses;
  Mirrored<std::int32_t> kinds;

  Crowd(std::vector<Shape> given, int count, double reach, Dice& dice) : shapes(std::move(given)) {
    for (int i = 0; i < count; ++i) {
      poses.host.push_back(dice.pose(reach));
      kinds.host.push_back(dice.index(shapes.size()));
    }
  }

  void upload() {
    poses.upload();
    kinds.upload();
  }
  cuda::Bodies bodies() const { return {poses.device, kinds.device}; }
};

std::vector<Shape> mixed_shapes(Dice& dice) {
  std::vector<Vec> points(24);
  for (Vec& point : points) point = normalized(dice.vector(1)) * 0.6;
  return {Box<double>{.half_extents = {0.5, 0.4, 0.3}},
          Sphere<double>{.radius = 0.5},
          Capsule<double>{{0, 0, -0.4}, {0, 0, 0.4}, 0.3},
          Tetrahedron<double>{points[0], points[1], points[2], points[3]},
          Triangle<double>{points[4], points[5], points[6]},
          ConvexHull(points)};
}

Numbers numbers_of(const std::vector<IndexPair>& pairs) {
  Numbers numbers;
  for (const auto [a, b] : pairs)
    numbers.insert(numbers.end(), {static_cast<double>(a), static_cast<double>(b)});
  return numbers;
}

/// Which points are kept may differ by rounding, and the deepest may not.
double depth_of(const Manifold<double>& manifold) {
  double depth = 1;
  for (const Contact<double>& contact : manifold) depth = std::min(depth, contact.penetration);
  return depth;
}

void pair_jobs(const std::string& name, std::vector<Shape> shapes, int count, Dice& dice,
               const Use& use) {
  Crowd crowd(std::move(shapes), 2 * count, 0.8, dice);
  Mirrored<IndexPair> pairs;
  for (int i = 0; i < count; ++i) pairs.host.push_back({2 * i, 2 * i + 1});
  cuda::NarrowPhase narrow(crowd.shapes);
  const auto job = [&]<class Result>(const char* verb, Result /*type*/, const auto& run,
                                     const auto& to_number) {
    DeviceArray<Result> out(count);
    std::vector<Result> results;
    const auto upload = [&] {
      crowd.upload();
      pairs.upload();
    };
    const auto answer = [&] {
      Numbers numbers(count);
      std::ranges::transform(results, numbers.begin(), to_number);
      return numbers;
    };
    use({name + ", " + verb, 1e-7, upload, [&] { run(out); }, [&] { results = out.download(); },
         answer});
  };
  job(
      "intersects", std::uint8_t{},
      [&](auto& out) { narrow.intersects(crowd.bodies(), pairs.device, out); }, std::identity());
  job(
      "distance", Distance<double>{},
      [&](auto& out) { narrow.distance(crowd.bodies(), pairs.device, out); },
      &Distance<double>::distance);
  job(
      "contact", Manifold<double>{},
      [&](auto& out) { narrow.contact(crowd.bodies(), pairs.device, out); }, depth_of);
}

/// Half the side of a cube in which unit boxes have about three overlaps each.
double room_for(int count) { return std::cbrt(count / 3.0); }

void broad_jobs(int count, Dice& dice, const Use& use) {
  Mirrored<Aabb<double>> boxes;
  for (int i = 0; i < count; ++i) {
    const Vec center = dice.vector(room_for(count));
    const Vec half = Vec{0.5, 0.5, 0.5} + dice.vector(0.25);
    boxes.host.push_back({center - half, center + half});
  }
  cuda::BroadPhase broad;
  cuda::DeviceSpan<const IndexPair> found;
  std::vector<IndexPair> pairs;
  for (const bool refit : {false, true}) {
    use({refit ? "boxes, refit and pairs" : "boxes, build and pairs", 0, [&] { boxes.upload(); },
         [&] { found = broad.find_pairs(boxes.device, {refit}); }, [&] { pairs = download(found); },
         [&] { return numbers_of(pairs); }});
  }
}

void scene_job(int count, Dice& dice, const Use& use) {
  Crowd crowd(mixed_shapes(dice), count, room_for(count), dice);
  crowd.shapes.emplace_back(HalfSpace<double>{});
  crowd.kinds.host[0] = static_cast<std::int32_t>(crowd.shapes.size() - 1);
  crowd.poses.host[0] = {{0, 0, -room_for(count)}};
  cuda::Scene scene(crowd.shapes);
  cuda::SceneContacts found;
  std::vector<IndexPair> pairs;
  std::vector<Manifold<double>> manifolds;
  const auto fetch = [&] {
    pairs = download(found.pairs);
    manifolds = download(found.manifolds);
  };
  const auto answer = [&] {
    Numbers numbers = numbers_of(pairs);
    std::ranges::transform(manifolds, std::back_inserter(numbers), depth_of);
    return numbers;
  };
  use({"scene, poses to manifolds", 1e-7, [&] { crowd.upload(); },
       [&] { found = scene.contacts(crowd.bodies(), {.margin = 0.01}); }, fetch, answer});
}

/// Two wavy sheets, of which the upper one sinks into the lower.
void cloth_jobs(int count, Dice& dice, const Use& use) {
  const int side = static_cast<int>(std::sqrt(count / 4)) + 2;
  std::vector<Vec> start;
  Mirrored<Vec> end;
  std::vector<Corners> triangles;
  for (int i = 0; i < 2 * side * side; ++i) {
    const int x = i % side;
    const int y = i / side % side;
    const double layer = i < side * side ? 0 : 1;
    start.push_back(Vec{x + 0.0, y + 0.0, 0.5 * std::sin(0.2 * x + layer * 0.1 * y) + 2 * layer} +
                    dice.vector(0.1));
    end.host.push_back(start.back() - Vec{0, 0, 1.8 * layer});
    if (x + 1 < side && y + 1 < side)
      triangles.insert(triangles.end(), {{i, i + 1, i + side}, {i + 1, i + side + 1, i + side}});
  }
  cuda::Deformable cloth(start, triangles);
  FeatureImpact impact;
  use({"cloth, first impact", 1e-12, [&] { end.upload(); },
       [&] { impact = cloth.first_impact(end.device); }, [] {},
       [&] { return Numbers{impact.time, impact.vertices[0] + 0.0, impact.vertices[3] + 0.0}; }});
  cuda::DeviceSpan<const IndexPair> found;
  std::vector<IndexPair> pairs;
  const auto run = [&] {
    cloth.update(end.device, {.refit = true});
    found = cloth.self_intersections();
  };
  use({"cloth, self-intersections", 0, [&] { end.upload(); }, run, [&] { pairs = download(found); },
       [&] { return numbers_of(pairs); }});
}

}  // namespace

void for_each_job(int size, unsigned seed, const std::function<void(const Job&)>& use) {
  Dice dice(seed);
  pair_jobs("box pairs", {Box<double>{.half_extents = {0.5, 0.4, 0.3}}}, size, dice, use);
  pair_jobs("mixed pairs", mixed_shapes(dice), size / 10, dice, use);
  broad_jobs(size, dice, use);
  scene_job(size / 10, dice, use);
  cloth_jobs(size / 10, dice, use);
}

}  // namespace abut::gpu_check
