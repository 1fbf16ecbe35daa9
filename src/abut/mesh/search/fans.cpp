#include <abut/bvh/bvh.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/mesh/rigid/queries.hpp>
#include <abut/mesh/search/fans.hpp>
#include <abut/mesh/search/traversal_hints.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/runtime/validate.hpp>

#include <bit>
#include <map>

namespace abut::detail {
namespace {

/// A vertex with at least so many triangles is a hub.
constexpr std::int32_t kLeastFan = 64;

std::vector<std::int32_t> count_valences(std::span<const Corners> triangles,
                                         std::size_t vertex_count) {
  std::vector<std::int32_t> valences(vertex_count);
  for (const Corners& corners : triangles) {
    for (const std::int32_t vertex : corners) ++valences[vertex];
  }
  return valences;
}

/// Whether the pairs within fans would cost more than building further trees does.
bool are_costly(std::span<const std::int32_t> valences, std::size_t triangle_count) {
  constexpr double kPairsWorthATriangle = 16;
  double pairs = 0;
  for (const std::int32_t valence : valences)
    pairs += valence >= kLeastFan ? 0.5 * valence * valence : 0;
  return pairs > kPairsWorthATriangle * static_cast<double>(triangle_count);
}

class FanSearch {
 public:
  using Test = FunctionRef<bool(std::int32_t, std::int32_t)>;
  /// A hub and its triangles; or `kNoIndex` and those of no hub.
  using Fan = std::pair<std::int32_t, std::vector<std::int32_t>>;

  std::vector<IndexPair> pairs;

  FanSearch(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles, Test test,
            Executor* executor)
      : vertices_(vertices), triangles_(triangles), test_(test), executor_(executor) {}

  /// Each half against itself, and then against the other.
  void search(std::span<const Fan> fans) {
    poll_interrupt();
    if (fans.size() == 1)
      return fans[0].first == kNoIndex ? search_plain(fans) : search_fan(fans[0]);
    const std::size_t half = fans[0].first == kNoIndex ? 1 : fans.size() / 2;
    search(fans.first(half));
    search(fans.subspan(half));
    const auto [first, first_ids] = mesh_of_fans(fans.first(half));
    const auto [second, second_ids] = mesh_of_fans(fans.subspan(half));
    for (const auto [i, j] : mesh_pairs({&first.data(), nullptr}, {&second.data(), nullptr}, {}))
      offer(first_ids[i], second_ids[j]);
  }

 private:
  void offer(std::int32_t i, std::int32_t j) {
    poll_interrupt_at(offers_++);
    if (!test_(min(i, j), max(i, j))) return;
    require_pair_count(pairs.size() + 1);
    pairs.push_back({min(i, j), max(i, j)});
  }

  std::pair<Mesh, std::vector<std::int32_t>> mesh_of_fans(std::span<const Fan> fans) const {
    std::vector<std::int32_t> ids;
    for (const Fan& fan : fans) ids.insert(ids.end(), fan.second.begin(), fan.second.end());
    std::vector<Vec3<double>> points;
    std::vector<Corners> corners;
    for (const std::int32_t id : ids) {
      const auto base = static_cast<std::int32_t>(points.size());
      corners.push_back({base, base + 1, base + 2});
      for (const std::int32_t vertex : triangles_[id]) points.push_back(vertices_[vertex]);
    }
    return {Mesh(std::move(points), std::move(corners), {false, executor_}), std::move(ids)};
  }

  void search_plain(std::span<const Fan> rest) {
    const std::vector<std::int32_t>& ids = rest[0].second;
    const Mesh mesh = mesh_of_fans(rest).first;
    const auto test = [&](std::int32_t i, std::int32_t j) { return test_(ids[i], ids[j]); };
    for (const auto [i, j] : search_self(mesh.data(), test, executor_))
      pairs.push_back({ids[i], ids[j]});
  }

  /// Seen from the hub, each triangle is an arc on the unit sphere. Two that meet beyond the hub
  /// have a direction in common.
  void search_fan(const Fan& fan) {
    const std::vector<std::int32_t>& ids = fan.second;
    std::vector<Aabb<double>> arcs;
    for (const std::int32_t id : ids) {
      auto ends = Aabb<double>::empty();
      for (const std::int32_t vertex : triangles_[id]) {
        if (vertex != fan.first)
          ends = merge(ends, normalized(vertices_[vertex] - vertices_[fan.first]));
      }
      if (is_empty(ends)) ends = {};
      // An arc rises above its chord by at most a quarter of the chord's square.
      arcs.push_back(grown(ends, squared_norm(ends.max - ends.min) / 4 + kDoubleSlack));
    }
    Bvh<Aabb<double>>(arcs, {executor_}).for_each_self_pair([&](std::int32_t i, std::int32_t j) {
      offer(ids[i], ids[j]);
      return true;
    });
  }

  std::span<const Vec3<double>> vertices_;
  std::span<const Corners> triangles_;
  Test test_;
  Executor* executor_;
  std::uint64_t offers_ = 0;
};

}  // namespace

bool has_fans(std::span<const Corners> triangles, std::size_t vertex_count) {
  return are_costly(count_valences(triangles, vertex_count), triangles.size());
}

bool may_have_fans(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles) {
  const std::vector<std::int32_t> valences = count_valences(triangles, vertices.size());
  // Equal vertices fall into one bucket.
  const int bucket_bits = static_cast<int>(std::bit_width(triangles.size()));
  std::vector<std::int32_t> buckets(std::size_t{1} << bucket_bits);
  for (std::size_t i = 0; i < vertices.size() && bucket_bits > 0; ++i) {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis)
      hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint64_t>(vertices[i][axis] + 0.0)) *
             0x9e3779b97f4a7c15;
    buckets[hash >> (64 - bucket_bits)] += valences[i];
  }
  return are_costly(buckets, triangles.size());
}

std::vector<IndexPair> search_with_fans(std::span<const Vec3<double>> vertices,
                                        std::span<const Corners> triangles,
                                        FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                        Executor* executor) {
  const std::vector<std::int32_t> valences = count_valences(triangles, vertices.size());
  std::map<std::int32_t, std::vector<std::int32_t>> by_hub;
  for (std::int32_t index = 0; index < std::ssize(triangles); ++index) {
    const std::int32_t hub = std::ranges::max(triangles[index], {}, [&](std::int32_t vertex) {
      return std::pair(valences[vertex], vertex);
    });
    by_hub[valences[hub] >= kLeastFan ? hub : kNoIndex].push_back(index);
  }
  FanSearch search(vertices, triangles, test, executor);
  search.search(std::vector<FanSearch::Fan>(by_hub.begin(), by_hub.end()));
  sort_polling(search.pairs);
  return std::move(search.pairs);
}

}  // namespace abut::detail
