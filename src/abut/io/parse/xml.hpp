#pragma once

#include <pugixml.hpp>

#include <string_view>

namespace abut::detail {

/// `text` is UTF-8. Throws `Error` unless it is well formed.
pugi::xml_document parse_xml(std::string_view text);

}  // namespace abut::detail
