#pragma once

#include <abut/io/parse/paths.hpp>
#include <abut/runtime/error.hpp>

#include <filesystem>
#include <string>

namespace abut::detail {

/// These throw a `FileError` with the cause alone; `naming_file` adds the name.
void require_readable(const std::filesystem::path& path);
std::string read_file(const std::filesystem::path& path);

/// Whether it is large, or of unknown size like a pipe.
bool is_long_to_read(const std::filesystem::path& path);

/// Writes a new file beside `path` and renames it, so a failure leaves `path` as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Calls `read`, and puts `place` in front of any error.
template <class Read>
auto naming_place(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const FileError& error) {
    throw FileError(place + ": " + error.what());
  } catch (const Error& error) {
    throw Error(place + ": " + error.what());
  }
}

template <class Read>
auto naming_file(const std::filesystem::path& path, const Read& read) {
  return naming_place(printable(path_text(path)), read);
}

}  // namespace abut::detail
