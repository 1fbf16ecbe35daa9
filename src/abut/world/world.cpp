#include <abut/world/world_data.hpp>

namespace abut {

World::World(const WorldOptions& options) : data_(std::make_unique<detail::WorldData>(options)) {
  detail::require_contact_options(options.margin, options.max_contacts);
  detail::require_length(options.reuse_distance, "reuse_distance");
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

const WorldOptions& World::options() const { return data_->options; }

BodyId World::add(const Body& body) { return data_->store.add(body); }

void World::remove(BodyId id) { data_->store.remove(data_->store.checked_index(id)); }

void World::move(BodyId id, const Pose<double>& pose) { move_each({&id, 1}, {&pose, 1}); }

void World::move_each(std::span<const BodyId> ids, std::span<const Pose<double>> poses,
                      const UpdateOptions& options) {
  data_->store.move(ids, poses, options.executor);
}

void World::deform(BodyId id, std::span<const Vec3<double>> vertices,
                   const UpdateOptions& options) {
  data_->store.deform(data_->store.checked_index(id), vertices, options.executor);
}

void World::replace(BodyId id, const Body& body) {
  data_->store.replace(data_->store.checked_index(id), body);
}

std::size_t World::size() const { return data_->store.size(); }

bool World::contains(BodyId id) const { return data_->store.contains(id); }

const Body& World::body(BodyId id) const {
  return data_->store.body(data_->store.checked_index(id));
}

std::vector<BodyId> World::ids() const {
  const detail::BodyStore& store = data_->store;
  std::vector<BodyId> all;
  for (std::int32_t index = 0; std::cmp_less(index, store.capacity()); ++index) {
    if (store.is_present(index)) all.push_back(store.traits(index).id);
  }
  return all;
}

void World::exclude(BodyId a, BodyId b) {
  data_->store.set_excluded({data_->store.checked_index(a), data_->store.checked_index(b)}, true);
}

void World::include(BodyId a, BodyId b) {
  data_->store.set_excluded({data_->store.checked_index(a), data_->store.checked_index(b)}, false);
}

bool World::is_excluded(BodyId a, BodyId b) const {
  return data_->store.exclusions().contains(
      {data_->store.checked_index(a), data_->store.checked_index(b)});
}

void World::update(const UpdateOptions& options) {
  data_->table.update(data_->store, data_->options, options.executor);
}

std::span<const BodyContact> World::contacts() const { return data_->table.contacts(); }
std::span<const BodyPair> World::began() const { return data_->table.began(); }
std::span<const BodyPair> World::persisted() const { return data_->table.persisted(); }
std::span<const BodyPair> World::ended() const { return data_->table.ended(); }

}  // namespace abut
