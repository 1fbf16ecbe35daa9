// backend.hpp with the host as the device, on Thrust's TBB or serial system.
#include <abut/cuda/device/launch.hpp>
#include <abut/cuda/device/simulator.hpp>

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <new>

namespace abut {
namespace detail::gpu {
namespace {

/// That of `cudaMalloc`.
constexpr auto kAlignment = std::align_val_t(256);

struct SimulatedStream {
  std::deque<std::function<void()>> work;
  simulator::Ledger ledger;
};

struct SimulatedDevice {
  /// Work may allocate, as Thrust's does.
  std::recursive_mutex mutex;
  bool is_running = false;
  std::map<Stream, SimulatedStream> streams;
  /// The size of each allocation, by its address, from the highest.
  std::map<const char*, std::size_t, std::greater<>> allocations;
  std::size_t allocation_count = 0;

  void run(SimulatedStream& stream) {
    if (std::exchange(is_running, true)) return;
    const std::unique_ptr<bool, void (*)(bool*)> stop(&is_running, [](bool* on) { *on = false; });
    for (const std::function<void()>& work : std::exchange(stream.work, {})) work();
  }
};

/// It is never destroyed, since arrays may be freed at exit.
SimulatedDevice& simulated_device() {
  static SimulatedDevice& device = *new SimulatedDevice;
  return device;
}

template <class Use>
auto with_device(const Use& use) {
  const std::scoped_lock lock(simulated_device().mutex);
  return use(simulated_device());
}

thread_local const char* earlier_error = nullptr;
thread_local int device_index = 0;

}  // namespace

void simulator::enqueue(Stream stream, std::function<void()> work) {
  with_device(
      [&](SimulatedDevice& device) { device.streams[stream].work.push_back(std::move(work)); });
}

simulator::Ledger simulator::ledger(Stream stream) {
  return with_device([&](SimulatedDevice& device) {
    Ledger ledger = device.streams[stream].ledger;
    ledger.pending = device.streams[stream].work.size();
    return ledger;
  });
}

std::size_t simulator::allocation_count() {
  return with_device([](const SimulatedDevice& device) { return device.allocation_count; });
}

void simulator::leave_error(const char* error) { earlier_error = error; }
void simulator::set_device(int device) { device_index = device; }

void require_device() {}
int current_device() { return device_index; }
const char* take_earlier_error() { return std::exchange(earlier_error, nullptr); }

bool is_reachable(const void* address) {
  return with_device([byte = static_cast<const char*>(address)](const SimulatedDevice& device) {
    const auto below = device.allocations.lower_bound(byte);
    return below != device.allocations.end() && std::less()(byte, below->first + below->second);
  });
}

void* allocate_bytes(std::size_t bytes) {
  char* const memory = bytes > PTRDIFF_MAX ? nullptr : new (kAlignment, std::nothrow) char[bytes];
  if (memory == nullptr) throw cuda::DeviceError("could not allocate memory");
  // A GPU does not clear its memory, so nothing may come to rely on that here.
  std::memset(memory, 0xA5, bytes);
  with_device([&](SimulatedDevice& device) {
    device.allocations[memory] = bytes;
    ++device.allocation_count;
  });
  return memory;
}

/// Like `cudaFree`, it waits for the device.
void free_bytes(void* memory) noexcept {
  synchronize_device();
  with_device(
      [&](SimulatedDevice& device) { device.allocations.erase(static_cast<char*>(memory)); });
  ::operator delete[](memory, kAlignment);
}

void ReleasePinned::operator()(char* memory) const noexcept { free_bytes(memory); }

PinnedMemory allocate_pinned(std::size_t bytes) {
  return PinnedMemory(static_cast<char*>(allocate_bytes(bytes)));
}

void copy_later(void* to, const void* from, std::size_t bytes, Stream stream) {
  if (bytes == 0) return;
  simulator::enqueue(stream, [=] { std::memmove(to, from, bytes); });
  with_device([&](SimulatedDevice& device) {
    simulator::Ledger& ledger = device.streams[stream].ledger;
    ledger.copied_bytes += bytes;
    ledger.pageable_bytes += is_reachable(to) && is_reachable(from) ? 0 : bytes;
  });
}

void fill(void* to, unsigned char byte, std::size_t bytes, Stream stream) {
  if (bytes > 0) simulator::enqueue(stream, [=] { std::memset(to, byte, bytes); });
}

void launch_blocks(std::size_t count, std::function<void(std::size_t)> block, Stream stream) {
  simulator::enqueue(stream, [count, block = std::move(block)] {
    thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), count,
                       [&](std::size_t index) { block(index); });
  });
  with_device([&](SimulatedDevice& device) { ++device.streams[stream].ledger.launches; });
}

void synchronize_device() {
  with_device([](SimulatedDevice& device) {
    for (auto& [handle, stream] : device.streams) device.run(stream);
  });
}

}  // namespace detail::gpu

bool cuda::available() { return true; }

void cuda::synchronize(Stream stream) {
  detail::gpu::with_device([&](detail::gpu::SimulatedDevice& device) {
    ++device.streams[stream].ledger.waits;
    device.run(device.streams[stream]);
  });
}

}  // namespace abut
