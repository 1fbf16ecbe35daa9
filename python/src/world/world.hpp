#pragma once

#include "runtime/batch.hpp"
#include "runtime/guarded.hpp"

#include <abut/world/world.hpp>

namespace abut::python {

// clang-format off
template <> struct Cell<BodyId> : ScalarCell<Dtype::kUint64> {};
template <> struct Cell<BodyPair> : RowCell<BodyId, 2> {};
// clang-format on

using PyWorld = Guarded<World>;

/// The `ignore=` argument: None, one id, or an array of them.
inline std::vector<BodyId> read_ignored(nb::handle ignore) {
  return ignore.is_none() ? std::vector<BodyId>() : Items<BodyId>(ignore, "ignore").copy();
}

void bind_world_queries(nb::class_<PyWorld>& type);
void bind_world_steps(nb::module_& module, nb::class_<PyWorld>& type);
void bind_world_pickle(nb::class_<PyWorld>& type);

}  // namespace abut::python
