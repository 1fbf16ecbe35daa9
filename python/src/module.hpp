// The parts of the module `abut._core`. python/abut/_core.pyi has their types.
#pragma once

#include <nanobind/nanobind.h>

namespace abut::python {

using namespace nanobind::literals;

void bind_shapes(nanobind::module_& module);
void bind_primitives(nanobind::module_& module);
void bind_composites(nanobind::module_& module);
void bind_fields(nanobind::module_& module);
void bind_measures(nanobind::module_& module);
void bind_pairs(nanobind::module_& module);
void bind_probes(nanobind::module_& module);
void bind_deformables(nanobind::module_& module);
void bind_volumes(nanobind::module_& module);
void bind_trees(nanobind::module_& module);
void bind_coherence(nanobind::module_& module);
void bind_motion(nanobind::module_& module);
void bind_broad_phase(nanobind::module_& module);
void bind_world(nanobind::module_& module);
void bind_manager(nanobind::module_& module);
void bind_robot(nanobind::module_& module);
void bind_cuda(nanobind::module_& module);
void bind_files(nanobind::module_& module);
void bind_show(nanobind::module_& module);
void install_cad_reader();

/// Bytes that are not UTF-8, which names in files can hold, become U+FFFD.
nanobind::object to_str(std::string_view text);

}  // namespace abut::python
