// Builds a solid-leaf BSP tree whose planes are those of the polygons (Fuchs, Kedem and Naylor,
// 1980).
#include <abut/mesh/bsp/bsp_data.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut {
namespace detail {
namespace {

using Data = BspTree::Data;
using Polygons = std::vector<Data::Polygon>;

class BspBuilder {
 public:
  explicit BspBuilder(Data& tree) : tree_(tree), mesh_(tree.mesh.data()) {}

  void build() {
    Polygons all;
    for (std::int32_t index = 0; index < std::ssize(mesh_.triangles); ++index) {
      const auto [a, b, c] = mesh_.triangle(index);
      if (!(stable_cross(b - a, c - a) == Vec3<double>{})) all.push_back({{a, b, c}, index});
    }
    polygon_count_ = all.size();
    // Depth first, with a stack of its own, since a convex mesh gives a chain as long as itself.
    if (!all.empty()) pending_.push_back({std::move(all), {kNoIndex, 0}, 0});
    while (!pending_.empty()) {
      Task task = std::move(pending_.back());
      pending_.pop_back();
      split(task);
    }
  }

 private:
  struct Side {
    std::int32_t node;
    int side;
  };

  struct Task {
    Polygons polygons;
    Side place;
    std::size_t depth;
  };

  Data::Node node_on(const Data::Polygon& polygon) const {
    const auto [a, b, c] = mesh_.triangle(polygon.triangle);
    return {{a, normalized(stable_cross(b - a, c - a))}};
  }

  /// Bit 0 is set if some corner is in front, and bit 1 if one is behind.
  unsigned sides_of(const Data::Node& node, const Data::Polygon& polygon) {
    poll_interrupt_at(tests_);
    if (++tests_ > limits::kBspTests)
      refuse("take more than " + std::to_string(limits::kBspTests) + " tests to build");
    unsigned sides = 0;
    for (const Vec3<double>& corner : polygon.corners)
      sides |= node.height(corner) > tree_.tolerance    ? 1
               : node.height(corner) < -tree_.tolerance ? 2
                                                        : 0;
    return sides;
  }

  [[noreturn]] static void refuse(const std::string& why) {
    throw Error("this mesh would blow up a BSP tree, which suits few large faces: it would " + why +
                ". Query the Mesh itself");
  }

  /// The one of a few whose plane cuts few others and parts the rest evenly, on a sample of them.
  std::size_t choose(const Polygons& polygons) {
    constexpr std::size_t kCandidates = 6;
    constexpr std::size_t kSample = 48;
    std::pair<int, std::size_t> best = {INT32_MAX, 0};
    for (std::size_t i = 0; i < polygons.size(); i += polygons.size() / kCandidates + 1) {
      const Data::Node node = node_on(polygons[i]);
      int counts[4] = {};
      for (std::size_t j = 0; j < polygons.size(); j += polygons.size() / kSample + 1)
        ++counts[sides_of(node, polygons[j])];
      best = std::min(best, {8 * counts[3] + std::abs(counts[1] - counts[2]) - counts[0], i});
    }
    return best.second;
  }

  Data::Polygon clipped(const Data::Node& node, const Data::Polygon& polygon, double sign) const {
    Data::Polygon part = {{}, polygon.triangle};
    for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
      const Vec3<double>& from = polygon.corners[i];
      const Vec3<double>& to = polygon.corners[(i + 1) % polygon.corners.size()];
      const double start = sign * node.height(from);
      const double end = sign * node.height(to);
      if (start >= -tree_.tolerance) part.corners.push_back(from);
      if (min(start, end) < -tree_.tolerance && max(start, end) > tree_.tolerance)
        part.corners.push_back(from + (to - from) * (start / (start - end)));
    }
    return part;
  }

  void split(Task& task) {
    const std::size_t chosen = choose(task.polygons);
    Data::Node node = node_on(task.polygons[chosen]);
    Polygons parts[2];
    for (Data::Polygon& polygon : task.polygons) {
      const unsigned sides = &polygon == &task.polygons[chosen] ? 0 : sides_of(node, polygon);
      if (sides < 3) {
        (sides == 0 ? node.polygons : parts[sides - 1]).push_back(std::move(polygon));
        continue;
      }
      if (++polygon_count_ > limits::kBspPolygons)
        refuse("have more than " + std::to_string(limits::kBspPolygons) + " polygons");
      parts[0].push_back(clipped(node, polygon, 1));
      parts[1].push_back(clipped(node, polygon, -1));
    }
    const auto index = static_cast<std::int32_t>(tree_.nodes.size());
    tree_.nodes.push_back(std::move(node));
    (task.place.node == kNoIndex ? tree_.root
                                 : tree_.nodes[task.place.node].sides[task.place.side]) = index;
    path_.resize(task.depth);
    if (task.depth > 0) path_.back() = task.place;
    for (int side = 0; side < 2; ++side) {
      if (parts[side].empty()) {
        tree_.nodes[index].sides[side] =
            mesh_.solid().contains(point_within({index, side})) ? Data::kSolid : Data::kEmpty;
      } else {
        pending_.push_back({std::move(parts[side]), {index, side}, task.depth + 1});
      }
    }
  }

  /// A leaf holds no surface, so one point well within it tells whether it is solid, whichever way
  /// the triangles are wound. This one is half-way across from the node's largest polygon.
  Vec3<double> point_within(Side leaf) {
    const Data::Node& node = tree_.nodes[leaf.node];
    const auto size_of = [](const Data::Polygon& polygon) {
      double sum = 0;
      for (std::size_t k = 2; k < polygon.corners.size(); ++k)
        sum += norm(area_normal(
            Triangle<double>{polygon.corners[0], polygon.corners[k - 1], polygon.corners[k]}));
      return sum;
    };
    const std::vector<Vec3<double>>& corners =
        std::ranges::max_element(node.polygons, {}, size_of)->corners;
    Vec3<double> start;
    for (const Vec3<double>& corner : corners)
      start += corner / static_cast<double>(corners.size());
    const Vec3<double> inward = leaf.side == 0 ? node.plane.normal : -node.plane.normal;
    double room = mesh_.radius;
    for (const auto [above, side] : path_) {
      const double sign = side == 0 ? 1 : -1;
      const double closing = -sign * dot(inward, tree_.nodes[above].plane.normal);
      if (closing > kBspParallel)
        room = min(room, max(sign * tree_.nodes[above].height(start), tree_.tolerance) / closing);
    }
    return start + inward * (room / 2);
  }

  Data& tree_;
  const MeshData& mesh_;
  std::vector<Task> pending_;
  /// The sides that lead to the node that is being made.
  std::vector<Side> path_;
  std::size_t polygon_count_ = 0;
  std::size_t tests_ = 0;
};

}  // namespace
}  // namespace detail

BspTree::Data::Data(const Mesh& source)
    : mesh(source),
      tolerance(detail::kBspThickness * source.data().radius +
                detail::kDoubleSlack * detail::sum_norm(source.data().center)) {
  if (!mesh.is_closed()) throw Error("a BSP tree needs a closed mesh, and this one has holes");
  detail::BspBuilder(*this).build();
}

}  // namespace abut
