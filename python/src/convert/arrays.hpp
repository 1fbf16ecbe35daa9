// NumPy arrays whose items are C++ values.
#pragma once

#include <abut/math/vec3.hpp>

#include <nanobind/nanobind.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace abut::python {

namespace nb = nanobind;

using Vec = Vec3<double>;
using Dims = std::vector<Py_ssize_t>;

enum class Dtype : std::uint8_t { kBool, kInt32, kInt64, kUint64, kDouble, kName };

/// A short word, as NumPy stores text.
struct Name {
  static constexpr std::size_t kLength = 11;
  char32_t letters[kLength] = {};
};

/// A C-contiguous array.
struct Array {
  nb::object object;
  char* data = nullptr;
};

void import_numpy();
bool is_array(nb::handle value);

/// Throws `Error` for an array with more rows than `limit`, before anything is copied.
void require_rows(nb::handle value, std::size_t limit, const char* name);
Array new_array(Dtype dtype, std::span<const Py_ssize_t> dims);
/// An array over memory that `owner` keeps alive.
nb::object array_over(Dtype dtype, const Dims& dims, void* data, nb::handle owner);
/// As `array_over`, and read-only.
nb::object view_array(Dtype dtype, const Dims& dims, const void* data, nb::handle owner);
void freeze(nb::handle array);
std::span<const Py_ssize_t> dims_of(const Array& array);

/// Converts anything that NumPy reads as numbers, and copies only if it has to. Throws `Error`,
/// naming the argument, for anything else and for fractions where integers are wanted.
Array read_array(nb::handle value, Dtype dtype, const char* name);

std::size_t item_count(std::span<const Py_ssize_t> dims);
/// As Python prints a tuple.
std::string to_text(std::span<const Py_ssize_t> dims);

/// How one value of type `T` lies in an array: `kDtype`, and the sizes `kDims` of the last axes.
template <class T>
struct Cell;

template <Dtype kType>
struct ScalarCell {
  static constexpr Dtype kDtype = kType;
  static constexpr std::array<Py_ssize_t, 0> kDims = {};
};

template <class T, std::size_t N>
struct RowCell {
  static constexpr Dtype kDtype = Cell<T>::kDtype;
  static constexpr auto kDims =
      std::apply([](auto... inner) { return std::array{Py_ssize_t{N}, inner...}; }, Cell<T>::kDims);
};

// clang-format off
template <> struct Cell<bool> : ScalarCell<Dtype::kBool> {};
template <> struct Cell<std::int32_t> : ScalarCell<Dtype::kInt32> {};
template <> struct Cell<std::int64_t> : ScalarCell<Dtype::kInt64> {};
template <> struct Cell<std::uint64_t> : ScalarCell<Dtype::kUint64> {};
template <> struct Cell<double> : ScalarCell<Dtype::kDouble> {};
template <> struct Cell<Name> : ScalarCell<Dtype::kName> {};
template <> struct Cell<Vec> : RowCell<double, 3> {};
template <class T, std::size_t N> struct Cell<std::array<T, N>> : RowCell<T, N> {};
template <class T, std::size_t N> struct Cell<T[N]> : RowCell<T, N> {};
// clang-format on

template <class T>
Dims with_cell(Dims batch) {
  batch.insert(batch.end(), Cell<T>::kDims.begin(), Cell<T>::kDims.end());
  return batch;
}

template <class T>
Array new_array_of(const Dims& batch) {
  return new_array(Cell<T>::kDtype, with_cell<T>(batch));
}

/// A Python number, or a new array.
template <class T>
nb::object to_python(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return nb::cast(value);
  } else if constexpr (std::is_same_v<T, Name>) {
    return nb::str(std::string(value.letters, std::ranges::find(value.letters, 0)).c_str());
  } else if constexpr (Cell<T>::kDims.empty()) {  // an id
    return nb::cast(value.value);
  } else {
    const Array array = new_array(Cell<T>::kDtype, Cell<T>::kDims);
    std::memcpy(array.data, &value, sizeof(T));
    return array.object;
  }
}

/// A new array with one row for each of `values`.
template <class Values>
nb::object to_rows(const Values& values) {
  using T = std::ranges::range_value_t<Values>;
  const Array array = new_array_of<T>({std::ssize(values)});
  std::copy(values.begin(), values.end(), reinterpret_cast<T*>(array.data));
  return array.object;
}

/// As `to_rows`, with no copy.
template <class T>
nb::object take_rows(std::vector<T> values) {
  if (values.empty()) return to_rows(values);
  auto* const kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept,
                          [](void* own) noexcept { delete static_cast<std::vector<T>*>(own); });
  return array_over(Cell<T>::kDtype, with_cell<T>({std::ssize(*kept)}), kept->data(), owner);
}

template <class T>
nb::object view_rows(std::span<const T> values, nb::handle owner) {
  if (values.empty()) return to_rows(values);
  return view_array(Cell<T>::kDtype, with_cell<T>({std::ssize(values)}), values.data(), owner);
}

}  // namespace abut::python
