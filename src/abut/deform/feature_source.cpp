#include <abut/deform/feature_source.hpp>
#include <abut/deform/rigid/rigid_pairs.hpp>

namespace abut::detail {
namespace {

/// Boxes that follow the features cost twice as much as boxes around their whole paths. They pay
/// once the vertices travel this share of a face's size.
constexpr double kFastTravel = 0.3;

}  // namespace

FeatureSource::FeatureSource(std::span<const Actor> actors, const SceneRequest& request,
                             double margin)
    : actors_(actors), request_(request), margin_(margin) {}

FeatureSource::Parts& FeatureSource::parts(std::int32_t actor) {
  return parts_.try_emplace(actor, actors_[actor], request_.executor).first->second;
}

const VertexPaths& FeatureSource::paths(std::int32_t actor) { return parts(actor).paths; }

FeaturePairing FeatureSource::pairing(const PairingKey& key) {
  Parts& first = parts(key.actors.a);
  const DeformableTopology& topology = first.paths.topology;
  if (key.actors.a != key.actors.b || topology.options.rest_vertices.empty())
    return {key, first.paths, paths(key.actors.b), request_.thickness};
  if (!first.rest)
    first.rest.emplace(topology, topology.options.rest_vertices, topology.rest_extent,
                       request_.executor);
  return {key, first.paths, first.paths, request_.thickness, &*first.rest};
}

template <template <class> class Volume>
const FeatureTree<Volume>& FeatureSource::tree(std::int32_t actor) {
  auto& own = std::get<std::optional<FeatureTree<Volume>>>(parts(actor).trees);
  if (own) return *own;
  return own.emplace(actors_[actor].body->feature_groups(request_.executor), paths(actor),
                     (request_.thickness + margin_) / 2, request_.executor);
}

bool FeatureSource::is_fast(std::int32_t actor) {
  return paths(actor).travel2 >
         square(kFastTravel) * actors_[actor].body->feature_groups(request_.executor).face_size2;
}

void FeatureSource::for_batches(IndexPair actors, const std::atomic<double>& limit, BatchUse use) {
  const auto [a, b] = actors;
  const Pairings pairings = {pairing({actors, FeatureKind::kEdgeEdge}),
                             pairing({actors, FeatureKind::kVertexFace}),
                             pairing({{b, a}, FeatureKind::kVertexFace})};
  if (request_.candidates != nullptr) {
    for_candidates(pairings.vertices_of_a, use);
    if (a != b) for_candidates(pairings.vertices_of_b, use);
    for_candidates(pairings.edges, use);
  } else if (is_fast(a) || is_fast(b)) {
    search_features(tree<MovingBox>(a), tree<MovingBox>(b), pairings, limit, request_.executor,
                    use);
  } else {
    search_features(tree<Aabb>(a), tree<Aabb>(b), pairings, limit, request_.executor, use);
  }
}

void FeatureSource::for_candidates(const FeaturePairing& pairing, BatchUse use) const {
  const auto list = request_.candidates->features.find(pairing);
  if (list == request_.candidates->features.end()) return;
  const Buffer<IndexPair>& pairs = list->second;
  parallel_chunks(request_.executor, pairs.size(), 2048, [&](std::size_t next, std::size_t end) {
    while (next < end) {
      FeatureBatch batch;
      batch.size = static_cast<int>(std::min<std::size_t>(FeatureBatch::kFull, end - next));
      for (int index = 0; index < batch.size; ++index, ++next) {
        batch.first[index] = pairs[next].a;
        batch.second[index] = pairs[next].b;
      }
      use(pairing, batch);
    }
  });
}

std::vector<std::int32_t> FeatureSource::faces_near(IndexPair actors) {
  if (request_.candidates != nullptr) return request_.candidates->faces.at(actors);
  const auto [box, radius] =
      rigid_region(paths(actors.a), actors_[actors.b], request_.thickness + margin_);
  return is_fast(actors.a) ? detail::faces_near(tree<MovingBox>(actors.a), box, radius)
                           : detail::faces_near(tree<Aabb>(actors.a), box, radius);
}

}  // namespace abut::detail
