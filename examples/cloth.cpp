// Drops a thick mass–spring cloth over a sphere and onto a floor, where it folds on itself.
// Usage: example_cloth [FOLDER], which gets the frames as OBJ files for `abut sweep`, and a
// page of the last.
#include "pages.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>

namespace {

using Vec = abut::Vec3<double>;
using Points = std::vector<Vec>;

constexpr int kSide = 21;
constexpr double kSpacing = 0.1;
constexpr double kTimeStep = 0.01;
constexpr int kSteps = 160;
/// A radius. Two layers are almost an edge's length apart, and so are in contact with their own
/// neighbours at rest.
constexpr double kThickness = 0.04;
/// The response keeps this gap beyond the thickness, and continuous collision keeps the thickness.
constexpr double kGap = 0.005;

struct Spring {
  int a;
  int b;
  double length;
};

struct Cloth {
  Points positions;
  Points velocities;
  std::vector<abut::Corners> triangles;
  std::vector<Spring> springs;

  Cloth() {
    for (int i = 0; i < kSide * kSide; ++i) {
      const int row = i / kSide;
      positions.push_back({(i % kSide) * kSpacing - 0.97, row * kSpacing - 1.02, 0.9});
    }
    velocities.resize(positions.size());
    for (int i = 0; i < kSide * kSide; ++i) {
      const bool has_right = i % kSide + 1 < kSide;
      const bool has_above = i / kSide + 1 < kSide;
      if (has_right) join(i, i + 1);
      if (has_above) join(i, i + kSide);
      if (!has_right || !has_above) continue;
      triangles.push_back({i, i + 1, i + kSide + 1});
      triangles.push_back({i, i + kSide + 1, i + kSide});
    }
  }

  void join(int a, int b) { springs.push_back({a, b, norm(positions[b] - positions[a])}); }

  void relax(Points& next) const {
    for (const auto& [a, b, length] : springs) {
      const Vec pull = normalized(next[b] - next[a]) * (0.5 * (norm(next[b] - next[a]) - length));
      next[a] += pull;
      next[b] -= pull;
    }
  }
};

/// Moves the vertices of each pair until it is `kGap` apart along its normal.
void push_apart(const abut::Proximities& near, Points& next) {
  for (std::size_t row = 0; row < near.size(); ++row) {
    const bool is_rigid = near.kinds[row] == abut::FeatureKind::kRigid;
    Vec between = is_rigid ? near.points[row] : Vec{};
    double stiffness = 0;
    const auto& vertices = near.vertices[row];
    const auto& weights = near.weights[row];
    for (int k = 0; k < 4 && vertices[k] >= 0; ++k) {
      between += next[vertices[k]] * weights[k];
      stiffness += weights[k] * weights[k];
    }
    const double wanted = (is_rigid ? 1 : 2) * kThickness + kGap;
    const double push = (wanted - dot(between, near.normals[row])) / stiffness;
    for (int k = 0; k < 4 && vertices[k] >= 0 && push > 0; ++k)
      next[vertices[k]] += near.normals[row] * (push * weights[k]);
  }
}

/// Holds back the vertices of all impacts that are left, until the step is free. A pair that is
/// within its thickness may still part or slide. Returns the number of searches.
int hold_back(const abut::World& world, abut::BodyId id, const Points& now, Points& next) {
  const abut::BodyDeformation step[] = {{id, next}};
  for (int searches = 1;; ++searches) {
    const abut::BodyFeatureImpacts left =
        world.impacts({.deformations = step}, {.skip_separating = true});
    if (left.size() == 0) return searches;
    bool has_held = false;
    for (const abut::FeatureVertices& vertices : left.vertices) {
      for (const int vertex : vertices) {
        if (vertex < 0 || next[vertex] == now[vertex]) continue;
        next[vertex] = now[vertex];
        has_held = true;
      }
    }
    if (!has_held) throw abut::Error("the cloth starts its step with no gap at all");
  }
}

void write_frame(const std::filesystem::path& folder, int number, const Cloth& cloth) {
  std::filesystem::create_directories(folder);
  std::ofstream file(folder / ("frame_" + std::to_string(1000 + number) + ".obj"));
  file << std::setprecision(17);
  for (const Vec& p : cloth.positions) file << "v " << p.x << ' ' << p.y << ' ' << p.z << '\n';
  for (const auto& [a, b, c] : cloth.triangles)
    file << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
}

int simulate(const char* folder) {
  Cloth cloth;
  const abut::Sphere<double> ball = {.center = {0, 0, 0.35}, .radius = 0.35};
  const abut::HalfSpace<double> floor;
  abut::World world;
  world.add({.shape = ball, .is_static = true});
  world.add({.shape = floor, .is_static = true});
  const abut::BodyId id =
      world.add({abut::Deformable(cloth.positions, cloth.triangles,
                                  {.thickness = kThickness, .rest_vertices = cloth.positions})});

  int faulty_frames = 0;
  int most_searches = 0;
  for (int frame = 0; frame < kSteps; ++frame) {
    Points next = cloth.positions;
    for (std::size_t i = 0; i < next.size(); ++i)
      next[i] += (cloth.velocities[i] * 0.98 + Vec{0, 0, -9.81 * kTimeStep}) * kTimeStep;
    // One search gives the pairs that are near now, and those that would meet on the way.
    const abut::BodyDeformation guess[] = {{id, next}};
    const abut::BodyCandidates pairs = world.candidates({.deformations = guess}, 3 * kGap);
    const abut::BodyProximities near = pairs.proximities(0);
    const abut::BodyFeatureImpacts ahead = pairs.impacts();
    for (int pass = 0; pass < 20; ++pass) {
      cloth.relax(next);
      push_apart(ahead, next);
      push_apart(near, next);
    }
    most_searches = std::max(most_searches, hold_back(world, id, cloth.positions, next));
    for (std::size_t i = 0; i < next.size(); ++i)
      cloth.velocities[i] = (next[i] - cloth.positions[i]) / kTimeStep;
    world.deform(id, cloth.positions = next);

    const abut::Mesh check(cloth.positions, cloth.triangles);
    const abut::IntersectOptions within = {0.99 * kThickness};
    const bool is_faulty = !self_intersections(check).empty() || intersects(check, ball, within) ||
                           intersects(check, floor, within);
    faulty_frames += is_faulty ? 1 : 0;
    if (folder != nullptr) write_frame(folder, frame, cloth);
  }

  example::page_folder = folder;
  example::write_page("last", {.world = &world});
  const abut::Mesh last(cloth.positions, cloth.triangles);
  const bool has_draped = distance(last, floor).distance < kThickness + 2 * kGap &&
                          distance(last, ball).distance < kThickness + 2 * kGap &&
                          bounds(last).max.z > 0.7;
  const abut::BodyProximities resting = world.proximities(2 * kGap);
  const bool has_folded = std::ranges::count(resting.bodies, abut::BodyPair{id, id}) > 0;
  std::cout << "frames that intersect: " << faulty_frames << '\n'
            << (has_draped && has_folded ? "the cloth fell, draped and folded\n"
                                         : "the cloth did not settle\n")
            << "searches for impacts in a frame, at most: " << most_searches << '\n';
  return faulty_frames == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return simulate(argc > 1 ? argv[1] : nullptr);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
