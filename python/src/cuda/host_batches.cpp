// Batches whose poses come from the host, and whose results go back to it. Each operand's poses
// cross the bus once, through pinned memory, and a manifold comes back without its unused contacts.
#include "convert/broadcast.hpp"
#include "convert/records.hpp"
#include "cuda/matcher.hpp"

#include <abut/runtime/parallel.hpp>

namespace abut::python {
namespace {

/// It bounds the memory in use, and Ctrl-C is noticed between chunks.
constexpr std::size_t kPairsInAChunk = 1 << 17;
constexpr std::size_t kPairsInATask = 1024;

/// Poses as 3×4 matrices, broadcast from `own` to `whole`.
gpu::ArrayView pose_view(const Pose<double>* poses, const Dims& own, const Dims& whole) {
  gpu::ArrayView view = {.data = reinterpret_cast<const char*>(poses), .item_size = 12};
  for (int k = 0; k < 12; ++k)
    view.offsets[k] = std::int64_t{sizeof(double)} * ((k + 1) % 4 * 3 + k / 4);
  auto stride = static_cast<std::int64_t>(item_count(own) * sizeof(Pose<double>));
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    const std::size_t from_end = whole.size() - axis;
    const Py_ssize_t size = from_end <= own.size() ? own[own.size() - from_end] : 1;
    stride /= size;
    const std::int64_t step = size == 1 ? 0 : stride;
    if (whole[axis] == 1) continue;
    detail::require_count(view.rank + 1, limits::kDeviceAxes, "axes of a batch on a GPU");
    view.sizes[view.rank] = whole[axis];
    view.strides[view.rank++] = step;
  }
  return view;
}

class HostBatch {
 public:
  HostBatch(Matcher& matcher, Executor* executor) : matcher_(matcher), executor_(executor) {}

  /// Uploads what a chunk of the batch `dims` needs of one operand's poses.
  PoseRun send(const Poses& poses, int side, const Dims& dims, std::size_t first,
               std::size_t count) {
    const cuda::DeviceArray<Pose<double>>& there = matcher_.uploaded[side];
    if (poses.all().size() == item_count(dims)) {
      upload(poses.all().subspan(first, count), side);
      const Dims chunk = {static_cast<Py_ssize_t>(count)};
      return {pose_view(there.data(), chunk, chunk), 0};
    }
    if (first == 0) upload(poses.all(), side);  // poses that are broadcast go up once
    return {pose_view(there.data(), poses.dims, dims), first};
  }

  /// Calls `use(index, result)` on any threads.
  template <class Result>
  void download(cuda::DeviceSpan<const Result> results, const auto& use) {
    const Result* const pinned = fetch(results, 0);
    detail::parallel_each(executor_, results.size, kPairsInATask,
                          [&](std::size_t index) { use(index, pinned[index]); });
  }

  void download(cuda::DeviceSpan<const Manifold<double>> manifolds, const auto& use) {
    matcher_.ends.reset(manifolds.size);
    matcher_.entries.reset(manifolds.size * (kMaxContacts + 1));
    gpu::pack_manifolds(queue(), manifolds, matcher_.ends.data(), matcher_.entries.data());
    const std::int32_t* const ends = fetch<std::int32_t>(matcher_.ends, 0);
    const auto entry_count = static_cast<std::size_t>(ends[manifolds.size - 1]);
    const auto* const entries = fetch<Contact<double>>({matcher_.entries.data(), entry_count}, 1);
    detail::parallel_each(executor_, manifolds.size, kPairsInATask, [&](std::size_t index) {
      Manifold<double> manifold;
      if (const std::int32_t start = index > 0 ? ends[index - 1] : 0; start < ends[index]) {
        manifold.normal = entries[start].position;
        manifold.count = ends[index] - start - 1;
        std::copy_n(entries + start + 1, manifold.count, manifold.contacts);
      }
      use(index, manifold);
    });
  }

 private:
  gpu::Queue& queue() { return matcher_.stage.queue; }

  void upload(std::span<const Pose<double>> poses, int side) {
    matcher_.uploaded[side].reset(poses.size());
    for (std::size_t first = 0; first < poses.size(); first += kPairsInAChunk) {
      if (first > 0) queue().wait();
      const std::size_t count = std::min(poses.size() - first, kPairsInAChunk);
      auto* const pinned = matcher_.pinned[side].room<Pose<double>>(count);
      detail::parallel_chunks(executor_, count, kPairsInATask,
                              [&](std::size_t from, std::size_t to) {
                                std::copy(&poses[first] + from, &poses[first] + to, pinned + from);
                              });
      gpu::copy_later(matcher_.uploaded[side].data() + first, pinned, count * sizeof(*pinned),
                      queue().stream);
    }
  }

  template <class T>
  const T* fetch(cuda::DeviceSpan<const T> items, int side) {
    T* const pinned = matcher_.pinned[side].room<T>(items.size);
    gpu::copy(pinned, items.data, items.size * sizeof(T), queue().stream);
    return pinned;
  }

  Matcher& matcher_;
  Executor* executor_;
};

/// `Stored` is how the device holds a `Result`.
template <class Result, class Stored = Result>
nb::object map_from_host(const GpuRequest& request, const Operand& a, const Operand& b,
                         Threads threads, std::uintptr_t stream) {
  const Dims dims = broadcast_dims({&a.dims, &b.dims});
  const std::size_t total = item_count(dims);
  const Columns<Result> columns(dims.empty() ? Dims{1} : dims);
  const BorrowedMatcher matcher;
  Result single = {};
  without_gil(threads, [&](Executor* executor) {
    matcher->begin(a.bare(), b.bare(), stream);
    HostBatch batch(*matcher, executor);
    for (std::size_t first = 0; first < total; first += kPairsInAChunk) {
      const std::size_t count = std::min(total - first, kPairsInAChunk);
      const PoseRun run_a = batch.send(a.poses(), 0, dims, first, count);
      const PoseRun run_b = batch.send(b.poses(), 1, dims, first, count);
      const auto store = [&](std::size_t index, const Stored& result) {
        columns.write(first + index, static_cast<Result>(result));
        if (dims.empty()) single = static_cast<Result>(result);
      };
      matcher->solve<double>(request, run_a, run_b, count,
                             [&]<class T>(cuda::DeviceSpan<const T> results) {
                               if constexpr (std::is_same_v<T, Stored>)
                                 batch.download(results, store);
                             });
    }
    matcher->stage.queue.wait();
  });
  return dims.empty() ? to_python(single) : columns.finish();
}

}  // namespace

nb::object on_gpu_from_host(const GpuRequest& request, const Operand& a, const Operand& b,
                            Threads threads, std::uintptr_t stream) {
  if (request.verb == GpuVerb::kIntersects)
    return map_from_host<bool, std::uint8_t>(request, a, b, threads, stream);
  if (request.verb == GpuVerb::kDistance)
    return map_from_host<Distance<double>>(request, a, b, threads, stream);
  return map_from_host<Manifold<double>>(request, a, b, threads, stream);
}

}  // namespace abut::python
