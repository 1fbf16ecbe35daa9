// The verbs on two shapes with `device="cuda"`.
#pragma once

#include "runtime/threads.hpp"
#include "shapes/shapes.hpp"

namespace abut::python {

/// False for "cpu". Throws `Error` for anything but that and "cuda", or if there is no GPU to use.
bool wants_gpu(std::string_view device);

nb::object gpu_intersects(const Operand& a, const Operand& b, double margin);
nb::object gpu_distance(const Operand& a, const Operand& b, double max_distance, bool depth);
nb::object gpu_contact(const Operand& a, const Operand& b, double margin, int max_contacts);

}  // namespace abut::python
