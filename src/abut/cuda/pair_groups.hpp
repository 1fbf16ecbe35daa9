// Pairs sorted by the kinds of their shapes, so that the threads of a warp run the same code.
#pragma once

#include <abut/cuda/algorithms.hpp>
#include <abut/cuda/shape_table.hpp>

namespace abut::detail::gpu {

/// Pairs whose shapes are all of the same two kinds, in either order.
struct PairGroup {
  int lesser_kind;
  int greater_kind;
  BodyView bodies;
  const IndexPair* pairs;
  /// Their places among `pairs`.
  const std::int32_t* rows;
  std::size_t count;

  bool has_manifolds() const {
    return greater_kind >= kKindOf<Sphere<double>> && lesser_kind != kKindOf<Line<double>> &&
           lesser_kind != kKindOf<Ray<double>>;
  }
};

class PairSorter {
 public:
  /// Throws `Error` for a pair that names no body. The groups are valid until the next call.
  std::vector<PairGroup> sort(const BodyView& bodies, std::size_t body_count,
                              DeviceSpan<const IndexPair> pairs, Algorithms& algorithms,
                              Stream stream);

 private:
  DeviceArray<std::uint8_t> keys_;
  DeviceArray<std::int32_t> rows_;
  DeviceArray<std::int32_t> starts_;
};

// Each writes the rows of its group. Those that have no manifold get an empty one.
void find_intersections(const PairGroup& group, double margin, std::uint8_t* out, Stream stream);
void find_distances(const PairGroup& group, double max_distance, bool depth, Distance<double>* out,
                    Stream stream);
void find_contacts(const PairGroup& group, const ContactRequest<double>& request,
                   Manifold<double>* out, Stream stream);

}  // namespace abut::detail::gpu
