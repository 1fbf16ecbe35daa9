#include <abut/cuda/arrays/array_view.hpp>
#include <abut/cuda/device/launch.hpp>

namespace abut::detail::gpu {
namespace {

ABUT_INLINE const char* item_of(const ArrayView& view, std::int64_t index) {
  const char* item = view.data;
  for (int axis = view.rank - 1; axis > 0; index /= view.sizes[axis--])
    item += index % view.sizes[axis] * view.strides[axis];
  return item + index * view.strides[0];
}

template <class To>
ABUT_INLINE To number_of(const ArrayView& view, const char* item, int k) {
  const void* const place = item + view.offsets[k];
  switch (view.number) {
    case Number::kFloat: return static_cast<To>(*static_cast<const float*>(place));
    case Number::kDouble: return static_cast<To>(*static_cast<const double*>(place));
    case Number::kInt32: return static_cast<To>(*static_cast<const std::int32_t*>(place));
    case Number::kInt64: break;
  }
  const std::int64_t wide = *static_cast<const std::int64_t*>(place);
  if constexpr (std::is_integral_v<To>) {
    return static_cast<To>(wide < INT32_MIN ? INT32_MIN : wide > INT32_MAX ? INT32_MAX : wide);
  } else {
    return static_cast<To>(wide);
  }
}

template <class Real>
struct ReadPose {
  ArrayView view;
  std::size_t first;
  Pose<Real>* poses;
  std::size_t step;

  ABUT_INLINE void operator()(std::int32_t index) const {
    Pose<Real> pose;
    if (view.data != nullptr) {
      const char* const item = item_of(view, static_cast<std::int64_t>(first) + index);
      Real rows[12];
      ABUT_UNROLL
      for (int k = 0; k < 12; ++k) rows[k] = number_of<Real>(view, item, k);
      pose = Pose<Real>::from_rows(rows);
      for (int k = 12; k < view.item_size; ++k) {
        if (!(abs(number_of<Real>(view, item, k) - (k == 15 ? 1 : 0)) <= kRigidTolerance))
          pose.position.x = kInfinity<Real>;
      }
    }
    poses[index * step] = pose;
  }
};

template <class Part>
struct ReadNumbers {
  ArrayView view;
  Part* numbers;

  ABUT_INLINE void operator()(std::int32_t index) const {
    const char* const item = item_of(view, index);
    for (int k = 0; k < view.item_size; ++k)
      numbers[std::int64_t{index} * view.item_size + k] = number_of<Part>(view, item, k);
  }
};

struct MatchBodies {
  IndexPair* pairs;
  std::int32_t* shapes;

  ABUT_INLINE void operator()(std::int32_t index) const {
    const IndexPair pair = pairs[index] = {2 * index, 2 * index + 1};
    shapes[pair.a] = 0;
    shapes[pair.b] = 1;
  }
};

/// The type of each number of an item.
template <class T>
struct PartOf {
  using Type = std::int32_t;
  static constexpr Number kNumber = Number::kInt32;
};
template <class Real>
struct PartOf<Aabb<Real>> {
  using Type = Real;
  static constexpr Number kNumber = std::is_same_v<Real, float> ? Number::kFloat : Number::kDouble;
};

template <class T>
bool is_packed(const ArrayView& view) {
  constexpr auto kPartBytes = static_cast<std::int64_t>(sizeof(typename PartOf<T>::Type));
  bool packed = view.number == PartOf<T>::kNumber && view.rank == 1 && view.strides[0] == sizeof(T);
  for (int k = 0; k < view.item_size; ++k) packed = packed && view.offsets[k] == k * kPartBytes;
  return packed;
}

}  // namespace

std::size_t ArrayView::count() const {
  std::size_t items = 1;
  for (int axis = 0; axis < rank; ++axis) items *= sizes[axis];
  return items;
}

template <class Real>
void read_poses(Queue& queue, const ArrayView& matrices, std::size_t first, std::size_t count,
                Pose<Real>* poses, int step) {
  launch(queue, count, ReadPose<Real>{matrices, first, poses, static_cast<std::size_t>(step)});
}

template <class T>
DeviceSpan<const T> read_items(Queue& queue, const ArrayView& items, DeviceArray<T>& room) {
  using Part = typename PartOf<T>::Type;
  if (is_packed<T>(items)) return {reinterpret_cast<const T*>(items.data), items.count()};
  room.reset(items.count());
  launch(queue, room.size(), ReadNumbers<Part>{items, reinterpret_cast<Part*>(room.data())});
  return room;
}

void match_bodies(Queue& queue, DeviceSpan<IndexPair> pairs, std::int32_t* shapes) {
  launch(queue, pairs.size, MatchBodies{pairs.data, shapes});
}

template void read_poses(Queue&, const ArrayView&, std::size_t, std::size_t, Pose<float>*, int);
template void read_poses(Queue&, const ArrayView&, std::size_t, std::size_t, Pose<double>*, int);
template DeviceSpan<const Aabb<float>> read_items(Queue&, const ArrayView&,
                                                  DeviceArray<Aabb<float>>&);
template DeviceSpan<const Aabb<double>> read_items(Queue&, const ArrayView&,
                                                   DeviceArray<Aabb<double>>&);
template DeviceSpan<const IndexPair> read_items(Queue&, const ArrayView&, DeviceArray<IndexPair>&);
template DeviceSpan<const std::int32_t> read_items(Queue&, const ArrayView&,
                                                   DeviceArray<std::int32_t>&);

}  // namespace abut::detail::gpu
