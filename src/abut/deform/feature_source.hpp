// Where a search gets the features that it tests: from trees, or from candidates.
#pragma once

#include <abut/deform/pairs/feature_search.hpp>
#include <abut/deform/pairs/pair_lists.hpp>
#include <abut/deform/request.hpp>

namespace abut::detail {

/// What may come within some margin in a step.
struct CandidateLists {
  PairLists features;
  /// The faces of a deformable that may come near a rigid actor, which is the second of the pair.
  std::map<IndexPair, std::vector<std::int32_t>> faces;
  /// The number of pairs in both, and of pairs of rigid actors.
  std::size_t size = 0;
};

/// It makes what it needs of each actor when that is first asked for, on the caller's thread.
class FeatureSource {
 public:
  /// It gives at least the features that come within `margin` of their thickness.
  FeatureSource(std::span<const Actor> actors, const SceneRequest& request, double margin);

  const VertexPaths& paths(std::int32_t actor);
  FeaturePairing pairing(const PairingKey& key);

  /// The pairs of features of two deformables, or of one. Those that come no nearer until the time
  /// `limit` may be left out.
  void for_batches(IndexPair actors, const std::atomic<double>& limit, BatchUse use);
  /// The faces of a deformable that may come near a rigid actor, in order.
  std::vector<std::int32_t> faces_near(IndexPair actors);

 private:
  struct Parts {
    Parts(const Actor& actor, Executor* executor) : paths(actor, executor) {}

    VertexPaths paths;
    std::optional<VertexPaths> rest;
    std::tuple<std::optional<FeatureTree<Aabb>>, std::optional<FeatureTree<MovingBox>>> trees;
  };

  Parts& parts(std::int32_t actor);
  template <template <class> class Volume>
  const FeatureTree<Volume>& tree(std::int32_t actor);
  bool is_fast(std::int32_t actor);
  void for_candidates(const FeaturePairing& pairing, BatchUse use) const;

  std::span<const Actor> actors_;
  const SceneRequest& request_;
  double margin_;
  std::map<std::int32_t, Parts> parts_;
};

}  // namespace abut::detail
