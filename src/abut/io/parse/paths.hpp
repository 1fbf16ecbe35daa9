// Paths as text. The standard's own conversions use the local code page on Windows, which holds few
// scripts. Elsewhere a path is bytes, and these leave them as they are.
#pragma once

#include <abut/io/parse/text.hpp>

#include <filesystem>

namespace abut::detail {

/// The path that a file or an argument names, in UTF-8.
inline std::filesystem::path path_from(std::string_view name) {
#ifdef _WIN32
  const std::string text = valid_utf8(name);
  return std::u8string(text.begin(), text.end());
#else
  return name;
#endif
}

inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// In lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path_text(path.extension()));
}

}  // namespace abut::detail
