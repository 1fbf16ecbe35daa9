#include <abut/cuda/deformable.hpp>
#include <abut/cuda/feature_kernels.hpp>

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

  const MortonView& fit(const Sweep& sweep, Algorithms& algorithms, Stream stream) {
    boxes.reset(elements.size());
    launch(elements.size(), BoundElement{sweep, elements.data(), boxes.data()}, stream);
    tree.update(boxes.span(), std::exchange(may_refit, true), algorithms, stream);
    return tree.view();
  }
};

}  // namespace detail::gpu

namespace cuda {

namespace gpu = detail::gpu;

struct Deformable::State {
  Stream stream;
  gpu::Algorithms algorithms = gpu::Algorithms(stream);
  gpu::Inspector inspector = {};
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
    if (const auto row = inspector.first_fault(given.size, gpu::IsPoint{given.data}, stream)) {
      detail::refuse_coordinates(gpu::read(given.data + *row, stream), detail::in_row(name, *row));
    }
  }
};

Deformable::Deformable(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
                       Stream stream)
    : state_(std::make_unique<State>(State{stream})) {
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

void Deformable::update(DeviceSpan<const Vec3<double>> vertices, const TreeOptions& options) {
  State& s = *state_;
  s.require_vertices(vertices, "vertices");
  gpu::copy(s.vertices.data(), vertices.data, vertices.size * sizeof(Vec3<double>), s.stream);
  if (!options.refit) s.faces.may_refit = s.edges.may_refit = false;
}

DeviceSpan<const IndexPair> Deformable::self_intersections(const SelfIntersectionOptions& options) {
  State& s = *state_;
  const gpu::MortonView& tree =
      s.faces.fit({s.vertices.data(), s.vertices.data(), 0}, s.algorithms, s.stream);
  return s.lister.list(
      tree, gpu::SelfIntersects{s.vertices.data(), s.faces.elements.data(), options.skip_neighbors},
      s.algorithms, s.stream);
}

FeatureImpact Deformable::first_impact(DeviceSpan<const Vec3<double>> next_vertices,
                                       const StepOptions& options) {
  using Sink = gpu::Sink<FeatureImpact>;
  State& s = *state_;
  detail::require_length(options.thickness, "thickness");
  s.require_vertices(next_vertices, "next_vertices");
  const gpu::Sweep sweep = {s.vertices.data(), next_vertices.data, options.thickness};
  const gpu::MortonView& faces = s.faces.fit(sweep, s.algorithms, s.stream);
  const gpu::MortonView& edges = s.edges.fit(sweep, s.algorithms, s.stream);
  s.earliest.upload(std::array{std::bit_cast<std::uint64_t>(1.0)}, s.stream);
  const auto run = [&](const auto& race) {
    using Race = std::remove_cvref_t<decltype(race)>;
    gpu::launch(
        s.used_vertices.size(),
        gpu::VertexAgainstFaces<Race>{race, s.used_vertices.data(), faces, s.faces.elements.data()},
        s.stream);
    gpu::launch(edges.count, gpu::EdgeAgainstEdges<Race>{race, edges, s.edges.elements.data()},
                s.stream);
  };
  const bool skips_separating = options.skip_separating && !options.skip_initial;
  if (skips_separating) {
    s.depths.reset(s.vertices.size());
    gpu::fill(s.depths.data(), 0, s.depths.size() * sizeof(std::uint64_t), s.stream);
    run(gpu::DepthRace{sweep, s.depths.data()});
  }
  const std::uint64_t* const depths = skips_separating ? s.depths.data() : nullptr;
  const DeviceSpan<FeatureImpact> leaders =
      s.leaders.collect(limits::kFeaturePairs, s.stream, [&](const Sink& sink) {
        run(gpu::ImpactRace{sweep, options.skip_initial, depths, s.earliest.data(), sink});
      });
  const auto keep_earliest = [&](const Sink& sink) {
    gpu::launch(leaders.size, gpu::KeepEarliest{leaders.data, s.earliest.data(), sink}, s.stream);
  };
  const std::vector<FeatureImpact> tied =
      download(s.winners.collect(leaders.size, s.stream, keep_earliest), s.stream);
  const auto rank = [](const FeatureImpact& impact) {
    return std::pair(impact.kind, std::to_array(impact.vertices));
  };
  return tied.empty() ? FeatureImpact{} : std::ranges::min(tied, {}, rank);
}

}  // namespace cuda
}  // namespace abut
