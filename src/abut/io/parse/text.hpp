// Encodings, and users' text on its way into messages.
#pragma once

#include <string>
#include <string_view>

namespace abut::detail {

/// Drops a byte-order mark and turns UTF-16 and UTF-32 into UTF-8. Anything else is returned as it
/// is.
std::string decode_text(std::string bytes);

/// `text` itself if it is UTF-8, or else read as Windows-1252.
std::string valid_utf8(std::string_view text);

/// As UTF-8, with control characters spelled out so that they cannot act on a terminal.
std::string printable(std::string_view text);

/// Printable, in quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// For ASCII letters, in any locale.
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
std::string lower_case(std::string_view text);

/// Whether `word` is `keyword`, which is in lower case, in any case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (lower_case(word[i]) != keyword[i]) return false;
  }
  return true;
}

}  // namespace abut::detail
