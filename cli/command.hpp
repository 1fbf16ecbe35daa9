#pragma once

namespace abut::cli {

/// The whole command: parses the arguments, which are in UTF-8, prints, and returns the exit
/// status.
int run(int argc, const char* const* argv);

}  // namespace abut::cli
