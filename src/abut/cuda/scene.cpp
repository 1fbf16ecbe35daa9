#include <abut/cuda/device/algorithms.hpp>
#include <abut/cuda/pairs/pair_solver.hpp>
#include <abut/cuda/scene.hpp>
#include <abut/cuda/trees/box_pairs.hpp>

namespace abut {
namespace detail::gpu {
namespace {

template <class Real>
struct BoundBody {
  BodyView<Real> bodies;
  Real margin;
  Aabb<Real>* boxes;

  ABUT_INLINE void operator()(std::int32_t body) const {
    const DeviceShape<Real>& shape = bodies.shape(body);
    const Pose<Real> pose = bodies.poses[body];
    const Real reach = margin + kNoise<Real> * sum_norm(pose.position);
    if (shape.kind < kKindOf<Sphere>) {
      // A half-space holds its plane too.
      const HalfSpace<Real> flat = transformed(shape.template proxy<HalfSpace<Real>>(), pose);
      boxes[body] = widened(bounds(flat), reach + kNoise<Real> * sum_norm(flat.point));
      return;
    }
    const AnyProxy<Real> proxy = transformed(shape.bounded, pose);
    const Mat3<Real> axes;
    Aabb<Real> box;
    for (int k = 0; k < 3; ++k) {
      box.min[k] = extreme_point(proxy, -axes[k])[k];
      box.max[k] = extreme_point(proxy, axes[k])[k];
    }
    boxes[body] = widened(box, reach + 4 * kRigidTolerance * bounding_radius(proxy));
  }
};

template <class Real>
struct FlagContacts {
  const Manifold<Real>* manifolds;
  std::int32_t* flags;

  ABUT_INLINE void operator()(std::int32_t row) const {
    flags[row] = manifolds[row].count > 0 ? 1 : 0;
  }
};

/// Keeps the pairs that touch, in their order. `ends` counts them up to each row.
template <class Real>
struct KeepContacts {
  DeviceSpan<const IndexPair> pairs;
  const Manifold<Real>* manifolds;
  const std::int32_t* ends;
  IndexPair* kept_pairs;
  Sink<Manifold<Real>> kept;

  ABUT_INLINE void operator()(std::int32_t row) const {
    const std::uint64_t end = ends[row];
    if (row + std::size_t{1} == pairs.size) *kept.count = end;
    if (manifolds[row].count == 0 || end > kept.capacity) return;
    kept_pairs[end - 1] = pairs.data[row];
    kept.items[end - 1] = manifolds[row];
  }
};

}  // namespace

/// The buffers of a scene that depend on its precision.
template <class Real>
struct SceneBuffers {
  DeviceArray<Aabb<Real>> boxes;
  DeviceArray<Manifold<Real>> all_manifolds;
  Collector<Manifold<Real>> manifolds;
};

}  // namespace detail::gpu

namespace cuda {

namespace gpu = detail::gpu;

struct Scene::State {
  gpu::Queue queue;
  gpu::ShapeTable table = {};
  gpu::BoxPairs box_pairs = {};
  gpu::PairSolver solver = {};
  gpu::SceneBuffers<float> in_float = {};
  gpu::SceneBuffers<double> in_double = {};
  DeviceArray<std::int32_t> ends = {};
  DeviceArray<IndexPair> pairs = {};

  /// It waits twice: for the number of boxes that meet, and for the number of manifolds.
  template <class Contacts, class Real>
  Contacts contacts(const auto& given, const SceneOptions& options, gpu::SceneBuffers<Real>& own) {
    detail::require_contact_options(options.margin, options.max_contacts);
    queue.begin();
    const gpu::BodyView<Real> bodies = table.checked(queue, given);
    own.boxes.reset(bodies.count);
    gpu::launch(
        queue, bodies.count,
        gpu::BoundBody<Real>{bodies, static_cast<Real>(options.margin / 2), own.boxes.data()});
    const DeviceSpan<const IndexPair> near =
        box_pairs.find(queue, std::as_const(own.boxes).span(), options.refit, limits::kBodyPairs);

    own.all_manifolds.reset(near.size);
    ends.reset(near.size);
    pairs.reset(near.size);
    Manifold<Real>* const all = own.all_manifolds.data();
    solver.contact(queue, solver.sort(queue, bodies, near, gpu::Pairing::kAny), options.margin,
                   options.max_contacts, all);
    gpu::launch(queue, near.size, gpu::FlagContacts<Real>{all, ends.data()});
    gpu::accumulate_counts(queue, ends);
    const DeviceSpan<const Manifold<Real>> manifolds =
        own.manifolds.collect(queue, near.size, [&](const gpu::Sink<Manifold<Real>>& kept) {
          gpu::launch(queue, near.size,
                      gpu::KeepContacts<Real>{near, all, ends.data(), pairs.data(), kept});
        });
    return {{pairs.data(), manifolds.size}, manifolds};
  }
};

Scene::Scene(std::span<const Shape> shapes, Stream stream)
    : state_(std::make_unique<State>(State{gpu::Queue(stream)})) {
  state_->table.assign(shapes, stream);
}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

void Scene::set_stream(Stream stream) { state_->queue.stream = stream; }

SceneContacts Scene::contacts(const Bodies& bodies, const SceneOptions& options) {
  return state_->contacts<SceneContacts>(bodies, options, state_->in_double);
}

template <std::same_as<FloatBodies> Given>
FloatSceneContacts Scene::contacts(const Given& bodies, const SceneOptions& options) {
  return state_->contacts<FloatSceneContacts>(bodies, options, state_->in_float);
}

template FloatSceneContacts Scene::contacts(const FloatBodies&, const SceneOptions&);

}  // namespace cuda
}  // namespace abut
