#include <abut/cuda/algorithms.hpp>

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/transform_reduce.h>

#include <algorithm>

namespace abut::detail::gpu {
namespace {

using Counting = thrust::counting_iterator<std::int32_t>;

struct CenterBox {
  ABUT_INLINE Aabb<double> operator()(const Aabb<double>& box) const {
    return {finite_center(box), finite_center(box)};
  }
};

struct Merge {
  ABUT_INLINE Aabb<double> operator()(const Aabb<double>& a, const Aabb<double>& b) const {
    return merge(a, b);
  }
};

struct IsSet {
  ABUT_INLINE bool operator()(std::uint8_t flag) const { return flag != 0; }
};

}  // namespace

/// All work is on one stream, so a block may be lent again before the work on it has run.
class Algorithms::Allocator {
 public:
  using value_type = char;

  explicit Allocator(std::vector<Block>& blocks) : blocks_(&blocks) {}

  char* allocate(std::ptrdiff_t bytes) {
    const auto spare = std::ranges::find(*blocks_, false, &Block::is_lent);
    Block& block = spare != blocks_->end() ? *spare : blocks_->emplace_back();
    block.bytes.reset(std::max<std::size_t>(bytes, 1));
    block.is_lent = true;
    return block.bytes.data();
  }

  void deallocate(const char* memory, std::size_t /*bytes*/) {
    for (Block& block : *blocks_) block.is_lent = block.is_lent && block.bytes.data() != memory;
  }

 private:
  std::vector<Block>* blocks_;
};

template <class Call>
auto Algorithms::with_policy(const Call& call) {
  Allocator allocator(blocks_);
  try {
#ifdef __CUDACC__
    return call(thrust::cuda::par_nosync(allocator).on(stream_));
#else
    return call(thrust::device(allocator));
#endif
  } catch (const thrust::system_error& error) {
    throw cuda::DeviceError(std::string("CUDA failed: ") + error.what());
  }
}

Aabb<double> Algorithms::center_bounds(DeviceSpan<const Aabb<double>> boxes) {
  return with_policy([&](const auto& policy) {
    return thrust::transform_reduce(policy, boxes.data, boxes.data + boxes.size, CenterBox{},
                                    Aabb<double>::empty(), Merge{});
  });
}

void Algorithms::sort(DeviceSpan<std::uint64_t> keys) {
  with_policy([&](const auto& policy) { thrust::sort(policy, keys.data, keys.data + keys.size); });
}

template <class Key>
void Algorithms::sort_with_order(DeviceSpan<Key> keys, DeviceArray<std::int32_t>& order) {
  order.reset(keys.size);
  with_policy([&](const auto& policy) {
    thrust::sequence(policy, order.data(), order.data() + keys.size);
    thrust::stable_sort_by_key(policy, keys.data, keys.data + keys.size, order.data());
  });
}

void Algorithms::sort(DeviceSpan<std::uint64_t> keys, DeviceArray<std::int32_t>& order) {
  sort_with_order(keys, order);
}

void Algorithms::sort(DeviceSpan<std::uint8_t> keys, DeviceArray<std::int32_t>& order) {
  sort_with_order(keys, order);
}

void Algorithms::find_starts(DeviceSpan<const std::uint8_t> keys, DeviceSpan<std::int32_t> starts) {
  with_policy([&](const auto& policy) {
    thrust::lower_bound(policy, keys.data, keys.data + keys.size, Counting(0),
                        Counting(static_cast<std::int32_t>(starts.size)), starts.data);
  });
}

void Algorithms::select(DeviceSpan<const std::uint8_t> flags, DeviceArray<std::int32_t>& indices) {
  indices.reset(flags.size);
  const std::int32_t* const end = with_policy([&](const auto& policy) {
    return thrust::copy_if(policy, Counting(0), Counting(static_cast<std::int32_t>(flags.size)),
                           flags.data, indices.data(), IsSet{});
  });
  indices.reset(end - indices.data());
}

}  // namespace abut::detail::gpu
