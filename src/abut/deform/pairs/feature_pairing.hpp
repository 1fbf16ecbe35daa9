// Pairs of features, by their ids: vertices against faces, or edges against edges.
#pragma once

#include <abut/deform/pairs/vertex_paths.hpp>
#include <abut/deform/searches.hpp>

namespace abut::detail {

/// Which features are paired: those of one kind, from the actors `a` and `b` in that order.
struct PairingKey {
  IndexPair actors;
  FeatureKind kind;

  friend bool operator<(const PairingKey& x, const PairingKey& y) {
    return std::pair(x.actors, x.kind) < std::pair(y.actors, y.kind);
  }
};

/// What the ids of some pairs stand for. In order of their ids, pairs are in order of their
/// vertices.
struct FeaturePairing : PairingKey {
  FeaturePairing(const PairingKey& key, const VertexPaths& first, const VertexPaths& second,
                 double own_thickness, const VertexPaths* at_rest = nullptr)
      : PairingKey(key),
        a(first),
        b(second),
        rest(at_rest),
        call_thickness(own_thickness),
        firsts(has_face() ? std::span<const Corners>() : a.topology.features().edges),
        seconds(has_face() ? b.topology.faces().corners : b.topology.features().edges) {}

  const VertexPaths& a;
  const VertexPaths& b;
  /// The body's `rest_vertices`, if it is paired with itself and has them.
  const VertexPaths* rest;
  double call_thickness;
  /// The corners of the features, by id. A vertex's id is its index.
  std::span<const Corners> firsts;
  std::span<const Corners> seconds;

  bool has_face() const { return kind == FeatureKind::kVertexFace; }
  std::size_t first_count() const { return has_face() ? a.start.size() : firsts.size(); }
  /// How many of a pair's four vertices belong to its first feature.
  int first_slots() const { return has_face() ? 1 : 2; }

  template <FeatureKind kKind>
  ABUT_INLINE FeatureVertices vertices(IndexPair pair) const {
    const Corners& second = seconds[pair.b];
    if constexpr (kKind == FeatureKind::kVertexFace)
      return {pair.a, second[0], second[1], second[2]};
    return {firsts[pair.a][0], firsts[pair.a][1], second[0], second[1]};
  }
  ABUT_INLINE FeatureVertices vertices(IndexPair pair) const {
    return has_face() ? vertices<FeatureKind::kVertexFace>(pair)
                      : vertices<FeatureKind::kEdgeEdge>(pair);
  }

  ABUT_INLINE double thickness(const FeatureVertices& v) const {
    const int second = first_slots();
    return a.topology.thickness({v[0], v[second - 1], v[0]}) +
           b.topology.thickness({v[second], v[2], v[3]}) + call_thickness;
  }

  /// The body that the vertex in one of the four slots of a pair belongs to.
  ABUT_INLINE const VertexPaths& side(int slot) const { return slot < first_slots() ? a : b; }

  ABUT_INLINE Stencil start_stencil(const FeatureVertices& v) const {
    return Stencil::of(kind, {a.start[v[0]], side(1).start[v[1]], b.start[v[2]], b.start[v[3]]});
  }
};

/// The ids of some pairs, which go through the filters together.
struct FeatureBatch {
  /// A search hands on a batch once it has this many. One more row of a block then still fits, and
  /// so do the spare lanes after it.
  static constexpr int kFull = 128;
  static constexpr int kCapacity = kFull + 2 * kWidth;

  std::int32_t first[kCapacity];
  std::int32_t second[kCapacity];
  int size = 0;

  IndexPair operator[](int index) const { return {first[index], second[index]}; }
  void push_back(IndexPair pair) {
    first[size] = pair.a;
    second[size++] = pair.b;
  }
  /// Appends some `lanes`.
  ABUT_INLINE void append(Ints firsts, Ints seconds, unsigned lanes) {
    firsts.store_lanes(lanes, first + size);
    seconds.store_lanes(lanes, second + size);
    size += std::popcount(lanes);
  }
};

/// Takes batches from any thread, and may change them.
using BatchUse = FunctionRef<void(const FeaturePairing&, FeatureBatch&)>;

}  // namespace abut::detail
