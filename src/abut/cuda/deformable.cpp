#include <abut/cuda/deformable.hpp>
#include <abut/cuda/trees/feature_kernels.hpp>

#include <algorithm>
#include <bit>

namespace abut {
namespace detail::gpu {
namespace {

struct IsPoint {
  const Point3* points;

  ABUT_INLINE bool operator()(std::int32_t index) const {
    return QuietCheck{}.point("", points[index]);
  }
};

std::vector<Element> as_elements(std::span<const Corners> list) {
  std::vector<Element> elements;
  for (const auto& [a, b, c] : list) elements.push_back({{a, b, c}});
  return elements;
}

/// Each edge of the triangles once; or with a `step` of 0, each vertex.
std::vector<Element> distinct_parts(std::span<const Corners> triangles, int step) {
  std::vector<Corners> parts;
  for (const Corners& corners : triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(corners[k], corners[(k + step) % 3]);
      if (low != high || step == 0) parts.push_back({low, high, high});
    }
  }
  std::sort(parts.begin(), parts.end());
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  return as_elements(parts);
}

}  // namespace

struct ElementTree {
  DeviceArray<Element> elements;
  DeviceArray<Aabb<double>> boxes;
  MortonTree tree;
  bool may_refit = false;

  const MortonView& fit(Queue& queue, const Sweep& sweep) {
    boxes.reset(elements.size());
    launch(queue, elements.size(), BoundElement{sweep, elements.data(), boxes.data()});
    tree.update(queue, std::as_const(boxes).span(), std::exchange(may_refit, true));
    return tree.view();
  }
};

}  // namespace detail::gpu

namespace cuda {

namespace gpu = detail::gpu;

struct Deformable::State {
  gpu::Queue queue;
  DeviceArray<Vec3<double>> vertices = {};
  DeviceArray<gpu::Element> used_vertices = {};
  gpu::ElementTree faces = {};
  gpu::ElementTree edges = {};
  gpu::PairLister lister = {};
  DeviceArray<std::uint64_t> earliest = {};
  DeviceArray<std::uint64_t> depths = {};
  gpu::Collector<FeatureImpact> leaders = {};
  gpu::Collector<FeatureImpact> winners = {};

  void require_vertices(DeviceSpan<const Vec3<double>> given, const char* name) {
    detail::require_same_size(vertices.size(), "vertices in the body", given.size,
                              std::string("rows in ") + name);
    queue.begin();
    queue.require_on_device(given, name);
    gpu::inspect_rows(
        queue, given.size, gpu::IsPoint{given.data}, [this, given, name](std::size_t row) {
          detail::refuse_coordinates(queue.read(given.data + row), detail::in_row(name, row));
        });
    queue.wait();
  }
};

Deformable::Deformable(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
                       Stream stream)
    : state_(std::make_unique<State>(State{gpu::Queue(stream)})) {
  State& s = *state_;
  detail::require_count(vertices.size(), limits::kBodies, "vertices");
  detail::require_count(triangles.size(), limits::kBodies, "triangles");
  for (std::size_t i = 0; i < triangles.size(); ++i)
    detail::require_indices(triangles[i], vertices.size(), "triangle", i);
  s.vertices.upload(vertices, stream);
  s.require_vertices(s.vertices.span(), "vertices");
  s.used_vertices.upload(gpu::distinct_parts(triangles, 0), stream);
  s.edges.elements.upload(gpu::distinct_parts(triangles, 1), stream);
  s.faces.elements.upload(gpu::as_elements(triangles), stream);
}

Deformable::Deformable(Deformable&&) noexcept = default;
Deformable& Deformable::operator=(Deformable&&) noexcept = default;
Deformable::~Deformable() = default;

void Deformable::set_stream(Stream stream) { state_->queue.stream = stream; }

void Deformable::update(DeviceSpan<const Vec3<double>> vertices, const TreeOptions& options) {
  State& s = *state_;
  s.require_vertices(vertices, "vertices");
  gpu::copy(s.vertices.data(), vertices.data, vertices.size * sizeof(Vec3<double>), s.queue.stream);
  if (!options.refit) s.faces.may_refit = s.edges.may_refit = false;
}

DeviceSpan<const IndexPair> Deformable::self_intersections(const SelfIntersectionOptions& options) {
  State& s = *state_;
  s.queue.begin();
  const gpu::MortonView& tree = s.faces.fit(s.queue, {s.vertices.data(), s.vertices.data(), 0});
  const DeviceSpan<const IndexPair> pairs = s.lister.list(
      s.queue, tree,
      gpu::SelfIntersects{s.vertices.data(), s.faces.elements.data(), options.skip_neighbors});
  s.queue.wait();
  return pairs;
}

FeatureImpact Deformable::first_impact(DeviceSpan<const Vec3<double>> next_vertices,
                                       const StepOptions& options) {
  using Sink = gpu::Sink<FeatureImpact>;
  State& s = *state_;
  detail::require_length(options.thickness, "thickness");
  s.require_vertices(next_vertices, "next_vertices");
  const gpu::Sweep sweep = {s.vertices.data(), next_vertices.data, options.thickness};
  const gpu::MortonView& faces = s.faces.fit(s.queue, sweep);
  const gpu::MortonView& edges = s.edges.fit(s.queue, sweep);
  s.earliest.upload(std::array{std::bit_cast<std::uint64_t>(1.0)}, s.queue.stream);
  const auto run = [&](const auto& race) {
    using Race = std::remove_cvref_t<decltype(race)>;
    gpu::launch(s.queue, s.used_vertices.size(),
                gpu::VertexAgainstFaces<Race>{race, s.used_vertices.data(), faces,
                                              s.faces.elements.data()});
    gpu::launch(s.queue, edges.count,
                gpu::EdgeAgainstEdges<Race>{race, edges, s.edges.elements.data()});
  };
  const bool skips_separating = options.skip_separating && !options.skip_initial;
  if (skips_separating) {
    s.depths.reset(s.vertices.size());
    gpu::fill(s.depths.data(), 0, s.depths.size() * sizeof(std::uint64_t), s.queue.stream);
    run(gpu::DepthRace{sweep, s.depths.data()});
  }
  const std::uint64_t* const depths = skips_separating ? s.depths.data() : nullptr;
  const DeviceSpan<FeatureImpact> leaders =
      s.leaders.collect(s.queue, limits::kFeaturePairs, [&](const Sink& sink) {
        run(gpu::ImpactRace{sweep, options.skip_initial, depths, s.earliest.data(), sink});
      });
  const auto keep_earliest = [&](const Sink& sink) {
    gpu::launch(s.queue, leaders.size, gpu::KeepEarliest{leaders.data, s.earliest.data(), sink});
  };
  const std::vector<FeatureImpact> tied =
      download(s.winners.collect(s.queue, leaders.size, keep_earliest), s.queue.stream);
  const auto rank = [](const FeatureImpact& impact) {
    return std::pair(impact.kind, std::to_array(impact.vertices));
  };
  return tied.empty() ? FeatureImpact{} : std::ranges::min(tied, {}, rank);
}

}  // namespace cuda
}  // namespace abut
