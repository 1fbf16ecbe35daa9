#include <abut/cuda/device/queue.hpp>

#include <array>
#include <string>

namespace abut::detail::gpu {

Queue::Queue(Stream own)
    : stream(own), tally_(std::array{Tally{}}, own), device_(current_device()) {}

void Queue::begin() {
  // Thrust would take it for its own failure.
  if (const char* const error = take_earlier_error())
    throw cuda::DeviceError(std::string("a CUDA call failed before abut was called: ") + error);
  require_own_device();
  // A call that threw may have left work on these buffers, on a stream that may be gone by now.
  if (std::exchange(busy_, stream).value_or(stream) != stream) synchronize_device();
  refusals_.clear();
  fill(&tally_.data()->fault, 0xFF, sizeof(Tally::fault), stream);
}

void Queue::require_own_device() const {
  if (const int device = current_device(); device != device_) {
    throw Error("the object was made on GPU " + std::to_string(device_) +
                ", and the current one is " + std::to_string(device));
  }
}

void Queue::require_on_device(const void* data, std::size_t bytes, std::size_t alignment,
                              const char* name) const {
  if (bytes == 0) return;
  if (!is_reachable(data) || !is_reachable(static_cast<const char*>(data) + (bytes - 1)))
    throw Error(name + std::string(" must lie wholly in the memory of GPU ") +
                std::to_string(device_));
  if (reinterpret_cast<std::uintptr_t>(data) % alignment != 0)
    throw Error(name + std::string(" must be aligned to ") + std::to_string(alignment) + " bytes");
}

std::uint64_t* Queue::new_count() {
  std::uint64_t* const count = &tally_.data()->count;
  fill(count, 0, sizeof(*count), stream);
  return count;
}

std::uint64_t* Queue::new_deferral_counts() {
  std::uint64_t* const counts = tally_.data()->deferrals;
  fill(counts, 0, sizeof(Tally::deferrals), stream);
  return counts;
}

std::uint64_t Queue::wait() {
  const Tally tally = read(tally_.data());
  busy_.reset();
  deferred_ = tally.deferrals[0];
  if (tally.fault < gate().bound) refusals_[tally.fault >> 32](tally.fault & 0xFFFFFFFF);
  return tally.count;
}

}  // namespace abut::detail::gpu
