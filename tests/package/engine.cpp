// A game engine's program, which has no RTTI and includes <windows.h> first.
#ifdef _WIN32
#undef NOMINMAX
#include <windows.h>
#else
#define near
#define far
#define small char
#define interface struct
#endif
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif

#include <abut/abut.hpp>

#if defined(__cpp_rtti) || defined(_CPPRTTI) || !defined(min) || !defined(max)
#error "RTTI is on, or abut has taken the program's macros away"
#endif

namespace {

struct Serial final : abut::Executor {
  void run(std::size_t count, abut::FunctionRef<void(std::size_t)> task) override {
    for (std::size_t index = 0; index < count; ++index) task(index);
  }
};

}  // namespace

int main() {
  using Vec = abut::Vec3<double>;
  Serial serial;
  abut::World world;
  const abut::BodyId ball = world.add({abut::Sphere<double>{{0, 0, 1}, 1.5}});
  const std::vector<Vec> corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const abut::BodyId cloth = world.add({abut::Deformable(corners, {{0, 1, 2}})});
  world.deform(cloth, corners);  // the library, which has RTTI, makes this body's shape anew
  world.update({&serial});
  const bool knows_types = world.body(ball).shape.get_if<abut::Sphere<double>>() != nullptr &&
                           world.body(ball).shape.get_if<abut::Sphere<float>>() == nullptr &&
                           world.body(cloth).shape.get_if<abut::Deformable>() != nullptr &&
                           world.body(cloth).shape.get_if<abut::Mesh>() == nullptr;
  return knows_types && world.began().size() == 1 ? 0 : 1;
}
