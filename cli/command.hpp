#pragma once

namespace abut::cli {

/// The whole command: parses the arguments, prints, and returns the exit status.
int run(int argc, const char* const* argv);

}  // namespace abut::cli
