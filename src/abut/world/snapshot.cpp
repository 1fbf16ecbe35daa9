#include <abut/runtime/interrupt.hpp>
#include <abut/world/reuse_state.hpp>
#include <abut/world/snapshot.hpp>
#include <abut/world/world_data.hpp>

namespace abut::detail {

WorldSnapshot take_snapshot(const World& world) {
  const BodyStore& store = world.data().store;
  WorldSnapshot snapshot;
  snapshot.options = world.options();
  for (std::int32_t index = 0; std::cmp_less(index, store.capacity()); ++index) {
    snapshot.ids.push_back(store.traits(index).id);
    if (store.is_present(index)) snapshot.bodies.push_back(store.body(index));
  }
  snapshot.free.assign(store.free_indices().begin(), store.free_indices().end());
  for (const auto [a, b] : store.exclusions()) {
    if (a < b) snapshot.exclusions.push_back({snapshot.ids[a], snapshot.ids[b]});
  }
  snapshot.touching = world.data().table.reported();
  for (const std::span<const BodyPair> pairs : {world.persisted(), world.ended()}) {
    snapshot.touched.insert(snapshot.touched.end(), pairs.begin(), pairs.end());
  }
  snapshot.is_current = store.changed().ids().empty();
  if (snapshot.options.reuse_distance > 0)
    snapshot.reused = pack_reuse_state(store, world.data().table.records());
  return snapshot;
}

World restore_world(const WorldSnapshot& snapshot, Executor* executor) {
  const auto require = [](bool holds) {
    if (!holds) throw Error("the stored world is damaged: its ids do not match its bodies");
  };
  const std::size_t capacity = snapshot.ids.size();
  require(snapshot.free.size() + snapshot.bodies.size() == capacity);
  std::vector<bool> is_free(capacity);
  for (const std::int32_t index : snapshot.free) {
    require(index >= 0 && std::cmp_less(index, capacity) && !is_free[index]);
    is_free[index] = true;
  }

  World world(snapshot.options);
  BodyStore& store = world.data().store;
  store.restore(snapshot.ids, snapshot.free);
  auto body = snapshot.bodies.begin();
  for (std::int32_t index = 0; std::cmp_less(index, capacity); ++index) {
    poll_interrupt_at(index);
    require(index_of(snapshot.ids[index]) == index);
    if (!is_free[index]) store.replace(index, *body++);
  }
  for (const auto [a, b] : snapshot.exclusions) world.exclude(a, b);
  world.data().table.restore(snapshot.is_current ? snapshot.touched : snapshot.touching,
                             unpack_reuse_state(snapshot.reused, snapshot.options, store));
  if (snapshot.is_current) world.update({executor});
  return world;
}

}  // namespace abut::detail
