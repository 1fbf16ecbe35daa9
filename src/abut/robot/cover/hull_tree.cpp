#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/mesh/solid/connectivity.hpp>
#include <abut/robot/cover/hull_tree.hpp>
#include <abut/shapes/hull/hull_data.hpp>

#include <algorithm>
#include <numeric>

namespace abut::detail {
namespace {

/// Up to this many vertices, a node keeps them all and spares itself a hull.
constexpr std::size_t kMostKeptWhole = 16;

/// Each half of a node has at least one in this many of its triangles, which bounds the depth.
constexpr std::size_t kMostUneven = 16;

/// A dent is not measured if that takes more tests of a triangle against a face of the hull.
constexpr double kMostDentTests = 2e7;

template <class Real, class Block>
void put(const Vec3<Real>& point, Block& block, std::size_t lane) {
  block.x[lane] = point.x;
  block.y[lane] = point.y;
  block.z[lane] = point.z;
}

/// No point of a triangle is deeper in the hull than its deepest corner is below any one face.
double dent_of(const Mesh& mesh, const ConvexHull& hull) {
  const std::span<const HullFace> faces = static_cast<const HullData&>(hull.view()).polygons.faces;
  const double tests =
      static_cast<double>(faces.size()) * static_cast<double>(mesh.triangles().size());
  if (tests > kMostDentTests || !(volume(hull) > 0) || !mesh.is_solid() ||
      mesh.data().solid().has_holes() || !mesh.data().solid().contains(centroid(hull)))
    return kInfinity<double>;
  double dent = 0;
  for (std::int32_t index = 0; index < std::ssize(mesh.triangles()); ++index) {
    const Triangle<double> t = mesh.data().triangle(index);
    double depth = kInfinity<double>;
    for (const HullFace& face : faces) {
      const double lowest =
          min(dot(face.normal, t.a), dot(face.normal, t.b), dot(face.normal, t.c));
      depth = min(depth, face.offset - lowest);
    }
    dent = max(dent, depth);
  }
  return dent;
}

}  // namespace

HullTree::HullTree(const Mesh& mesh)
    : mesh_(mesh),
      vertices_(mesh.vertices()),
      center_(centroid(mesh.data().bounds)),
      welded_(welded_triangles(mesh.vertices(), mesh.triangles())),
      fan_starts_(vertices_.size() + 1),
      fans_(3 * welded_.size()) {
  for (const Corners& corners : welded_) {
    for (const std::int32_t vertex : corners) ++fan_starts_[vertex];
  }
  std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
  std::vector<std::int32_t> all(welded_.size());
  std::iota(all.begin(), all.end(), 0);
  for (const std::int32_t index : all) {
    for (const std::int32_t vertex : welded_[index]) fans_[--fan_starts_[vertex]] = index;
  }
  fill(root_, std::move(all));
}

void HullTree::fill(HullNode& node, std::vector<std::int32_t> triangles) const {
  std::vector<std::int32_t> used;
  for (const std::int32_t index : triangles)
    used.insert(used.end(), welded_[index].begin(), welded_[index].end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  node.triangles = std::move(triangles);

  std::vector<Vec3<double>> points(used.size());
  std::ranges::transform(used, points.begin(), [&](std::int32_t v) { return vertices_[v]; });
  if (used.size() > kMostKeptWhole) {
    points = hull_surface(points).vertices;  // in the order that they had
    std::size_t kept = 0;
    for (const std::int32_t vertex : used) {
      if (kept < points.size() && vertices_[vertex] == points[kept]) used[kept++] = vertex;
    }
  }
  auto box = Aabb<double>::empty();
  node.blocks.resize((points.size() + kWidth - 1) / kWidth);
  node.precise.resize(node.blocks.size() * 2);
  for (std::size_t place = 0; place < node.blocks.size() * kWidth; ++place) {
    const std::size_t source = std::min(place, points.size() - 1);
    put(vertex(used[source]), node.precise[place / 4], place % 4);
    put(cast<float>(vertex(used[source])), node.blocks[place / kWidth], place % kWidth);
    node.blocks[place / kWidth].vertex[place % kWidth] = used[source];
    box = merge(box, {points[source], points[source]});
  }
  node.width = max_component(box.max - box.min);
}

/// The surface area heuristic, on boxes. It parts a thin shaft from the housings at its ends, whose
/// hull would span hollows.
std::size_t HullTree::order_for_split(std::vector<std::int32_t>& triangles) const {
  const std::size_t count = triangles.size();
  const std::size_t least = 1 + count / kMostUneven;
  std::vector<std::int32_t> sorted = triangles;
  std::vector<double> costs(count + 1);
  const auto cost_of = [](const Aabb<double>& box, std::size_t inside) {
    return half_area(half_extents(box)) * static_cast<double>(inside);
  };
  std::pair best = {kInfinity<double>, count / 2};
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(sorted, {}, [&](std::int32_t index) {
      return std::pair(centroid(bounds(triangle(index)))[axis], index);
    });
    auto before = Aabb<double>::empty();
    auto after = Aabb<double>::empty();
    std::ranges::fill(costs, 0);
    for (std::size_t taken = 1; taken <= count; ++taken) {
      before = merge(before, bounds(triangle(sorted[taken - 1])));
      after = merge(after, bounds(triangle(sorted[count - taken])));
      costs[taken] += cost_of(before, taken);
      costs[count - taken] += cost_of(after, taken);
    }
    const std::span<const double> allowed(&costs[least], count + 1 - 2 * least);
    const auto cheapest = std::ranges::min_element(allowed);
    if (*cheapest >= best.first) continue;
    best = {*cheapest, least + (cheapest - allowed.begin())};
    triangles = sorted;
  }
  return best.second;
}

const HullNode* HullTree::halves(const HullNode& node) const {
  const auto split = [&] {
    std::vector<std::int32_t> sorted = node.triangles;
    const auto first = static_cast<std::ptrdiff_t>(order_for_split(sorted));
    auto made = std::make_unique<HullNode[]>(2);
    fill(made[0], {sorted.begin(), sorted.begin() + first});
    fill(made[1], {sorted.begin() + first, sorted.end()});
    return made;
  };
  return node.halves.get(split).get();
}

Triangle<double> HullTree::triangle(std::int32_t index) const {
  const auto [a, b, c] = welded_[index];
  return {vertices_[a], vertices_[b], vertices_[c]};
}

std::vector<Vec3<double>> HullTree::hull_vertices() const {
  std::vector<Vec3<double>> points;
  for (const HullBlockF32& block : root_.blocks) {
    for (const std::int32_t vertex : block.vertex) points.push_back(vertices_[vertex]);
  }
  return points;
}

std::int32_t HullTree::triangle_with(const Corners& vertices) const {
  for (std::int32_t k = fan_starts_[vertices[0]]; k < fan_starts_[vertices[0] + 1]; ++k) {
    const Corners& own = welded_[fans_[k]];
    const auto has = [&](std::int32_t v) {
      return either(either(own[0] == v, own[1] == v), own[2] == v);
    };
    if (both(has(vertices[1]), has(vertices[2]))) return fans_[k];
  }
  return kNoIndex;
}

const WholeHull& HullTree::whole() const {
  return whole_.get([&] {
    const ConvexHull hull(hull_vertices());
    return WholeHull{hull, dent_of(mesh_, hull)};
  });
}

std::shared_ptr<const HullTree> SharedHullTrees::tree_of(const Mesh& mesh) {
  std::unique_lock held(lock_);
  const auto& tree = trees_[&mesh.data()];
  held.unlock();
  return tree.get([&] { return std::make_shared<const HullTree>(mesh); });
}

double HullNode::height(const Vec3<double>& direction) const {
  const Vec3<Doubles> up = in_all_lanes<Doubles>(direction);
  Doubles top = -kInfinity<double>;
  for (const HullVectors& four : precise) top = max(top, dot(four.load<Doubles>(), up));
  return greatest(top)[0];
}

}  // namespace abut::detail
