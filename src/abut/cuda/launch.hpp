// Runs a functor once for each index, and gathers what its threads find.
#pragma once

#include <abut/cuda/device.hpp>
#include <abut/runtime/function_ref.hpp>
#include <abut/runtime/validate.hpp>

#include <cuda/atomic>

#include <optional>

namespace abut::detail::gpu {

using cuda::DeviceArray;
using cuda::DeviceSpan;
using cuda::Stream;

template <class T>
using Atomic = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
#define ABUT_RELAXED ::cuda::std::memory_order_relaxed

inline constexpr unsigned kBlockSize = 128;

#ifdef __CUDACC__
void check(cudaError_t status, const char* action);

template <class Functor>
__global__ void __launch_bounds__(kBlockSize, 1)
    run_functor(unsigned count, const __grid_constant__ Functor functor) {
  const unsigned index = blockIdx.x * kBlockSize + threadIdx.x;
  if (index < count) functor(static_cast<std::int32_t>(index));
}
#else
void launch_blocks(std::size_t count, FunctionRef<void(std::size_t)> block);
#endif

/// `count` must fit an `int32_t`.
template <class Functor>
void launch(std::size_t count, const Functor& functor, [[maybe_unused]] Stream stream) {
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>((count + kBlockSize - 1) / kBlockSize);
#ifdef __CUDACC__
  run_functor<<<blocks, kBlockSize, 0, stream>>>(static_cast<unsigned>(count), functor);
  check(cudaGetLastError(), "start a kernel");
#else
  launch_blocks(blocks, [&](std::size_t block) {
    const std::size_t end = min(count, (block + 1) * kBlockSize);
    for (std::size_t index = block * kBlockSize; index < end; ++index)
      functor(static_cast<std::int32_t>(index));
  });
#endif
}

template <class T>
T read(const T* item, Stream stream) {
  T value;
  copy(&value, item, sizeof(T), stream);
  return value;
}

template <class IsSound>
struct FindFault {
  IsSound is_sound;
  std::uint64_t* first;

  ABUT_INLINE void operator()(std::int32_t index) const {
    if (!is_sound(index)) Atomic<std::uint64_t>(*first).fetch_min(index, ABUT_RELAXED);
  }
};

/// Checks input where it lies.
class Inspector {
 public:
  /// The least index that is not sound.
  template <class IsSound>
  std::optional<std::size_t> first_fault(std::size_t count, const IsSound& is_sound,
                                         Stream stream) {
    fill(first_.data(), 0xFF, sizeof(std::uint64_t), stream);
    launch(count, FindFault<IsSound>{is_sound, first_.data()}, stream);
    const std::uint64_t first = read(first_.data(), stream);
    return first < count ? std::optional(first) : std::nullopt;
  }

 private:
  DeviceArray<std::uint64_t> first_ = DeviceArray<std::uint64_t>(1);
};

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
  /// Calls `run(sink)`, and again with more room for as long as its output does not fit.
  template <class Run>
  DeviceSpan<T> collect(std::size_t limit, Stream stream, const Run& run) {
    while (true) {
      const std::size_t room = items_.capacity();
      fill(count_.data(), 0, sizeof(std::uint64_t), stream);
      run(Sink<T>{items_.data(), room, limit, count_.data()});
      const std::uint64_t count = read(count_.data(), stream);
      if (count > limit) refuse_pair_count(limit);
      items_.reset(count);
      if (count <= room) return items_;
    }
  }

 private:
  DeviceArray<T> items_ = DeviceArray<T>(1024);
  DeviceArray<std::uint64_t> count_ = DeviceArray<std::uint64_t>(1);
};

}  // namespace abut::detail::gpu
