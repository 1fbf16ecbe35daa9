#include "targets.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const kNamed = std::getenv("ABUT_FUZZ");
  const std::string_view target = kNamed != nullptr ? kNamed : "";
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  using namespace abut::fuzz;
  const std::map<std::string_view, void (*)(std::string_view)> kernels = {
      {"casts", casts},
      {"convex", convex_pair},
      {"deformables", deformable_step},
      {"fields", field_pair},
      {"overlaps", mesh_overlap},
      {"robots", robot_queries},
      {"triangles", triangle_pair}};
  if (kernels.contains(target)) {
    kernels.at(target)(bytes);
  } else if (!reader(target, std::string(bytes))) {
    std::fputs("ABUT_FUZZ must name a folder of tests/fuzz/seeds\n", stderr);
    std::abort();
  }
  return 0;
}
