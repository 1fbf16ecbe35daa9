#pragma once

#include <abut/runtime/error.hpp>

#include <string>

namespace abut::detail {

/// For a `purpose` that takes a library which this build was made without.
[[noreturn]] inline void refuse_without(const std::string& library, const std::string& purpose,
                                        const std::string& on_debian, const std::string& on_conda) {
  throw Error(purpose + " needs " + library + ", which this abut was built without: install it (" +
              on_debian + " on Debian, " + on_conda + " on conda-forge) and build abut again");
}

}  // namespace abut::detail
