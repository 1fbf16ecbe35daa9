#include <abut/cuda/pair_groups.hpp>

namespace abut::cuda {

namespace gpu = detail::gpu;

struct NarrowPhase::State {
  Stream stream;
  gpu::ShapeTable table;
  gpu::Algorithms algorithms = gpu::Algorithms(stream);
  gpu::PairSorter sorter = {};

  std::vector<gpu::PairGroup> groups(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                                     std::size_t results) {
    detail::require_same_size(pairs.size, "pairs", results, "places for results");
    return sorter.sort(table.checked(bodies, stream), bodies.poses.size, pairs, algorithms, stream);
  }
};

NarrowPhase::NarrowPhase(std::span<const Shape> shapes, Stream stream)
    : state_(std::make_unique<State>(State{stream, {shapes, stream}})) {}
NarrowPhase::NarrowPhase(NarrowPhase&&) noexcept = default;
NarrowPhase& NarrowPhase::operator=(NarrowPhase&&) noexcept = default;
NarrowPhase::~NarrowPhase() = default;

void NarrowPhase::intersects(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                             DeviceSpan<std::uint8_t> out, const IntersectOptions& options) {
  detail::require_length(options.margin, "margin");
  for (const gpu::PairGroup& group : state_->groups(bodies, pairs, out.size))
    find_intersections(group, options.margin, out.data, state_->stream);
}

void NarrowPhase::distance(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                           DeviceSpan<Distance<double>> out, const DistanceOptions& options) {
  detail::require_cutoff(options.max_distance, "max_distance");
  for (const gpu::PairGroup& group : state_->groups(bodies, pairs, out.size))
    find_distances(group, options.max_distance, options.depth, out.data, state_->stream);
}

void NarrowPhase::contact(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                          DeviceSpan<Manifold<double>> out, const ContactOptions& options) {
  detail::require_contact_options(options.margin, options.max_contacts);
  const std::vector<gpu::PairGroup> groups = state_->groups(bodies, pairs, out.size);
  for (const gpu::PairGroup& group : groups) {
    if (!group.has_manifolds())
      throw Error(detail::in_row("pairs", gpu::read(group.rows, state_->stream)) + ": " +
                  detail::kNoManifold);
  }
  for (const gpu::PairGroup& group : groups)
    find_contacts(group, {options.margin, options.max_contacts}, out.data, state_->stream);
}

}  // namespace abut::cuda
