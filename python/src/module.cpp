#include "module.hpp"

#include "convert/records.hpp"
#include "runtime/threads.hpp"

#include <abut/cuda/device.hpp>
#include <abut/runtime/cpu_check.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/version.hpp>

namespace abut::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const cuda::DeviceError& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  } catch (const FileError& error) {
    PyErr_SetObject(PyExc_OSError, to_str(error.what()).ptr());
  } catch (const Error& error) {
    PyErr_SetObject(PyExc_ValueError, to_str(error.what()).ptr());
  }
}

void bind_all(nb::module_& module) {
  if (const char* const refusal = cpu_refusal()) throw nb::import_error(refusal);
  import_numpy();
  import_results();
  watch_threads();
  nb::register_exception_translator(translate);
  // Objects that are still alive at exit are the program's, and no fault to report.
  nb::set_leak_warnings(false);

  module.attr("__version__") = version();
  bind_shapes(module);
  bind_primitives(module);
  bind_composites(module);
  bind_fields(module);
  bind_volumes(module);  // first, since the general `volume` would refuse a Kdop
  bind_measures(module);
  bind_trees(module);
  bind_coherence(module);
  bind_pairs(module);
  bind_probes(module);
  bind_deformables(module);
  bind_motion(module);
  bind_broad_phase(module);
  bind_world(module);
  bind_manager(module);
  bind_robot(module);
  bind_cuda(module);
  bind_files(module);
  bind_show(module);
}

}  // namespace

nb::object to_str(std::string_view text) {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

}  // namespace abut::python

NB_MODULE(_core, module) { abut::python::bind_all(module); }
