// Stops a program with a message as it loads, before any illegal instruction can. The build names
// this function to the linker, since nothing calls it. Built without the SIMD flags.
#include <abut/runtime/cpu_check.hpp>

#include <cstdio>
#include <cstdlib>

extern "C" __attribute__((constructor(101))) void abut_cpu_guard() {
  if (const char* refusal = abut::detail::cpu_refusal()) {
    std::fprintf(stderr, "%s\n", refusal);
    std::_Exit(2);
  }
}
