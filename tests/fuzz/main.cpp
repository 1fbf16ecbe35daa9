#include "targets.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const kNamed = std::getenv("ABUT_FUZZ");
  const std::string_view target = kNamed != nullptr ? kNamed : "";
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (target == "convex") {
    abut::fuzz::convex_pair(bytes);
  } else if (target == "triangles") {
    abut::fuzz::triangle_pair(bytes);
  } else if (target == "overlaps") {
    abut::fuzz::mesh_overlap(bytes);
  } else if (!abut::fuzz::reader(target, std::string(bytes))) {
    std::fputs("ABUT_FUZZ must name a folder of tests/fuzz/seeds\n", stderr);
    std::abort();
  }
  return 0;
}
