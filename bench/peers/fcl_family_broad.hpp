// The broad-phase driver for FCL and Coal, whose managers differ only in how they call back.
#pragma once

#include <memory>

#include "workloads.hpp"

namespace bench {

// Api supplies: Object, make_object(), set_box(object, box), and collide(manager, [object,] visit).
// With `moved_only` only the moving boxes are queried; otherwise the manager collides with itself.
template <class Api, class Manager>
void time_manager(const Run& run, const BroadWork& work, const std::string& variant,
                  bool moved_only) {
  using Object = typename Api::Object;
  std::vector<Object> objects(work.n, Api::make_object());
  std::vector<Object*> all, moving;
  for (auto& o : objects) all.push_back(&o);
  for (int i : work.moving) moving.push_back(&objects[i]);
  const long resting = moved_only ? work.resting_pairs() : 0;
  std::unique_ptr<Manager> manager;
  run.frames(
      variant, work.frames,
      [&] {
        for (size_t i = 0; i < work.n; ++i) Api::set_box(objects[i], work.frame(0)[i]);
        manager = std::make_unique<Manager>();
        manager->registerObjects(all);
        manager->setup();
      },
      [&](size_t f) {
        for (int i : work.moving) Api::set_box(objects[i], work.frame(f)[i]);
        work.all_move() ? manager->update() : manager->update(moving);
        long count = resting;
        if (!moved_only) {
          Api::collide(*manager, [&](Object*, Object*) { ++count; });
          return count;
        }
        for (Object* self : moving)
          Api::collide(*manager, self, [&](Object* a, Object* b) {
            const Object* other = a == self ? b : a;
            count += other > self || !work.moves[other - objects.data()];
          });
        return count;
      });
}

}  // namespace bench
