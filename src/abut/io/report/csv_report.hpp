#pragma once

#include <abut/clash/check.hpp>

namespace abut::detail {

/// As `findings_csv` has it. `accepted` has an entry for each finding.
std::string check_csv(std::span<const Part> parts, const CheckReport& report,
                      const std::vector<bool>& accepted);

}  // namespace abut::detail
