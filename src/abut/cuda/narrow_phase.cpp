#include <abut/cuda/pairs/pair_solver.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::cuda {

namespace gpu = detail::gpu;

struct NarrowPhase::State {
  gpu::Queue queue;
  gpu::ShapeTable table = {};
  gpu::PairSolver solver = {};

  template <class Result>
  auto sorted(const auto& bodies, DeviceSpan<const IndexPair> pairs, DeviceSpan<Result> out,
              gpu::Pairing pairing = gpu::Pairing::kAny) {
    detail::require_same_size(pairs.size, "pairs", out.size, "places for results");
    queue.begin();
    queue.require_on_device(pairs, "pairs");
    queue.require_on_device(out, "out");
    return solver.sort(queue, table.checked(queue, bodies), pairs, pairing);
  }

  void solve(const auto& bodies, DeviceSpan<const IndexPair> pairs, DeviceSpan<std::uint8_t> out,
             const IntersectOptions& options) {
    detail::require_length(options.margin, "margin");
    solver.intersects(queue, sorted(bodies, pairs, out), options.margin, out.data);
    queue.wait();
  }

  template <class Real>
  void solve(const auto& bodies, DeviceSpan<const IndexPair> pairs, DeviceSpan<Distance<Real>> out,
             const DistanceOptions& options) {
    detail::require_cutoff(options.max_distance, "max_distance");
    solver.distance(queue, sorted(bodies, pairs, out), options.max_distance, options.depth,
                    out.data);
    queue.wait();
  }

  template <class Real>
  void solve(const auto& bodies, DeviceSpan<const IndexPair> pairs, DeviceSpan<Manifold<Real>> out,
             const ContactOptions& options) {
    detail::require_contact_options(options.margin, options.max_contacts);
    solver.contact(queue, sorted(bodies, pairs, out, gpu::Pairing::kWithManifolds), options.margin,
                   options.max_contacts, out.data);
    queue.wait();
  }
};

NarrowPhase::NarrowPhase(std::span<const Shape> shapes, Stream stream)
    : state_(std::make_unique<State>(State{gpu::Queue(stream)})) {
  set_shapes(shapes);
}
NarrowPhase::NarrowPhase(NarrowPhase&&) noexcept = default;
NarrowPhase& NarrowPhase::operator=(NarrowPhase&&) noexcept = default;
NarrowPhase::~NarrowPhase() = default;

void NarrowPhase::set_stream(Stream stream) { state_->queue.stream = stream; }

void NarrowPhase::set_shapes(std::span<const Shape> shapes) {
  state_->queue.require_own_device();
  state_->table.assign(shapes, state_->queue.stream);
}

void NarrowPhase::intersects(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                             DeviceSpan<std::uint8_t> out, const IntersectOptions& options) {
  state_->solve(bodies, pairs, out, options);
}

template <std::same_as<FloatBodies> Given>
void NarrowPhase::intersects(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                             DeviceSpan<std::uint8_t> out, const IntersectOptions& options) {
  state_->solve(bodies, pairs, out, options);
}

void NarrowPhase::distance(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                           DeviceSpan<Distance<double>> out, const DistanceOptions& options) {
  state_->solve(bodies, pairs, out, options);
}

template <std::same_as<FloatBodies> Given>
void NarrowPhase::distance(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                           DeviceSpan<Distance<float>> out, const DistanceOptions& options) {
  state_->solve(bodies, pairs, out, options);
}

void NarrowPhase::contact(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                          DeviceSpan<Manifold<double>> out, const ContactOptions& options) {
  state_->solve(bodies, pairs, out, options);
}

template <std::same_as<FloatBodies> Given>
void NarrowPhase::contact(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                          DeviceSpan<Manifold<float>> out, const ContactOptions& options) {
  state_->solve(bodies, pairs, out, options);
}

template void NarrowPhase::intersects(const FloatBodies&, DeviceSpan<const IndexPair>,
                                      DeviceSpan<std::uint8_t>, const IntersectOptions&);
template void NarrowPhase::distance(const FloatBodies&, DeviceSpan<const IndexPair>,
                                    DeviceSpan<Distance<float>>, const DistanceOptions&);
template void NarrowPhase::contact(const FloatBodies&, DeviceSpan<const IndexPair>,
                                   DeviceSpan<Manifold<float>>, const ContactOptions&);

}  // namespace abut::cuda
