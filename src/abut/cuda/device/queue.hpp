// The work of one call on a stream.
//
// Input is checked on the device, and the work that depends on it is queued at once, behind a gate
// that a fault closes. So the host hears of faults when it has to wait anyway.
#pragma once

#include <abut/cuda/device/backend.hpp>

#include <cstdint>
#include <functional>
#include <optional>

namespace abut::detail::gpu {

/// A fault is the number of a check in the high half, and its row in the low one.
struct Gate {
  /// The least fault so far.
  std::uint64_t* fault;
  /// Faults below this are those of the checks that were queued earlier.
  std::uint64_t bound;
};

class Queue {
 public:
  /// Memory that an algorithm borrows while it is queued.
  struct ScratchBlock {
    DeviceArray<char> bytes;
    bool is_lent = false;
  };

  Stream stream;
  std::vector<ScratchBlock> scratch;

  explicit Queue(Stream own);

  /// Starts a call. Throws if the caller has changed the device, or has left a CUDA error pending.
  void begin();
  void require_own_device() const;

  /// Throws `Error` for items that a kernel could not reach.
  template <class T>
  void require_on_device(DeviceSpan<T> items, const char* name) const {
    require_on_device(items.data, items.size * sizeof(T), alignof(T), name);
  }
  void require_on_device(const void* data, std::size_t bytes, std::size_t alignment,
                         const char* name) const;

  Gate gate() { return {&tally_.data()->fault, std::uint64_t{refusals_.size()} << 32}; }

  /// Makes the last launch a check. If it finds a fault, `refuse(row)` must throw.
  void add_refusal(std::function<void(std::size_t)> refuse) {
    refusals_.push_back(std::move(refuse));
  }

  /// A count on the device that starts at 0.
  std::uint64_t* new_count();

  /// Two counts on the device that start at 0, of the pairs that a launch defers to the next.
  std::uint64_t* new_deferral_counts();
  /// The first of them, as the last wait found it.
  std::uint64_t deferred() const { return deferred_; }

  /// Waits for the stream, throws for the first fault, and returns the count.
  std::uint64_t wait();

  /// One item, once the stream has got there.
  template <class T>
  T read(const T* item) const {
    T value;
    copy(&value, item, sizeof(T), stream);
    return value;
  }

 private:
  struct Tally {
    std::uint64_t fault;
    std::uint64_t count;
    std::uint64_t deferrals[2];
  };

  DeviceArray<Tally> tally_;
  int device_;
  std::uint64_t deferred_ = 0;
  /// The stream of a call that has not waited yet.
  std::optional<Stream> busy_;
  std::vector<std::function<void(std::size_t)>> refusals_;
};

}  // namespace abut::detail::gpu
