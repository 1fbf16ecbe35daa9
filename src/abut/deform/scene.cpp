#include <abut/deform/feature_source.hpp>
#include <abut/deform/pairs/pair_filters.hpp>
#include <abut/deform/pairs/pair_impacts.hpp>
#include <abut/deform/pairs/pair_proximities.hpp>
#include <abut/deform/rigid/both_rigid.hpp>
#include <abut/deform/rigid/rigid_pairs.hpp>
#include <abut/deform/scene.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

const std::atomic<double> kStepStart = 0;
const std::atomic<double> kStepEnd = 1;

/// The pairs of a request, by how many deformables they have. A deformable comes first.
struct ActorPairs {
  ActorPairs(std::span<const Actor> actors, const SceneRequest& request) {
    for (const auto [a, b] : request.pairs) {
      if (actors[a].is_soft() == actors[b].is_soft()) {
        (actors[a].is_soft() ? soft : rigid).push_back({a, b});
      } else {
        mixed.push_back(actors[a].is_soft() ? IndexPair{a, b} : IndexPair{b, a});
      }
    }
  }

  std::vector<IndexPair> soft;
  std::vector<IndexPair> mixed;
  std::vector<IndexPair> rigid;
};

RigidPairing rigid_pairing(std::span<const Actor> actors, FeatureSource& source, IndexPair pair) {
  return {pair, source.paths(pair.a), actors[pair.b], source.faces_near(pair)};
}

}  // namespace

Actor Actor::of(const ShapeRef& shape, const Pose<double>& pose) {
  const DeformableData* const body = deformable_of(shape);
  return body != nullptr ? of(*body) : Actor{&shape.shape, shape.pose, pose, pose};
}

std::vector<FeatureContact> scene_impacts(std::span<const Actor> actors,
                                          const SceneRequest& request, bool all) {
  require_length(request.thickness, "thickness");
  const ActorPairs pairs(actors, request);
  FeatureSource source(actors, request, 0);
  RestingDepths depths(actors);
  if (request.initial == Initial::kSkipSeparating) {
    for (const IndexPair pair : pairs.soft) {
      source.for_batches(pair, kStepStart, [&](const FeaturePairing& pairing, FeatureBatch& batch) {
        depths.add(pairing, batch);
      });
    }
  }
  FeatureCollector out(all);
  for (const IndexPair pair : pairs.soft) {
    source.for_batches(pair, out.limit(), [&](const FeaturePairing& pairing, FeatureBatch& batch) {
      find_pair_impacts(pairing, batch, request.initial, depths, out);
    });
  }
  for (const IndexPair pair : pairs.mixed)
    find_rigid_impacts(rigid_pairing(actors, source, pair), request, out);
  find_impacts_of_rigid_pairs(actors, pairs.rigid, request, out);
  return std::move(out).finish(request.executor);
}

SceneProximities scene_proximities(std::span<const Actor> actors, const SceneRequest& request,
                                   double margin, Proximities* reuse) {
  require_length(request.thickness, "thickness");
  require_length(margin, "margin");
  const ActorPairs pairs(actors, request);
  FeatureSource source(actors, request, margin);

  // Find the pairs, and put them in order.
  PairListMaker maker;
  for (const IndexPair pair : pairs.soft) {
    source.for_batches(pair, kStepStart, [&](const FeaturePairing& pairing, FeatureBatch& batch) {
      keep_near(pairing, batch, margin);
      maker.add(pairing, batch);
    });
  }
  std::map<IndexPair, std::vector<FeatureContact>> rigid_rows;
  for (const IndexPair pair : pairs.mixed) {
    rigid_rows[pair] = rigid_proximities(rigid_pairing(actors, source, pair), request, margin);
    maker.count(rigid_rows[pair].size());
  }
  SceneProximities near;
  if (reuse != nullptr) near.rows = std::exchange(*reuse, {});
  resize_rows(near.rows, maker.size());
  PairLists lists = std::move(maker).finish();
  for (const auto& [pair, rows] : rigid_rows) lists[{pair, FeatureKind::kRigid}];

  // Measure each into its row.
  for (const auto& [key, ids] : lists) {
    std::size_t row = near.runs.empty() ? 0 : near.runs.back().end;
    if (key.kind == FeatureKind::kRigid) {
      for (const FeatureContact& contact : rigid_rows[key.actors])
        set_row(near.rows, row++, contact);
    } else {
      measure_pairs(source.pairing(key), ids, near.rows, row, request.executor);
    }
    near.runs.push_back({key.actors, row + ids.size()});
  }
  return near;
}

CandidateLists scene_candidates(std::span<const Actor> actors, const SceneRequest& request,
                                double margin) {
  const ActorPairs pairs(actors, request);
  FeatureSource source(actors, request, margin);
  PairListMaker maker;
  for (const IndexPair pair : pairs.soft) {
    source.for_batches(pair, kStepEnd, [&](const FeaturePairing& pairing, FeatureBatch& batch) {
      keep_passing(pairing, batch, margin, true);
      maker.add(pairing, batch);
    });
  }
  CandidateLists lists;
  const SceneRequest wider = {.thickness = request.thickness + margin,
                              .executor = request.executor};
  for (const IndexPair pair : pairs.mixed) {
    lists.faces[pair] = passing_faces(rigid_pairing(actors, source, pair), wider);
    maker.count(lists.faces[pair].size());
  }
  lists.size = maker.size() + pairs.rigid.size();
  lists.features = std::move(maker).finish();
  return lists;
}

void resize_rows(Proximities& rows, std::size_t size) {
  rows.kinds.resize(size);
  rows.vertices.resize(size);
  rows.weights.resize(size);
  rows.normals.resize(size);
  rows.distances.resize(size);
  rows.points.resize(size);
}

void set_row(Proximities& rows, std::size_t row, const FeatureContact& contact) {
  rows.kinds[row] = contact.features.kind;
  rows.vertices[row] = std::to_array(contact.features.vertices);
  rows.weights[row] = std::to_array(contact.features.weights);
  rows.normals[row] = contact.features.normal;
  rows.distances[row] = contact.distance;
  rows.points[row] = contact.features.point;
}

Impacts to_impacts(std::span<const FeatureContact> contacts) {
  Impacts all;
  for (const FeatureContact& found : contacts) {
    const FeatureImpact& impact = found.features;
    const bool has_face = impact.kind == FeatureKind::kVertexFace;
    (has_face ? all.vertex_face : all.edge_edge).push_back(std::to_array(impact.vertices));
    (has_face ? all.vertex_face_times : all.edge_edge_times).push_back(impact.time);
    (has_face ? all.vertex_face_converged : all.edge_edge_converged)
        .push_back(impact.converged ? 1 : 0);
    (has_face ? all.vertex_face_weights : all.edge_edge_weights)
        .push_back(std::to_array(impact.weights));
  }
  return all;
}

}  // namespace abut::detail
