// The only file that uses NumPy's C interface.
#include "convert/arrays.hpp"

#include <abut/runtime/validate.hpp>

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#include <numpy/arrayobject.h>

namespace abut::python {
namespace {

int type_number(Dtype dtype) {
  switch (dtype) {
    case Dtype::kBool: return NPY_BOOL;
    case Dtype::kInt32: return NPY_INT32;
    case Dtype::kInt64: return NPY_INT64;
    case Dtype::kUint64: return NPY_UINT64;
    case Dtype::kName: return NPY_UNICODE;
    case Dtype::kDouble: break;
  }
  return NPY_DOUBLE;
}

PyArrayObject* as_numpy(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

Array adopt(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return {nb::steal(made), PyArray_BYTES(as_numpy(made))};
}

/// `value` as an array of the type that NumPy finds for it.
Array natural_array(nb::handle value, const char* name) {
  if (is_array(value)) return {nb::borrow(value)};
  PyObject* const made = PyArray_FROM_O(value.ptr());
  if (made == nullptr && PyErr_ExceptionMatches(PyExc_ValueError) != 0) {
    PyErr_Clear();
    throw Error(std::string(name) + " is not an array: its rows must all have the same shape");
  }
  return adopt(made);
}

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

bool is_array(nb::handle value) { return PyArray_Check(value.ptr()); }

void require_rows(nb::handle value, std::size_t limit, const char* name) {
  if (!is_array(value) || PyArray_NDIM(as_numpy(value)) == 0) return;
  const std::size_t rows = PyArray_DIM(as_numpy(value), 0);
  if (rows > limit) detail::require_count(rows, limit, (std::string("rows of ") + name).c_str());
}

Array new_array(Dtype dtype, std::span<const Py_ssize_t> dims) {
  // The size of an item matters only for text.
  return adopt(PyArray_New(&PyArray_Type, static_cast<int>(dims.size()), dims.data(),
                           type_number(dtype), nullptr, nullptr, sizeof(Name), 0, nullptr));
}

nb::object array_over(Dtype dtype, const Dims& dims, void* data, nb::handle owner) {
  const Array view = adopt(PyArray_SimpleNewFromData(static_cast<int>(dims.size()), dims.data(),
                                                     type_number(dtype), data));
  if (PyArray_SetBaseObject(as_numpy(view.object), owner.inc_ref().ptr()) < 0) {
    throw nb::python_error();
  }
  return view.object;
}

nb::object view_array(Dtype dtype, const Dims& dims, const void* data, nb::handle owner) {
  const nb::object view = array_over(dtype, dims, const_cast<void*>(data), owner);
  freeze(view);
  return view;
}

void freeze(nb::handle array) { PyArray_CLEARFLAGS(as_numpy(array), NPY_ARRAY_WRITEABLE); }

std::span<const Py_ssize_t> dims_of(const Array& array) {
  PyArrayObject* const numpy = as_numpy(array.object);
  return {PyArray_DIMS(numpy), static_cast<std::size_t>(PyArray_NDIM(numpy))};
}

Array read_array(nb::handle value, Dtype dtype, const char* name) {
  const Array natural = natural_array(value, name);
  PyArrayObject* const numpy = as_numpy(natural.object);
  require_rows(natural.object, limits::kTriangles, name);
  const bool whole = PyArray_ISINTEGER(numpy) || PyArray_ISBOOL(numpy);
  const bool real = PyArray_ISFLOAT(numpy) && (dtype == Dtype::kDouble || PyArray_SIZE(numpy) == 0);
  if (!whole && !real) {
    const nb::object found =
        PyArray_NDIM(numpy) == 0 ? value.type().attr("__name__") : natural.object.attr("dtype");
    throw Error(std::string(name) + " must hold " +
                (dtype == Dtype::kDouble ? "real numbers" : "integers") + ", not " +
                nb::str(found).c_str());
  }
  return adopt(PyArray_FromArray(numpy, PyArray_DescrFromType(type_number(dtype)),
                                 NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST));
}

std::size_t item_count(std::span<const Py_ssize_t> dims) {
  std::size_t count = 1;
  for (const Py_ssize_t size : dims) count *= size;
  return count;
}

std::string to_text(std::span<const Py_ssize_t> dims) {
  std::string text;
  for (const Py_ssize_t size : dims) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + (dims.size() == 1 ? ",)" : ")");
}

}  // namespace abut::python
