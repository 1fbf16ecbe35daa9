#include "jobs.hpp"

#include <abut/cuda/cuda.hpp>

#include <algorithm>
#include <random>

namespace abut::gpu_check {
namespace {

using cuda::DeviceArray;
using Vec = Vec3<double>;
using Numbers = std::vector<double>;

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

template <class Real>
struct Crowd {
  using Bodies = std::conditional_t<std::is_same_v<Real, float>, cuda::FloatBodies, cuda::Bodies>;

  std::vector<Shape> shapes;
  Mirrored<Pose<Real>> poses;
  Mirrored<std::int32_t> kinds;

  Crowd(std::vector<Shape> given, int count, double reach, Dice& dice) : shapes(std::move(given)) {
    for (int i = 0; i < count; ++i) {
      poses.host.push_back(cast<Real>(dice.pose(reach)));
      kinds.host.push_back(dice.index(shapes.size()));
    }
  }

  void upload() {
    poses.upload();
    kinds.upload();
  }
  Bodies bodies() const { return {poses.device, kinds.device}; }
};

/// What every job is made with.
struct Bench {
  Dice dice;
  cuda::Stream stream;
  const std::function<void(const Job&)>& use;
};

template <class Real>
std::string in_precision(const std::string& name) {
  return name + (std::is_same_v<Real, float> ? " in float" : "");
}

/// A GPU fuses and orders its arithmetic in its own way, so it agrees only to the accuracy that the
/// manual promises.
template <class Real>
double accuracy(bool is_curved) {
  return std::is_same_v<Real, float> ? 2e-4 : is_curved ? 2e-6 : 1e-7;
}

ConvexHull gem(int corners, Dice& dice) {
  std::vector<Vec> points(corners);
  for (Vec& point : points) point = normalized(dice.vector(1)) * 0.6;
  return ConvexHull(points);
}

std::vector<Shape> curved_shapes() {
  return {Cylinder<double>{.radius = 0.4, .half_height = 0.5},
          Cone<double>{.radius = 0.5, .half_height = 0.5},
          Ellipsoid<double>{.radii = {0.6, 0.5, 0.3}}};
}

std::vector<Shape> mixed_shapes(Dice& dice) {
  std::vector<Vec> points(7);
  for (Vec& point : points) point = normalized(dice.vector(1)) * 0.6;
  return {Box<double>{.half_extents = {0.5, 0.4, 0.3}},
          Sphere<double>{.radius = 0.5},
          Capsule<double>{{0, 0, -0.4}, {0, 0, 0.4}, 0.3},
          Tetrahedron<double>{points[0], points[1], points[2], points[3]},
          Triangle<double>{points[4], points[5], points[6]},
          gem(24, dice)};
}

Numbers numbers_of(const std::vector<IndexPair>& pairs) {
  Numbers numbers;
  for (const auto [a, b] : pairs)
    numbers.insert(numbers.end(), {static_cast<double>(a), static_cast<double>(b)});
  return numbers;
}

/// How far the deepest contact is within the margin. Which points are kept may differ by rounding,
/// and so may whether a pair at the very margin counts. This changes with neither.
template <class Real>
double depth_of(const Manifold<Real>& manifold, double margin = 0) {
  double depth = 0;
  for (const Contact<Real>& contact : manifold)
    depth = std::max(depth, margin - contact.penetration);
  return depth;
}

struct PairSet {
  std::string name;
  std::vector<Shape> shapes;
  int count;
  bool is_curved = false;
  /// How far a body is from the origin, along each axis.
  double reach = 0.8;
};

template <class Real>
void pair_jobs(const PairSet& set, Bench& bench) {
  Crowd<Real> crowd(set.shapes, 2 * set.count, set.reach, bench.dice);
  Mirrored<IndexPair> pairs;
  for (int i = 0; i < set.count; ++i) pairs.host.push_back({2 * i, 2 * i + 1});
  cuda::NarrowPhase narrow(crowd.shapes, bench.stream);
  const auto job = [&]<class Result>(const char* verb, std::vector<Result>& results,
                                     const auto& run, const auto& number_of) {
    DeviceArray<Result> out(set.count);
    const auto upload = [&] {
      crowd.upload();
      pairs.upload();
    };
    const auto answer = [&] {
      Numbers numbers;
      for (int row = 0; row < set.count; ++row) numbers.push_back(number_of(row));
      return numbers;
    };
    bench.use({in_precision<Real>(set.name) + ", " + verb, accuracy<Real>(set.is_curved), upload,
               [&] { run(out); }, [&] { results = out.download(); }, answer});
  };
  std::vector<Distance<Real>> gaps;
  std::vector<std::uint8_t> hits;
  std::vector<Manifold<Real>> manifolds;
  job(
      "distance", gaps, [&](auto& out) { narrow.distance(crowd.bodies(), pairs.device, out); },
      [&](int row) { return gaps[row].distance; });
  // A verdict counts for as much as the pair is from touching.
  job(
      "intersects", hits, [&](auto& out) { narrow.intersects(crowd.bodies(), pairs.device, out); },
      [&](int row) { return hits[row] != 0 ? std::abs(gaps[row].distance) : 0; });
  job(
      "contact", manifolds, [&](auto& out) { narrow.contact(crowd.bodies(), pairs.device, out); },
      [&](int row) { return depth_of(manifolds[row]); });
}

/// Half the side of a cube in which unit boxes have about three overlaps each.
double room_for(int count) { return std::cbrt(count / 3.0); }

template <class Real>
void broad_jobs(int count, Bench& bench) {
  Mirrored<Aabb<Real>> boxes;
  for (int i = 0; i < count; ++i) {
    const Vec center = bench.dice.vector(room_for(count));
    const Vec half = Vec{0.5, 0.5, 0.5} + bench.dice.vector(0.25);
    boxes.host.push_back({cast<Real>(center - half), cast<Real>(center + half)});
  }
  cuda::BroadPhase broad(bench.stream);
  cuda::DeviceSpan<const IndexPair> found;
  std::vector<IndexPair> pairs;
  for (const bool refit : {false, true}) {
    bench.use({in_precision<Real>("boxes") + (refit ? ", refit and pairs" : ", build and pairs"), 0,
               [&] { boxes.upload(); }, [&] { found = broad.find_pairs(boxes.device, {refit}); },
               [&] { pairs = download(found); }, [&] { return numbers_of(pairs); }});
  }
}

template <class Real>
void scene_job(int count, Bench& bench) {
  constexpr double kMargin = 0.01;
  std::vector<Shape> shapes = mixed_shapes(bench.dice);
  shapes.push_back(curved_shapes()[0]);
  Crowd<Real> crowd(shapes, count, room_for(count), bench.dice);
  crowd.shapes.emplace_back(HalfSpace<double>{});
  crowd.kinds.host[0] = static_cast<std::int32_t>(crowd.shapes.size() - 1);
  crowd.poses.host[0] = {{0, 0, static_cast<Real>(-room_for(count))}};
  cuda::Scene scene(crowd.shapes, bench.stream);
  decltype(scene.contacts(crowd.bodies())) found;
  std::vector<IndexPair> pairs;
  std::vector<Manifold<Real>> manifolds;
  const auto fetch = [&] {
    pairs = download(found.pairs);
    manifolds = download(found.manifolds);
  };
  // The sum of each body's depths, but for the floor's, which has too many.
  const auto answer = [&] {
    Numbers depths(count);
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      for (const std::int32_t body : {pairs[row].a, pairs[row].b})
        depths.at(body) += body > 0 ? depth_of(manifolds[row], kMargin) : 0;
    }
    return depths;
  };
  bench.use({in_precision<Real>("scene") + ", poses to manifolds", accuracy<Real>(true),
             [&] { crowd.upload(); },
             [&] { found = scene.contacts(crowd.bodies(), {.margin = kMargin}); }, fetch, answer});
}

/// Two wavy sheets, of which the upper one sinks into the lower.
void cloth_jobs(int count, Bench& bench) {
  auto& [dice, stream, use] = bench;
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
  cuda::Deformable cloth(start, triangles, stream);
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

template <class Real>
void rigid_jobs(int size, Bench& bench) {
  Dice& dice = bench.dice;
  const PairSet sets[] = {{"box pairs", {Box<double>{.half_extents = {0.5, 0.4, 0.3}}}, size},
                          {"mixed pairs", mixed_shapes(dice), size / 10},
                          {"hull pairs", {gem(16, dice), gem(32, dice), gem(64, dice)}, size / 10},
                          {"curved pairs", curved_shapes(), size / 10, true},
                          {"concentric hulls", {gem(150, dice)}, size / 1000, false, 0.001}};
  for (const PairSet& set : sets) pair_jobs<Real>(set, bench);
  broad_jobs<Real>(size, bench);
  scene_job<Real>(size / 10, bench);
}

}  // namespace

void for_each_job(int size, unsigned seed, cuda::Stream stream,
                  const std::function<void(const Job&)>& use) {
  Bench bench = {Dice(seed), stream, use};
  rigid_jobs<double>(size, bench);
  rigid_jobs<float>(size, bench);
  cloth_jobs(size / 10, bench);
}

}  // namespace abut::gpu_check
