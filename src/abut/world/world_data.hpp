#pragma once

#include <abut/world/contact_table.hpp>
#include <abut/world/world.hpp>

namespace abut::detail {

struct WorldData {
  explicit WorldData(const WorldOptions& chosen) : options(chosen), store(chosen) {}

  WorldOptions options;
  BodyStore store;
  ContactTable table;
};

}  // namespace abut::detail
