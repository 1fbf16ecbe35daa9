#include <abut/deform/rigid/face_parts.hpp>
#include <abut/deform/rigid/part_impacts.hpp>
#include <abut/narrow/triangle/filter.hpp>
#include <abut/runtime/sort.hpp>

namespace abut::detail {
namespace {

/// The first contacts of the faces that touch an actor, and of their edges and vertices.
class PartImpacts {
 public:
  PartImpacts(const RigidPairing& pairing, FirstContactOf first_contact, Executor* executor)
      : flush_(kRestingCreep * pairing.body.radius) {
    const DeformableTopology& topology = pairing.body.topology;
    // The faces that touch.
    std::vector<FeatureContact> of_faces(pairing.faces.size());
    parallel_each(executor, of_faces.size(), 64, [&](std::size_t index) {
      of_faces[index] = first_contact(topology.faces().corners[pairing.faces[index]]);
    });
    std::vector<std::int32_t> touching;
    for (std::size_t index = 0; index < of_faces.size(); ++index) {
      if (of_faces[index].features.hit) touching.push_back(pairing.faces[index]);
    }
    std::erase_if(of_faces, [](const FeatureContact& face) { return !face.features.hit; });

    // Their vertices and edges, each alone.
    parts_ = vertices_of(topology, touching);
    std::ranges::copy(edges_of(topology, touching), std::back_inserter(parts_));
    sort_polling(parts_);
    of_parts_.resize(parts_.size());
    parallel_each(executor, parts_.size(), 64,
                  [&](std::size_t index) { of_parts_[index] = first_contact(parts_[index]); });

    // No part counts before some face does, so the earliest of all is the earliest face's.
    std::vector<double> earliest(parts_.size(), 1);
    for (std::size_t index = 0; index < touching.size(); ++index) {
      for_parts(topology.faces().corners[touching[index]], [&](std::size_t part) {
        earliest[part] = min(earliest[part], of_faces[index].features.time);
      });
    }
    for (std::size_t part = 0; part < parts_.size(); ++part)
      of_parts_[part].features.time = max(of_parts_[part].features.time, earliest[part]);

    // Faces, and then edges, leave their contact to smaller features where they can.
    for (const FeatureContact& face : of_faces) {
      if (face.features.vertices[2] == kNoIndex) {
        take_loose(face);
      } else if (!passes_to_rim(face)) {
        faces_.push_back(face);
      }
    }
    for (FeatureContact& part : of_parts_) {
      if (part.features.hit && part.features.vertices[1] != kNoIndex && passes_to_rim(part))
        part = {};
    }
  }

  void add_to(FeatureCollector& out) const {
    for (const auto* list : {&faces_, &of_parts_}) {
      for (const FeatureContact& contact : *list) {
        if (contact.features.hit) out.add(contact);
      }
    }
  }

 private:
  std::size_t part_of(std::int32_t a, std::int32_t b) const {
    const auto [lower, upper] = std::minmax(a, b);
    return std::ranges::lower_bound(parts_, Corners{lower, upper, upper}) - parts_.begin();
  }

  template <class Visit>
  void for_parts(const Corners& face, const Visit& visit) const {
    for (int k = 0; k < 3; ++k) {
      visit(part_of(face[k], face[k]));
      visit(part_of(face[k], face[next_corner(k)]));
    }
  }

  /// A loose edge or a particle is a face, and also one of the parts.
  void take_loose(const FeatureContact& face) {
    const std::int32_t* const ends = face.features.vertices;
    FeatureContact& part = of_parts_[part_of(ends[0], ends[ends[1] == kNoIndex ? 0 : 1])];
    if (face.features.time < part.features.time) part = face;
  }

  /// Whether smaller features stand for this contact: the one that holds its point, or else the
  /// corners that it lands flat with. They then take the earlier of their times.
  bool passes_to_rim(const FeatureContact& whole) {
    const FeatureImpact& own = whole.features;
    std::vector<FeatureImpact*> parts;
    const auto is_as_early = [&](const FeatureImpact* part) {
      return part->time <= own.time + kTimeAccuracy<double>;
    };
    bool is_flat = true;
    double excess = -whole.distance;
    for (int k = 0; k < 3; ++k) {
      if (own.weights[k] == 0) continue;
      FeatureContact& corner = of_parts_[part_of(own.vertices[k], own.vertices[k])];
      parts.push_back(&corner.features);
      is_flat = is_flat && is_as_early(parts.back()) &&
                max_norm(corner.features.normal - own.normal) <= kPieceNormalError;
      excess -= own.weights[k] * corner.distance;
    }
    if (!is_flat || excess > flush_) {
      const std::optional<Corners> rim = rim_feature(own);
      if (!rim) return false;
      parts = {&of_parts_[part_of((*rim)[0], (*rim)[1])].features};
      if (!is_as_early(parts[0])) return false;
    }
    for (FeatureImpact* part : parts) part->time = min(part->time, own.time);
    return true;
  }

  /// A feature lies flat if its corners are no farther than this from being as near as it is.
  double flush_;
  std::vector<FeatureContact> faces_;
  /// In order.
  std::vector<Corners> parts_;
  std::vector<FeatureContact> of_parts_;
};

}  // namespace

void add_part_impacts(const RigidPairing& pairing, FirstContactOf first_contact, Executor* executor,
                      FeatureCollector& out) {
  PartImpacts(pairing, first_contact, executor).add_to(out);
}

}  // namespace abut::detail
