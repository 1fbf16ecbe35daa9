#pragma once

namespace abut {

/// The reason why this CPU cannot run this build of the library, or null if it can. Safe to call on
/// any CPU.
const char* cpu_refusal();

}  // namespace abut
