// Two shapes at matching poses, with buffers that outlast the call.
#pragma once

#include "cuda/stage.hpp"

#include <list>

namespace abut::python {

/// Pinned memory that only grows.
class PinnedBuffer {
 public:
  template <class T>
  T* room(std::size_t count) {
    if (count * sizeof(T) > capacity_) {
      *this = {};
      const std::size_t wanted = count * sizeof(T) * 5 / 4;
      memory_ = gpu::allocate_pinned(wanted);
      capacity_ = wanted;
    }
    return reinterpret_cast<T*>(memory_.get());
  }

 private:
  gpu::PinnedMemory memory_;
  std::size_t capacity_ = 0;
};

/// Runs `work`. An error about a row of its own table of shapes, or of pairs, is put in the
/// caller's terms.
void naming_operands(FunctionRef<void()> work);

/// The matrices of a view, from `first` on.
struct PoseRun {
  gpu::ArrayView view;
  std::size_t first;
};

struct Matcher {
  int device = gpu::current_device();
  Stage stage;
  cuda::NarrowPhase narrow = cuda::NarrowPhase({});
  /// Those that `narrow` has, which keeps their data alive.
  std::vector<Shape> shapes;

  // For poses and results on the host.
  cuda::DeviceArray<Pose<double>> uploaded[2];
  cuda::DeviceArray<std::int32_t> ends;
  cuda::DeviceArray<Contact<double>> entries;
  PinnedBuffer pinned[2];

  void begin(const Shape& a, const Shape& b, std::uintptr_t stream);

  /// Solves `count` pairs, and calls `use` with their results on the device.
  template <class Real, class Use>
  void solve(const GpuRequest& request, const PoseRun& a, const PoseRun& b, std::size_t count,
             const Use& use) {
    if (count > stage.pairs.size()) {
      stage.pairs.reset(0);  // they have no values if this throws
      stage.shapes.reset(2 * count);
      stage.pairs.reset(count);
      gpu::match_bodies(stage.queue, stage.pairs, stage.shapes.data());
    }
    const auto poses = room_in<Pose<Real>>(stage.poses, 2 * count);
    gpu::read_poses(stage.queue, a.view, a.first, count, poses.data, 2);
    gpu::read_poses(stage.queue, b.view, b.first, count, poses.data + 1, 2);
    naming_operands([&] {
      stage.solve<Real>(narrow, request, {poses, {stage.shapes.data(), poses.size}},
                        {stage.pairs.data(), count}, use);
    });
  }
};

/// The use of an idle matcher of the current device, or of a new one. It is made and destroyed with
/// the GIL held.
class BorrowedMatcher {
 public:
  BorrowedMatcher();
  BorrowedMatcher(const BorrowedMatcher&) = delete;
  BorrowedMatcher& operator=(const BorrowedMatcher&) = delete;
  ~BorrowedMatcher();

  Matcher& operator*() const { return own_.front(); }
  Matcher* operator->() const { return &own_.front(); }

  static void release_idle();

 private:
  mutable std::list<Matcher> own_;
};

/// `on_gpu` for poses on the host.
nb::object on_gpu_from_host(const GpuRequest& request, const Operand& a, const Operand& b,
                            Threads threads, std::uintptr_t stream);

}  // namespace abut::python
