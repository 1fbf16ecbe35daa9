#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/narrow/triangle/distance.hpp>
#include <abut/query/contacts/neighborhood.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/runtime/validate.hpp>
#include <abut/shapes/fields.hpp>

namespace abut::detail {
namespace {

/// The deepest of so many pairs that block a move is the one that is reported.
constexpr int kBlockersCompared = 8;

/// Stores pieces, and mostly only once: it remembers the last one for each of a few hashes.
class PieceStore {
 public:
  explicit PieceStore(std::vector<Piece>& pieces) : pieces_(pieces) { recent_.fill(kNoIndex); }

  std::int32_t add(const Piece& piece) {
    std::int32_t& index = recent_[piece.name.path % recent_.size()];
    if (index == kNoIndex || pieces_[index].name.path != piece.name.path) {
      index = static_cast<std::int32_t>(pieces_.size());
      pieces_.push_back(piece);
    }
    return index;
  }

 private:
  std::vector<Piece>& pieces_;
  std::array<std::int32_t, 64> recent_;
};

/// Measures up to four pairs of bare triangles at once.
class TriangleBatch {
 public:
  TriangleBatch(const Vec3<double>& move, double cutoff) : move_(move), cutoff_(cutoff) {}

  void add(NearPair& near) {
    waiting_[count_++] = &near;
    if (count_ == Doubles::kSize) flush();
  }

  void flush() {
    if (count_ == 0) return;
    Triangle<Doubles> s;
    Triangle<Doubles> t;
    for (int k = 0; k < Doubles::kSize; ++k) {
      const auto& [a, b] = waiting_[min(k, count_ - 1)]->pieces;
      set_lane(s, k, a->triangle());
      set_lane(t, k, b->triangle());
    }
    t = shifted(t, splat<Doubles>(move_));
    const Bridge<Doubles> bridge = shortest_bridge(s, t);
    const Doubles length2 = squared_norm(bridge.step);
    // The bridge of triangles that cross means nothing, and does not part them.
    const unsigned apart = bits(gap_along(s, t, bridge.step) > length2 * 0.5);
    const Doubles length = sqrt(length2);
    const Vec3<Doubles> normal = bridge.step * reciprocal(length);
    for (int k = 0; k < count_; ++k) {
      PieceGap& gap = waiting_[k]->gap;
      if ((apart >> k & 1) != 0) {
        gap = {length[k], get_lane<double>(normal, k), get_lane<double>(bridge.start, k)};
      } else {
        gap = gap_after(waiting_[k]->pieces, move_, cutoff_);
      }
    }
    count_ = 0;
  }

 private:
  const Vec3<double>& move_;
  double cutoff_;
  std::array<NearPair*, Doubles::kSize> waiting_ = {};
  int count_ = 0;
};

}  // namespace

void measure(std::span<NearPair> pairs, const Vec3<double>& move, double cutoff) {
  TriangleBatch batch(move, cutoff);
  for (NearPair& near : pairs) {
    poll_interrupt_at(&near - pairs.data());
    if (near.slide_to(move)) continue;
    near.move = move;
    if (near.pieces.are_bare_triangles()) {
      batch.add(near);
    } else {
      near.gap = gap_after(near.pieces, move, cutoff, near.gap.normal);
    }
  }
  batch.flush();
}

Neighborhood::Neighborhood(const LocalPair& pair, const Vec3<double>& center, double reach,
                           std::size_t most) {
  constexpr std::size_t kUsualCount = 16;
  PieceStore first(pieces_);
  PieceStore second(pieces_);
  std::vector<IndexPair> places;
  Collector collector(reach);
  pair.for_pairs_near(center, collector, [&](const Piece& a, const Piece& b) {
    if (places.empty()) {
      pieces_.reserve(kUsualCount);
      places.reserve(kUsualCount);
    }
    require_pair_count(16 * places.size());
    places.push_back({first.add(a), second.add(b)});
    if (places.size() > most) collector.stop();
  });
  has_given_up = collector.is_done();
  if (has_given_up) return;
  pairs.reserve(places.size());
  for (const auto [a, b] : places) pairs.push_back({{&pieces_[a], &pieces_[b]}, center, {}});
  measure(pairs, center, reach);
  std::erase_if(pairs,
                [&](const NearPair& near) { return near.gap.distance > reach + near.gap.error; });
  put_deepest_first();
}

Neighborhood::Neighborhood(const LocalPair& pair, std::span<const Lift::Near> triangles) {
  pieces_.reserve(triangles.size() + 1);
  pairs.reserve(triangles.size());
  const Piece& convex = pieces_.emplace_back(pair.convex_piece(Side::kSecond));
  for (const auto& [index, normal] : triangles) {
    const Piece& triangle = pieces_.emplace_back(pair.element(Side::kFirst, index));
    pairs.push_back({{&triangle, &convex}, {}, {kInfinity<double>, normal, {}}});
  }
}

void Neighborhood::measure_at(const Vec3<double>& move) {
  measure(pairs, move, kInfinity<double>);
  put_deepest_first();
}

void Neighborhood::put_deepest_first() {
  if (pairs.empty()) return;
  std::swap(pairs[0], *std::ranges::min_element(
                          pairs, {}, [](const NearPair& near) { return near.gap.distance; }));
  nearest = pairs[0].gap.distance;
}

std::optional<PiecePair> PatchObstacle::blocker(const Vec3<double>& move) {
  const NearPair* deepest = nullptr;
  int count = 0;
  const Vec3<double> heading = normalized(move);
  for (NearPair& near : pairs_) {
    // The gap is convex in the move, so it is above its tangent plane at the last one.
    if (near.gap.distance + dot(near.gap.normal, move - near.move) >= skin_ / 2) continue;
    if (near.move != move && clearing_along(near.pieces, heading, skin_ / 2).slack(move) >= 0)
      continue;
    if (near.gap_at(move).distance >= skin_ / 2) continue;
    if (deepest == nullptr || near.gap.distance < deepest->gap.distance) deepest = &near;
    if (++count == kBlockersCompared) break;
  }
  return deepest != nullptr ? std::optional(deepest->pieces) : std::nullopt;
}

/// Sweep and prune, along the axis in which the boxes spread most. A box that stays open absorbs
/// those that it meets, up to twice its size, so that crowded boxes cost little.
std::vector<std::int32_t> connected_boxes(std::span<const Aabb<double>> boxes) {
  auto all = Aabb<double>::empty();
  for (const Aabb<double>& box : boxes) all = merge(all, box);
  const int axis = largest_axis(all.max - all.min);
  std::vector<std::int32_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int32_t k) { return boxes[k].min[axis]; });

  DisjointSets sets(boxes.size());
  struct Open {
    Aabb<double> box;
    /// How large it may grow.
    Vec3<double> most;
    std::int32_t index;
  };
  std::vector<Open> open;
  for (const std::int32_t next : order) {
    const Aabb<double>& box = boxes[next];
    std::erase_if(open, [&](const Open& other) { return other.box.max[axis] < box.min[axis]; });
    bool is_absorbed = false;
    for (Open& other : open) {
      if (!boxes_meet(other.box, box)) continue;
      sets.join(other.index, next);
      const Aabb<double> both = merge(other.box, box);
      if (is_absorbed || max_component(both.max - both.min - other.most) > 0) continue;
      other.box = both;
      is_absorbed = true;
    }
    if (!is_absorbed) open.push_back({box, (box.max - box.min) * 2.0, next});
  }
  for (std::int32_t k = 0; k < std::ssize(order); ++k) order[k] = sets.find(k);
  return order;
}

}  // namespace abut::detail
