// The workloads in memory. make_workloads.py describes their files.
#pragma once

#include "harness.hpp"

#include <array>
#include <cstdint>

namespace bench {

using Point = std::array<float, 3>;
using Face = std::array<int32_t, 3>;
struct Pose {
  double m[3][4];
};
struct PosePair {
  Pose a, b;
};
struct Ray {
  Point origin, direction;
};
struct Box {
  Point lo, hi;
};

inline bool overlap(const Box& a, const Box& b) {
  bool all = true;
  for (int k = 0; k < 3; ++k) {
    all &= a.lo[k] <= b.hi[k];
    all &= b.lo[k] <= a.hi[k];
  }
  return all;
}

struct Mesh {
  std::vector<Point> vertices;
  std::vector<Face> faces;
  Mesh() = default;
  explicit Mesh(const Run& run, const std::string& prefix = "")
      : vertices(run.load<Point>(prefix + "vertices", "<f4")),
        faces(run.load<Face>(prefix + "faces", "<i4")) {}
};

struct Shape {
  enum Kind : std::uint8_t {
    kBox,
    kSphere,
    kCapsule,
    kHull,
    kCylinder,
    kCone,
    kEllipsoid,
    kCompound,
    kMesh,
    kField,
    kCloud,
    kVoxels
  };

  Kind kind;
  std::array<double, 3> size;
  Mesh mesh;  // of a hull too, and the points of a cloud or of voxels
  // Of a square height field: the heights that Jolt is given, and those that it keeps.
  std::vector<float> heights, rounded;
  size_t side = 0;
  std::vector<Shape> children;
  std::vector<Pose> child_poses;

  Shape(const Run& run, const std::string& prefix) {
    const auto s = run.load<double>(prefix + "shape", "<f8");
    kind = Kind(int(s.at(0)));
    size = {s.at(1), s.at(2), s.at(3)};
    if (kind == kHull || kind == kMesh) mesh = Mesh(run, prefix);
    if (is_sensed()) mesh.vertices = run.load<Point>(prefix + "vertices", "<f4");
    if (kind == kField) {
      heights = run.load<float>(prefix + "heights", "<f4", &side);
      rounded = run.load<float>(prefix + "rounded", "<f4");
    }
    if (kind == kCompound) child_poses = run.load<Pose>(prefix + "poses", "<f8");
    for (size_t i = 0; i < child_poses.size(); ++i)
      children.emplace_back(run, prefix + std::to_string(i) + "_");
  }

  bool is_convex() const { return kind < kCompound; }
  bool is_sensed() const { return kind >= kCloud; }
};

// Converts the poses to a peer's own type ahead of timing.
template <class Convert>
auto load_poses(const Run& run, Convert convert) {
  std::vector<std::array<decltype(convert(Pose{})), 2>> poses;
  for (const auto& p : run.load<PosePair>("poses", "<f8"))
    poses.push_back({convert(p.a), convert(p.b)});
  return poses;
}

struct ConvexWork {
  const Run& run;
  Shape a, b;
  std::vector<int32_t> truth;
  explicit ConvexWork(const Run& r)
      : run(r), a(r, "a_"), b(r, "b_"), truth(r.load<int32_t>("overlap", "<i4")) {}
  template <class One>
  void time(const std::string& query, const std::string& variant, One one) const {
    each(run, query, variant, truth.size(), one, truth.data());
  }
};

struct BroadWork {
  size_t frames, n;
  std::vector<Box> boxes;
  std::vector<int32_t> moving;
  std::vector<char> moves;
  explicit BroadWork(const Run& run) {
    boxes = run.load<Box>("boxes", "<f4", &frames);
    n = boxes.size() / frames;
    moving = run.load<int32_t>("moving", "<i4");
    moves.resize(n);
    for (int i : moving) moves[i] = 1;
  }
  const Box* frame(size_t f) const { return &boxes[f * n]; }
  bool all_move() const { return moving.size() == n; }

  // Pairs of two resting boxes. A peer that looks only at moving boxes would keep these from
  // frame 0, so it adds this count to its own, free of charge.
  long resting_pairs() const {
    std::vector<Box> resting;
    for (size_t i = 0; i < n; ++i)
      if (!moves[i]) resting.push_back(boxes[i]);
    std::sort(resting.begin(), resting.end(), [](auto& a, auto& b) { return a.lo[0] < b.lo[0]; });
    long count = 0;
    for (auto a = resting.begin(); a != resting.end(); ++a)
      for (auto b = a + 1; b != resting.end() && b->lo[0] <= a->hi[0]; ++b)
        count += overlap(*a, *b);
    return count;
  }
};

struct WorldWork {
  size_t frames, n;
  std::vector<Shape> shapes;
  std::vector<Pose> poses;
  explicit WorldWork(const Run& run) {
    poses = run.load<Pose>("poses", "<f8", &frames);
    n = poses.size() / frames;
    for (const char* prefix : {"0_", "1_", "2_", "3_"}) shapes.emplace_back(run, prefix);
  }
  size_t shape_of(size_t body) const { return body % shapes.size(); }
};

struct ClothWork {
  size_t frames, n;
  std::vector<Point> vertices;
  std::vector<Face> faces;
  explicit ClothWork(const Run& run) {
    vertices = run.load<Point>("vertices", "<f4", &frames);
    n = vertices.size() / frames;
    faces = run.load<Face>("faces", "<i4");
  }
  const Point* frame(size_t f) const { return &vertices[f * n]; }
  bool adjacent(size_t i, size_t j) const {
    bool shared = false;
    for (int a : faces[i])
      for (int b : faces[j]) shared |= a == b;
    return shared;
  }
};

}  // namespace bench
