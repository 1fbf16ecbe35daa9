#pragma once

#include "convert.hpp"

struct AbutWorld {
  abut::World world;
  abut::Executor* executor;
};

namespace abut::c {

inline World& from_c(AbutWorld* world) { return required(world, "the world").world; }
inline const World& from_c(const AbutWorld* world) { return required(world, "the world").world; }

/// `options` for a query, with the filter and the world's executor.
template <class Options>
Options filtered(const AbutWorld* world, const AbutFilter* filter, Options options) {
  const AbutFilter given = or_defaults(filter);
  options.mask = given.mask != 0 ? given.mask : kAllLayers;
  options.ignore = view<BodyId>(given.ignore, given.ignore_count, "ignore");
  options.executor = required(world, "the world").executor;
  return options;
}

}  // namespace abut::c
