#include <abut/cuda/arrays/columns.hpp>
#include <abut/cuda/device/algorithms.hpp>
#include <abut/cuda/device/launch.hpp>

namespace abut::detail::gpu {
namespace {

template <class Result>
struct WriteColumns {
  const Result* results;
  void* columns[5];
  std::size_t first;

  ABUT_INLINE void operator()(std::int32_t index) const { write(results[index], first + index); }

  template <class T>
  ABUT_INLINE void put(int column, std::size_t row, const T& value) const {
    static_cast<T*>(columns[column])[row] = value;
  }

  ABUT_INLINE void write(std::uint8_t flag, std::size_t row) const { put(0, row, flag); }

  template <class Real>
  ABUT_INLINE void write(const Distance<Real>& gap, std::size_t row) const {
    put(0, row, gap.distance);
    put(1, row, gap.point_a);
    put(2, row, gap.point_b);
    put(3, row, gap.normal);
    put(4, row, gap.error_bound);
  }

  template <class Real>
  ABUT_INLINE void write(const Manifold<Real>& manifold, std::size_t row) const {
    put(0, row, manifold.count);
    put(1, row, manifold.normal);
    for (int k = 0; k < kMaxContacts; ++k) {
      const Contact<Real> contact = k < manifold.count ? manifold.contacts[k] : Contact<Real>{};
      put(2, row * kMaxContacts + k, contact.position);
      put(3, row * kMaxContacts + k, contact.penetration);
      put(4, row * kMaxContacts + k, contact.id);
    }
  }
};

struct CountEntries {
  const Manifold<double>* manifolds;
  std::int32_t* counts;

  ABUT_INLINE void operator()(std::int32_t row) const {
    counts[row] = manifolds[row].count > 0 ? manifolds[row].count + 1 : 0;
  }
};

struct PackManifold {
  const Manifold<double>* manifolds;
  const std::int32_t* ends;
  Contact<double>* entries;

  ABUT_INLINE void operator()(std::int32_t row) const {
    const Manifold<double>& manifold = manifolds[row];
    if (manifold.count == 0) return;
    Contact<double>* const contacts = entries + (ends[row] - manifold.count);
    contacts[-1] = {manifold.normal};
    for (int k = 0; k < manifold.count; ++k) contacts[k] = manifold.contacts[k];
  }
};

}  // namespace

template <class Result>
void write_columns(Queue& queue, DeviceSpan<const Result> results, const ColumnStarts& columns,
                   std::size_t first) {
  const auto& [a, b, c, d, e] = columns;
  launch(queue, results.size, WriteColumns<Result>{results.data, {a, b, c, d, e}, first});
}

void pack_manifolds(Queue& queue, DeviceSpan<const Manifold<double>> manifolds, std::int32_t* ends,
                    Contact<double>* entries) {
  launch(queue, manifolds.size, CountEntries{manifolds.data, ends});
  accumulate_counts(queue, {ends, manifolds.size});
  launch(queue, manifolds.size, PackManifold{manifolds.data, ends, entries});
}

template void write_columns(Queue&, DeviceSpan<const std::uint8_t>, const ColumnStarts&,
                            std::size_t);
template void write_columns(Queue&, DeviceSpan<const Distance<float>>, const ColumnStarts&,
                            std::size_t);
template void write_columns(Queue&, DeviceSpan<const Distance<double>>, const ColumnStarts&,
                            std::size_t);
template void write_columns(Queue&, DeviceSpan<const Manifold<float>>, const ColumnStarts&,
                            std::size_t);
template void write_columns(Queue&, DeviceSpan<const Manifold<double>>, const ColumnStarts&,
                            std::size_t);

}  // namespace abut::detail::gpu
