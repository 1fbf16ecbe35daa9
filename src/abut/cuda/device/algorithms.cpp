#include <abut/cuda/device/algorithms.hpp>

#ifndef __CUDACC__
#include <abut/cuda/device/simulator.hpp>
#endif

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#include <algorithm>

namespace abut::detail::gpu {
namespace {

/// All work is on one stream, so a block may be lent again before the work on it has run.
class ScratchAllocator {
 public:
  using value_type = char;

  explicit ScratchAllocator(std::vector<Queue::ScratchBlock>& blocks) : blocks_(&blocks) {}

  char* allocate(std::ptrdiff_t bytes) {
    const auto spare = std::ranges::find(*blocks_, false, &Queue::ScratchBlock::is_lent);
    Queue::ScratchBlock& block = spare != blocks_->end() ? *spare : blocks_->emplace_back();
    block.bytes.reset(std::max<std::size_t>(bytes, 1));
    block.is_lent = true;
    return block.bytes.data();
  }

  void deallocate(const char* memory, std::size_t /*bytes*/) {
    for (Queue::ScratchBlock& block : *blocks_)
      block.is_lent = block.is_lent && block.bytes.data() != memory;
  }

 private:
  std::vector<Queue::ScratchBlock>* blocks_;
};

/// Queues `call(policy)`, which must capture by value.
template <class Call>
void with_policy(Queue& queue, const Call& call) {
  ScratchAllocator allocator(queue.scratch);
#ifdef __CUDACC__
  try {
    call(thrust::cuda::par_nosync(allocator).on(queue.stream));
  } catch (const thrust::system_error& error) {
    throw cuda::DeviceError(std::string("CUDA failed: ") + error.what());
  }
#else
  simulator::enqueue(queue.stream,
                     [allocator, call]() mutable { call(thrust::device(allocator)); });
#endif
}

template <class Key>
void sort_with_order(Queue& queue, DeviceSpan<Key> keys, DeviceArray<std::int32_t>& order) {
  order.reset(keys.size);
  with_policy(queue, [keys, places = order.data()](const auto& policy) {
    thrust::sequence(policy, places, places + keys.size);
    thrust::stable_sort_by_key(policy, keys.data, keys.data + keys.size, places);
  });
}

}  // namespace

void sort_keys(Queue& queue, DeviceSpan<std::uint64_t> keys) {
  with_policy(queue, [keys](const auto& policy) {
    thrust::sort(policy, keys.data, keys.data + keys.size);
  });
}

void sort_keys(Queue& queue, DeviceSpan<std::uint64_t> keys, DeviceArray<std::int32_t>& order) {
  sort_with_order(queue, keys, order);
}

void sort_keys(Queue& queue, DeviceSpan<std::uint8_t> keys, DeviceArray<std::int32_t>& order) {
  sort_with_order(queue, keys, order);
}

void accumulate_counts(Queue& queue, DeviceSpan<std::int32_t> counts) {
  with_policy(queue, [counts](const auto& policy) {
    thrust::inclusive_scan(policy, counts.data, counts.data + counts.size, counts.data);
  });
}

}  // namespace abut::detail::gpu
