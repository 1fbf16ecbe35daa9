// Stops a program with a message as it loads, before any illegal instruction can. The build names
// this function to the linker, since nothing calls it. Built without the SIMD flags.
#include <abut/runtime/cpu_check.hpp>

#include <cstdio>
#include <cstdlib>

extern "C" {
#ifndef _MSC_VER
__attribute__((constructor(101)))
#endif
void abut_cpu_guard() {
  if (const char* refusal = abut::cpu_refusal()) {
    std::fprintf(stderr, "%s\n", refusal);
    std::_Exit(2);
  }
}
}

#ifdef _MSC_VER
#pragma warning(disable : 4073)
#pragma init_seg(lib)
static const bool kIsGuarded = (abut_cpu_guard(), true);
#endif
