#include <abut/mesh/solid/connectivity.hpp>
#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/runtime/interrupt.hpp>

#include <bit>

namespace abut::detail {
namespace {

std::uint64_t hash_of(const Vec3<double>& point) {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    hash ^= std::bit_cast<std::uint64_t>(point[axis] + 0.0);  // adding 0 turns -0 into 0
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9;
  }
  return hash >> 32;
}

}  // namespace

std::vector<std::int32_t> find_seeds(std::span<const Corners> triangles, std::size_t vertex_count) {
  DisjointSets components(vertex_count);
  std::uint64_t step = 0;
  for (const auto& [a, b, c] : triangles) {
    poll_interrupt_at(step++);
    components.join(a, b);
    components.join(a, c);
  }
  std::vector<bool> seen(vertex_count);
  std::vector<std::int32_t> seeds;
  for (const Corners& corners : triangles) {
    const std::int32_t component = components.find(corners[0]);
    if (!seen[component]) seeds.push_back(component);
    seen[component] = true;
  }
  return seeds;
}

std::vector<std::int32_t> weld(std::span<const Vec3<double>> vertices) {
  constexpr std::int32_t kFree = -1;
  std::vector<std::int32_t> table(std::bit_ceil(2 * vertices.size() + 1), kFree);
  const std::size_t wrap = table.size() - 1;
  std::vector<std::int32_t> first(vertices.size());
  for (std::int32_t index = 0; index < std::ssize(vertices); ++index) {
    poll_interrupt_at(index);
    std::size_t slot = hash_of(vertices[index]) & wrap;
    while (table[slot] != kFree && vertices[table[slot]] != vertices[index])
      slot = (slot + 1) & wrap;
    if (table[slot] == kFree) table[slot] = index;
    first[index] = table[slot];
  }
  return first;
}

std::vector<Corners> welded_triangles(std::span<const Vec3<double>> vertices,
                                      std::span<const Corners> triangles) {
  const std::vector<std::int32_t> first = weld(vertices);
  std::vector<Corners> welded(triangles.size());
  std::ranges::transform(triangles, welded.begin(), [&](const Corners& corners) {
    return Corners{first[corners[0]], first[corners[1]], first[corners[2]]};
  });
  return welded;
}

}  // namespace abut::detail
