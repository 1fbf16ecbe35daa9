// Which bodies of a world a query sees.
#pragma once

#include <abut/world/body_store.hpp>

#include <algorithm>

namespace abut::detail {

/// Sees the bodies that a query's `mask` admits and its `ignore` does not list. It allocates
/// nothing, so it suits a query that meets few bodies.
class BodyFilter {
 public:
  /// Throws `Error` if an id in `ignore` names no body.
  template <class Options>
  BodyFilter(const BodyStore& store, const Options& options)
      : store_(store), mask_(options.mask), ignore_(options.ignore) {
    for (const BodyId id : ignore_) store.checked_index(id);
  }

  bool sees(std::int32_t index) const {
    const BodyTraits& traits = store_.traits(index);
    return (traits.layer & mask_) != 0 && std::ranges::find(ignore_, traits.id) == ignore_.end();
  }

 private:
  const BodyStore& store_;
  std::uint64_t mask_;
  std::span<const BodyId> ignore_;
};

/// What a `BodyFilter` says of each index, for a query that walks all the bodies.
template <class Options>
std::vector<bool> visible_bodies(const BodyStore& store, const Options& options) {
  std::vector<bool> visible(store.capacity());
  for (std::int32_t index = 0; std::cmp_less(index, store.capacity()); ++index)
    visible[index] = (store.traits(index).layer & options.mask) != 0;
  for (const BodyId id : options.ignore) visible[store.checked_index(id)] = false;
  return visible;
}

}  // namespace abut::detail
