#include <abut/math/tolerances.hpp>
#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/mesh/solid/shells.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {

std::vector<Corners> signed_triangles(std::span<const Corners> triangles, const FaceSigns& signs) {
  std::vector<Corners> changed(triangles.begin(), triangles.end());
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if (signs[i] < 0) std::swap(changed[i][1], changed[i][2]);
    if (signs[i] == 0) changed[i].fill(changed[i][0]);
  }
  return changed;
}

bool is_plain_edge(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
                   std::int32_t lower, std::span<const EdgeUse> uses) {
  if (uses.size() != 2 || uses[0].direction == 0 || uses[1].direction == 0) return false;
  const Vec3<double> along = vertices[uses[0].upper] - vertices[lower];
  const auto normal_of = [&](const EdgeUse& use) {
    const auto [a, b, c] = triangles[use.triangle];
    return cross(along, vertices[a ^ b ^ c ^ lower ^ use.upper] - vertices[lower]);
  };
  const Vec3<double> first = normal_of(uses[0]);
  const Vec3<double> second = normal_of(uses[1]);
  return dot(first, second) <= 0 || dot(first, second) <= kFoldedFlat * norm(first) * norm(second);
}

Shells find_shells(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles) {
  const std::vector<Corners> welded = welded_triangles(vertices, triangles);
  Shells result;
  result.seeds = find_seeds(welded, vertices.size());
  DisjointSets joined(triangles.size());
  std::vector<bool> unbalanced(triangles.size());
  std::vector<bool> open(triangles.size());
  for_each_edge(welded, vertices.size(), [&](std::int32_t lower, std::span<const EdgeUse> uses) {
    // A triangle that repeats a corner has no area, and joins no shell.
    const auto face =
        std::ranges::find_if(uses, [](const EdgeUse& use) { return use.direction != 0; });
    for (const EdgeUse& use : uses) {
      if (use.direction != 0) joined.join(face->triangle, use.triangle);
    }
    if (uses.size() > 1 && !is_plain_edge(vertices, welded, lower, uses))
      result.may_repeat_faces = true;
    const std::int32_t surplus = surplus_of(uses);
    if (surplus == 0) return;
    result.closed &= surplus % 2 == 0;
    if (surplus % 2 != 0) open[face->triangle] = true;
    result.rim.push_back({lower, face->upper, surplus});
    unbalanced[face->triangle] = true;
  });
  if (result.closed) result.rim = std::vector<RimEdge>();

  result.membership.resize(triangles.size());
  for (std::int32_t index = 0; index < std::ssize(triangles); ++index) {
    poll_interrupt_at(index);
    const std::int32_t leader = joined.find(index);
    if (leader == index) {
      result.membership[index] = static_cast<std::int32_t>(result.shells.size());
      result.shells.push_back({index, true, true});
    }
    result.membership[index] = result.membership[leader];
    if (unbalanced[index]) result.shells[result.membership[index]].consistent = false;
    if (open[index]) result.shells[result.membership[index]].closed = false;
  }
  if (result.shells.size() == 1) result.membership = std::vector<std::int32_t>();
  return result;
}

std::size_t Shells::memory() const {
  return bytes_of(shells) + bytes_of(seeds) + bytes_of(rim) + bytes_of(membership);
}

}  // namespace abut::detail
