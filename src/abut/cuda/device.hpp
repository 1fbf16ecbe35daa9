// The device, and arrays in its memory.
#pragma once

#include <abut/runtime/error.hpp>

#include <concepts>
#include <memory>
#include <span>
#include <utility>
#include <vector>

struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace abut {
namespace cuda {

/// A `cudaStream_t`. Null is the default stream.
using Stream = CUstream_st*;

/// The error that is thrown if there is no usable GPU, or a CUDA call fails.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// Whether there is a driver and a GPU that this build has code for. If not, calls that need the
/// GPU throw `DeviceError`. Where the driver has NVML, asking does not start CUDA, so the process
/// may still `fork`.
bool available();

/// The bytes of device memory that abut holds now, those of every `DeviceArray` included.
std::size_t memory_in_use();

/// Waits until all the work that is queued on `stream` has finished.
void synchronize(Stream stream = nullptr);

/// A view of items in device memory, which someone else owns.
template <class T>
struct DeviceSpan {
  /// The device address of the first item.
  T* data = nullptr;
  /// The number of items.
  std::size_t size = 0;

  template <std::same_as<const T> Constant>
  operator DeviceSpan<Constant>() const {  // NOLINT(google-explicit-constructor)
    return {data, size};
  }
};

}  // namespace cuda

namespace detail::gpu {

/// Throws a `DeviceError` that says why, unless one is `available`.
void require_device();

struct Release {
  std::size_t bytes = 0;

  void operator()(void* memory) const noexcept;
};
using Memory = std::unique_ptr<void, Release>;
Memory allocate(std::size_t count, std::size_t item_bytes);

/// Between any two kinds of memory. It has finished on return.
void copy(void* to, const void* from, std::size_t bytes, cuda::Stream stream);
/// The fill is only queued on the stream.
void fill(void* to, unsigned char byte, std::size_t bytes, cuda::Stream stream);

}  // namespace detail::gpu

namespace cuda {

/// Waits for `stream`, and copies `items` to the host.
template <class T>
std::vector<std::remove_const_t<T>> download(DeviceSpan<T> items, Stream stream = nullptr) {
  std::vector<std::remove_const_t<T>> copied(items.size);
  detail::gpu::copy(copied.data(), items.data, items.size * sizeof(T), stream);
  return copied;
}

/// An array of plain items that owns its device memory. It never gives back capacity, so it suits
/// work that repeats in each frame.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  /// An array of `size` items, which are not initialised.
  explicit DeviceArray(std::size_t size) { reset(size); }
  /// A copy of `items` from the host, which is complete on return.
  explicit DeviceArray(std::span<const T> items, Stream stream = nullptr) { upload(items, stream); }
  explicit DeviceArray(const std::vector<T>& items, Stream stream = nullptr) {
    upload(items, stream);
  }

  DeviceArray(DeviceArray&& other) noexcept { *this = std::move(other); }
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }
  ~DeviceArray() = default;

  /// Sets the size. The values are lost if `size` is above the capacity.
  void reset(std::size_t size) {
    if (size > capacity_) {
      const std::size_t room = size + (capacity_ == 0 ? 0 : size / 4);
      *this = {};
      memory_ = detail::gpu::allocate(room, sizeof(T));
      capacity_ = room;
    }
    size_ = size;
  }

  /// Replaces the contents with a copy of `items` from the host, which is complete on return.
  void upload(std::span<const T> items, Stream stream = nullptr) {
    reset(items.size());
    detail::gpu::copy(data(), items.data(), items.size_bytes(), stream);
  }
  /// Waits for `stream`, and copies the items to the host.
  std::vector<T> download(Stream stream = nullptr) const { return cuda::download(span(), stream); }

  /// The device address of the first item.
  T* data() { return static_cast<T*>(memory_.get()); }
  const T* data() const { return static_cast<const T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  /// The number of items that fit without a new allocation.
  std::size_t capacity() const { return capacity_; }

  /// A view of the items, which is valid until the array grows beyond its capacity or is destroyed.
  DeviceSpan<T> span() { return {data(), size_}; }
  DeviceSpan<const T> span() const { return {data(), size_}; }
  operator DeviceSpan<T>() { return span(); }              // NOLINT(google-explicit-constructor)
  operator DeviceSpan<const T>() const { return span(); }  // NOLINT(google-explicit-constructor)

 private:
  detail::gpu::Memory memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace cuda
}  // namespace abut
