#include <abut/io/parse/xml.hpp>
#include <abut/runtime/error.hpp>

#include <string>

namespace abut::detail {

pugi::xml_document parse_xml(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    throw Error("it is malformed or cut off: byte " + std::to_string(parsed.offset) + ": " +
                parsed.description());
  }
  return document;
}

}  // namespace abut::detail
