// A world's bodies, contacts and events.
#include "world.hpp"

using namespace abut;
using namespace abut::c;

namespace {

Body body_from(const AbutBody* body) {
  const AbutBody& given = required(body, "the body");
  return {from_c(given.shape), from_c(&given.pose), given.layer,
          given.mask,          given.is_static,     given.user_data};
}

const AbutBodyPair* pairs_in(std::span<const BodyPair> pairs) {
  return reinterpret_cast<const AbutBodyPair*>(pairs.data());
}

}  // namespace

AbutBody abut_body(const AbutShape* shape) {
  return {shape, to_c(Pose<double>{}), 1, kAllLayers, false, 0};
}

AbutStatus abut_make_world(const AbutWorldOptions* options, AbutWorld** world) {
  return make_handle(world, [&] {
    const AbutWorldOptions given = or_defaults(options);
    const ContactOptions each = from_c(given.contacts);
    return new AbutWorld{World({each.margin, each.max_contacts, each.reduce, given.reuse_distance}),
                         from_c(given.executor)};
  });
}

void abut_world_destroy(AbutWorld* world) { delete world; }

AbutStatus abut_world_add(AbutWorld* world, const AbutBody* body, AbutBodyId* id) {
  return answer(id, [&] { return from_c(world).add(body_from(body)).value; });
}

AbutStatus abut_world_remove(AbutWorld* world, AbutBodyId id) {
  return call([&] { from_c(world).remove({id}); });
}

AbutStatus abut_world_replace(AbutWorld* world, AbutBodyId id, const AbutBody* body) {
  return call([&] { from_c(world).replace({id}, body_from(body)); });
}

AbutStatus abut_world_move(AbutWorld* world, const AbutBodyId* ids, const AbutPose* poses,
                           size_t count) {
  return call([&] {
    from_c(world).move_each(view<BodyId>(ids, count, "ids"),
                            view<Pose<double>>(poses, count, "poses"), {world->executor});
  });
}

AbutStatus abut_world_deform(AbutWorld* world, AbutBodyId id, const AbutVec3* vertices,
                             size_t count) {
  return call([&] {
    from_c(world).deform({id}, view<Vec>(vertices, count, "vertices"), {world->executor});
  });
}

AbutStatus abut_world_exclude(AbutWorld* world, AbutBodyId a, AbutBodyId b) {
  return call([&] { from_c(world).exclude({a}, {b}); });
}

AbutStatus abut_world_include(AbutWorld* world, AbutBodyId a, AbutBodyId b) {
  return call([&] { from_c(world).include({a}, {b}); });
}

AbutStatus abut_world_is_excluded(const AbutWorld* world, AbutBodyId a, AbutBodyId b,
                                  bool* is_excluded) {
  return answer(is_excluded, [&] { return from_c(world).is_excluded({a}, {b}); });
}

AbutStatus abut_world_body(const AbutWorld* world, AbutBodyId id, AbutBody* body) {
  return answer(body, [&] {
    const Body& own = from_c(world).body({id});
    return AbutBody{reinterpret_cast<const AbutShape*>(&own.shape),
                    to_c(own.pose),
                    own.layer,
                    own.mask,
                    own.is_static,
                    own.user_data};
  });
}

AbutStatus abut_world_ids(const AbutWorld* world, AbutBodyId* ids, size_t capacity, size_t* count) {
  return answer_list(ids, capacity, count, [&] { return from_c(world).ids(); });
}

AbutStatus abut_world_update(AbutWorld* world) {
  return call([&] { from_c(world).update({world->executor}); });
}

AbutStatus abut_world_events(const AbutWorld* world, AbutEvents* events) {
  return answer(events, [&] {
    const World& own = from_c(world);
    return AbutEvents{pairs_in(own.began()),  own.began().size(),    pairs_in(own.persisted()),
                      own.persisted().size(), pairs_in(own.ended()), own.ended().size()};
  });
}

AbutStatus abut_world_contacts(const AbutWorld* world, AbutBodyContact* contacts, size_t capacity,
                               size_t* count) {
  return answer_list(contacts, capacity, count, [&] { return from_c(world).contacts(); });
}
