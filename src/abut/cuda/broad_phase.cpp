#include <abut/cuda/broad_phase.hpp>
#include <abut/cuda/trees/box_pairs.hpp>

namespace abut {
namespace detail::gpu {
namespace {

template <class Real>
struct IsBox {
  const Aabb<Real>* boxes;

  ABUT_INLINE bool operator()(std::int32_t index) const {
    constexpr Real kMost = by_precision<Real>(FLT_MAX, kHugeCoordinate);
    const Aabb<Real> box = boxes[index];
    bool is_sound = true;
    for (int k = 0; k < 3; ++k) {
      is_sound = is_sound && box.min[k] <= box.max[k] &&
                 (abs(box.min[k]) <= kMost || box.min[k] == -kInfinity<Real>) &&
                 (abs(box.max[k]) <= kMost || box.max[k] == kInfinity<Real>);
    }
    return is_sound;
  }
};

}  // namespace
}  // namespace detail::gpu

namespace cuda {

struct BroadPhase::State {
  detail::gpu::Queue queue;
  detail::gpu::BoxPairs box_pairs = {};

  template <class Real>
  DeviceSpan<const IndexPair> find_pairs(DeviceSpan<const Aabb<Real>> boxes, bool refit) {
    using namespace detail;
    require_count(boxes.size, limits::kBodies, "boxes");
    queue.begin();
    queue.require_on_device(boxes, "boxes");
    gpu::inspect_rows(
        queue, boxes.size, gpu::IsBox<Real>{boxes.data}, [this, boxes](std::size_t row) {
          const Aabb<Real> box = queue.read(boxes.data + row);
          throw Error(in_row("boxes", row) + " is not a box: " + to_text(cast<double>(box.min)) +
                      " to " + to_text(cast<double>(box.max)));
        });
    const DeviceSpan<const IndexPair> pairs = box_pairs.find(queue, boxes, refit, limits::kPairs);
    queue.wait();
    return pairs;
  }
};

BroadPhase::BroadPhase(Stream stream)
    : state_(std::make_unique<State>(State{detail::gpu::Queue(stream)})) {}
BroadPhase::BroadPhase(BroadPhase&&) noexcept = default;
BroadPhase& BroadPhase::operator=(BroadPhase&&) noexcept = default;
BroadPhase::~BroadPhase() = default;

void BroadPhase::set_stream(Stream stream) { state_->queue.stream = stream; }

DeviceSpan<const IndexPair> BroadPhase::find_pairs(DeviceSpan<const Aabb<double>> boxes,
                                                   const TreeOptions& options) {
  return state_->find_pairs(boxes, options.refit);
}

template <std::same_as<float> Real>
DeviceSpan<const IndexPair> BroadPhase::find_pairs(DeviceSpan<const Aabb<detail::Like<Real>>> boxes,
                                                   const TreeOptions& options) {
  return state_->find_pairs(boxes, options.refit);
}

template DeviceSpan<const IndexPair> BroadPhase::find_pairs<float>(DeviceSpan<const Aabb<float>>,
                                                                   const TreeOptions&);

}  // namespace cuda
}  // namespace abut
