// Runs a functor once for each index, and gathers what its threads find.
#pragma once

#include <abut/cuda/device/queue.hpp>
#include <abut/runtime/validate.hpp>

#include <cuda/atomic>

namespace abut::detail::gpu {

template <class T>
using Atomic = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
#define ABUT_RELAXED ::cuda::std::memory_order_relaxed

inline constexpr unsigned kBlockSize = 128;

ABUT_INLINE bool is_open(const Gate& gate) {
  return Atomic<std::uint64_t>(*gate.fault).load(ABUT_RELAXED) >= gate.bound;
}

#ifdef __CUDACC__
void check(cudaError_t status, const char* action);

template <class Functor>
__global__ void __launch_bounds__(kBlockSize, 1)
    run_functor(unsigned count, Gate gate, const __grid_constant__ Functor functor) {
  const unsigned index = blockIdx.x * kBlockSize + threadIdx.x;
  if (index < count && is_open(gate)) functor(static_cast<std::int32_t>(index));
}
#else
void launch_blocks(std::size_t count, std::function<void(std::size_t)> block, Stream stream);
#endif

/// Queues the functor. It does not run after a check has failed. `count` must fit an `int32_t`.
template <class Functor>
void launch(Queue& queue, std::size_t count, const Functor& functor) {
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>((count + kBlockSize - 1) / kBlockSize);
  const Gate gate = queue.gate();
#ifdef __CUDACC__
  run_functor<<<blocks, kBlockSize, 0, queue.stream>>>(static_cast<unsigned>(count), gate, functor);
  check(cudaGetLastError(), "start a kernel");
#else
  const auto run_block = [count, gate, functor](std::size_t block) {
    const std::size_t end = is_open(gate) ? min(count, (block + 1) * kBlockSize) : 0;
    for (std::size_t index = block * kBlockSize; index < end; ++index)
      functor(static_cast<std::int32_t>(index));
  };
  launch_blocks(blocks, run_block, queue.stream);
#endif
}

template <class IsSound>
struct FindFault {
  IsSound is_sound;
  Gate gate;

  ABUT_INLINE void operator()(std::int32_t row) const {
    if (!is_sound(row))
      Atomic<std::uint64_t>(*gate.fault).fetch_min(gate.bound + row, ABUT_RELAXED);
  }
};

/// Queues a check of input where it lies. The next wait calls `refuse` with the least row that is
/// not sound.
template <class IsSound>
void inspect_rows(Queue& queue, std::size_t count, const IsSound& is_sound,
                  std::function<void(std::size_t)> refuse) {
  launch(queue, count, FindFault<IsSound>{is_sound, queue.gate()});
  queue.add_refusal(std::move(refuse));
}

/// Takes items from any thread, in no order. It counts those that it has no room for.
template <class T>
struct Sink {
  T* items;
  std::uint64_t capacity;
  std::uint64_t limit;
  std::uint64_t* count;

  /// False once there are too many to go on.
  ABUT_INLINE bool add(const T& item) const {
    const std::uint64_t place = Atomic<std::uint64_t>(*count).fetch_add(1, ABUT_RELAXED);
    if (place < capacity) items[place] = item;
    return place < limit;
  }
};

template <class T>
class Collector {
 public:
  /// Calls `run(sink)` and waits, and again with more room for as long as its output does not fit.
  template <class Run>
  DeviceSpan<T> collect(Queue& queue, std::size_t limit, const Run& run) {
    while (true) {
      const std::size_t room = items_.capacity();
      run(Sink<T>{items_.data(), room, limit, queue.new_count()});
      const std::uint64_t count = queue.wait();
      if (count > limit) refuse_pair_count(limit);
      items_.reset(count);
      if (count <= room) return items_;
    }
  }

 private:
  DeviceArray<T> items_ = DeviceArray<T>(1024);
};

}  // namespace abut::detail::gpu
