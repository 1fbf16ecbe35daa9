#include <abut/cuda/broad_phase.hpp>
#include <abut/cuda/morton_tree.hpp>

namespace abut {
namespace detail::gpu {
namespace {

struct IsBox {
  const Aabb<double>* boxes;

  ABUT_INLINE bool operator()(std::int32_t index) const {
    const Aabb<double> box = boxes[index];
    bool is_sound = true;
    for (int k = 0; k < 3; ++k) {
      is_sound = is_sound && box.min[k] <= box.max[k] &&
                 (abs(box.min[k]) <= 1e300 || box.min[k] == -kInfinity<double>) &&
                 (abs(box.max[k]) <= 1e300 || box.max[k] == kInfinity<double>);
    }
    return is_sound;
  }
};

struct BoxesMeet {
  const Aabb<double>* boxes;

  ABUT_INLINE bool operator()(std::int32_t i, std::int32_t j) const {
    return boxes_meet(boxes[i], boxes[j]);
  }
};

}  // namespace
}  // namespace detail::gpu

namespace cuda {

struct BroadPhase::State {
  Stream stream;
  detail::gpu::Algorithms algorithms = detail::gpu::Algorithms(stream);
  detail::gpu::Inspector inspector = {};
  detail::gpu::MortonTree tree = {};
  detail::gpu::PairLister lister = {};
};

BroadPhase::BroadPhase(Stream stream) : state_(std::make_unique<State>(State{stream})) {}
BroadPhase::BroadPhase(BroadPhase&&) noexcept = default;
BroadPhase& BroadPhase::operator=(BroadPhase&&) noexcept = default;
BroadPhase::~BroadPhase() = default;

DeviceSpan<const IndexPair> BroadPhase::find_pairs(DeviceSpan<const Aabb<double>> boxes,
                                                   const TreeOptions& options) {
  using namespace detail;
  auto& [stream, algorithms, inspector, tree, lister] = *state_;
  require_count(boxes.size, limits::kBodies, "boxes");
  if (const auto row = inspector.first_fault(boxes.size, gpu::IsBox{boxes.data}, stream)) {
    const Aabb<double> box = gpu::read(boxes.data + *row, stream);
    throw Error(in_row("boxes", *row) + " is not a box: " + to_text(box.min) + " to " +
                to_text(box.max));
  }
  tree.update(boxes, options.refit, algorithms, stream);
  return lister.list(tree.view(), gpu::BoxesMeet{boxes.data}, algorithms, stream);
}

}  // namespace cuda
}  // namespace abut
