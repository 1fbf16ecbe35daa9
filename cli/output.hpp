// The file that `--html` names.
#pragma once

#include "jobs.hpp"

namespace abut::cli {

/// Throws before any work is done if the page would replace an input or a model.
void require_safe_page(const Request& request);

/// Writes the whole file or leaves it as it was.
void write_page(const Request& request, const std::string& page);

}  // namespace abut::cli
