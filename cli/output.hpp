// The files that `--html` and `--csv` name.
#pragma once

#include "jobs.hpp"

namespace abut::cli {

/// Throws before any work is done if one would replace an input, a model or the other.
void require_safe_outputs(const Request& request);

/// Writes each file whole or leaves it as it was.
void write_outputs(const Request& request, const Outcome& outcome);

}  // namespace abut::cli
