#include <abut/clash/ball/polytope.hpp>

#include <algorithm>

namespace abut::detail {

ConvexCell::ConvexCell(const Aabb<double>& box) {
  const auto& [low, high] = box;
  for (const double z : {low.z, high.z}) {
    for (const auto& [x, y] :
         {std::pair(low.x, low.y), {high.x, low.y}, {high.x, high.y}, {low.x, high.y}})
      vertices_.push_back({{x, y, z}, {}});
  }
  join_ends(4);
}

ConvexCell::ConvexCell(const Triangle<double>& triangle) {
  for (int k = 0; k < 6; ++k) vertices_.push_back({triangle[k % 3], {}});
  join_ends(3);
}

void ConvexCell::join_ends(std::int32_t corners) {
  for (std::int32_t k = 0; k < corners; ++k) {
    const std::int32_t next = (k + 1) % corners;
    const std::int32_t previous = (k + corners - 1) % corners;
    vertices_[k].twins = {4 * (corners + k), 4 * next + 2, 4 * previous + 1};
    vertices_[corners + k].twins = {4 * k, 4 * (corners + previous) + 2, 4 * (corners + next) + 1};
  }
}

Vec3<double> ConvexCell::center() const {
  Vec3<double> sum;
  for (const Vertex& vertex : vertices_) sum += vertex.point;
  return sum / static_cast<double>(vertices_.size());
}

const Vec3<double>& ConvexCell::support(const Vec3<double>& direction) const {
  return std::ranges::max_element(vertices_, {},
                                  [&](const Vertex& v) { return dot(v.point, direction); })
      ->point;
}

void ConvexCell::clip(const Vec3<double>& normal, double level) {
  const auto height = [&](std::int32_t index) {
    return dot(vertices_[index].point, normal) - level;
  };
  const auto old_count = static_cast<std::int32_t>(vertices_.size());
  thread_local std::vector<double> heights;
  heights.resize(old_count);
  std::int32_t dropped = 0;
  for (std::int32_t i = 0; i < old_count; ++i) dropped += (heights[i] = height(i)) > 0 ? 1 : 0;
  if (dropped == 0) return;
  if (dropped == old_count) return vertices_.clear();

  // Each edge that leaves the kept side ends at a new vertex.
  for (std::int32_t i = 0; i < old_count; ++i) {
    for (std::int32_t k = 0; k < 3 && heights[i] <= 0; ++k) {
      const std::int32_t other = vertices_[i].twins[k] / 4;
      if (heights[other] <= 0) continue;
      const Vec3<double> from = vertices_[i].point;
      const double share = heights[i] / (heights[i] - heights[other]);
      vertices_[i].twins[k] = 4 * static_cast<std::int32_t>(vertices_.size());
      vertices_.push_back({from + (vertices_[other].point - from) * share, {4 * i + k}});
    }
  }
  // A walk around a face that was cut leads from one of its new vertices to the other.
  const auto count = static_cast<std::int32_t>(vertices_.size());
  for (std::int32_t start = old_count; start < count; ++start) {
    std::int32_t edge = vertices_[start].twins[0];
    while (edge / 4 < old_count) edge = vertices_[edge / 4].twins[next_corner(edge % 4)];
    vertices_[start].twins[2] = edge + 1;
    vertices_[edge / 4].twins[1] = 4 * start + 2;
  }
  // The last vertex takes the place of each that is dropped.
  for (std::int32_t i = old_count - 1; i >= 0; --i) {
    if (heights[i] <= 0) continue;
    vertices_[i] = vertices_.back();
    vertices_.pop_back();
    for (std::int32_t k = 0; k < 3 && i < std::ssize(vertices_); ++k) {
      const std::int32_t twin = vertices_[i].twins[k];
      vertices_[twin / 4].twins[twin % 4] = 4 * i + k;
    }
  }
}

ConvexCell ConvexCell::split(const Vec3<double>& normal, double level) {
  ConvexCell rest;
  rest.vertices_.reserve(2 * vertices_.size());
  rest.vertices_ = vertices_;
  rest.clip(-normal, -level);
  clip(normal, level);
  return rest;
}

}  // namespace abut::detail
