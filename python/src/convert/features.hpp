// The results of the searches over vertices, edges and faces.
#pragma once

#include "convert/records.hpp"

#include <abut/deform/searches.hpp>

namespace abut::python {

inline Name name_of(FeatureKind kind) {
  const std::u32string_view text = kind == FeatureKind::kVertexFace ? U"vertex_face"
                                   : kind == FeatureKind::kEdgeEdge ? U"edge_edge"
                                                                    : U"rigid";
  Name name;
  text.copy(name.letters, Name::kLength);
  return name;
}

template <>
struct Record<FeatureImpact> {
  static constexpr const char* kClass = "FeatureImpact";
  static void fields(const FeatureImpact& impact, const auto& field) {
    field("hit", impact.hit);
    field("time", impact.time);
    field("kind", name_of(impact.kind));
    field("vertices", impact.vertices);
    field("weights", impact.weights);
    field("normal", impact.normal);
    field("point", impact.point);
    field("converged", impact.converged);
  }
};

inline nb::object to_flags(const std::vector<std::uint8_t>& bytes) {
  return to_rows(std::vector<bool>(bytes.begin(), bytes.end()));
}

/// The class `name`, whose fields are those of `Proximities` and then `more`. It takes the memory
/// of `near`.
template <class... More>
nb::object proximity_record(const char* name, Proximities& near, const More&... more) {
  const Name names[] = {name_of(FeatureKind::kVertexFace), name_of(FeatureKind::kEdgeEdge),
                        name_of(FeatureKind::kRigid)};
  const Array kinds = new_array_of<Name>({std::ssize(near.kinds)});
  std::ranges::transform(near.kinds, reinterpret_cast<Name*>(kinds.data),
                         [&](FeatureKind kind) { return names[static_cast<int>(kind)]; });
  return make_record(name, kinds.object, take_rows(std::move(near.vertices)),
                     take_rows(std::move(near.weights)), take_rows(std::move(near.normals)),
                     take_rows(std::move(near.distances)), take_rows(std::move(near.points)),
                     more...);
}

inline nb::object to_result(Proximities near) { return proximity_record("Proximities", near); }

inline nb::object to_result(const FeatureImpact& impact) {
  return impact.hit ? to_python(impact) : nb::none();
}

inline nb::object to_result(const Impacts& all) {
  return make_record("Impacts", to_rows(all.vertex_face), to_rows(all.vertex_face_times),
                     to_flags(all.vertex_face_converged), to_rows(all.edge_edge),
                     to_rows(all.edge_edge_times), to_flags(all.edge_edge_converged),
                     to_rows(all.vertex_face_weights), to_rows(all.edge_edge_weights));
}

}  // namespace abut::python
