#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/query/contacts/neighborhood.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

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
  std::array<std::int32_t, 128> recent_;
};

}  // namespace

Neighborhood::Neighborhood(const LocalPair& pair, const Vec3<double>& center, double within)
    : reach(within) {
  PieceStore first(pieces_);
  PieceStore second(pieces_);
  std::vector<IndexPair> places;
  pair.for_pairs_near(center, Collector(reach), [&](const Piece& a, const Piece& b) {
    const PieceGap gap = gap_after({&a, &b}, center, reach);
    if (gap.distance == kInfinity<double>) return;
    require_pair_count(16 * pairs.size());
    nearest = min(nearest, gap.distance);
    places.push_back({first.add(a), second.add(b)});
    pairs.push_back({{}, center, gap});
  });
  for (std::size_t k = 0; k < pairs.size(); ++k)
    pairs[k].pieces = {&pieces_[places[k].a], &pieces_[places[k].b]};
  if (nearest >= 0) return;
  const auto apart =
      std::ranges::partition(pairs, [](const NearPair& near) { return near.gap.distance < 0; });
  std::ranges::sort(pairs.begin(), apart.begin(), {},
                    [](const NearPair& near) { return near.gap.distance; });
}

std::optional<PiecePair> PatchObstacle::blocker(const Vec3<double>& move) {
  for (NearPair& near : pairs_) {
    // The gap is convex in the move, so it is above its tangent plane at the last one.
    if (near.gap.distance + dot(near.gap.normal, move - near.move) >= skin_ / 2) continue;
    if (near.gap_at(move).distance < skin_ / 2) return near.pieces;
  }
  return {};
}

/// Sweep and prune, along the axis in which the boxes spread most.
std::vector<std::int32_t> connected_boxes(std::span<const Aabb<double>> boxes) {
  auto all = Aabb<double>::empty();
  for (const Aabb<double>& box : boxes) all = merge(all, box);
  const int axis = largest_axis(all.max - all.min);
  std::vector<std::int32_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int32_t k) { return boxes[k].min[axis]; });

  DisjointSets sets(boxes.size());
  std::vector<std::int32_t> open;
  for (const std::int32_t next : order) {
    const Aabb<double>& box = boxes[next];
    std::erase_if(open, [&](std::int32_t k) { return boxes[k].max[axis] < box.min[axis]; });
    for (const std::int32_t k : open) {
      if (boxes_meet(boxes[k], box)) sets.join(k, next);
    }
    open.push_back(next);
  }
  for (std::int32_t k = 0; k < std::ssize(order); ++k) order[k] = sets.find(k);
  return order;
}

}  // namespace abut::detail
