#include <abut/io/file.hpp>
#include <abut/runtime/limits.hpp>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace abut::detail {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail(const char* action) {
  throw FileError(std::string("cannot ") + action + ": " + std::generic_category().message(errno));
}

void require_size(std::uintmax_t size) {
  if (size <= limits::kFileBytes) return;
  throw Error("it is larger than the limit of " + std::to_string(limits::kFileBytes >> 30) +
              " GiB");
}

/// The size, or 0 for a pipe or the like.
std::uintmax_t known_size(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown);
  return unknown ? 0 : size;
}

File open_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw FileError("it is a folder, not a file");
  File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("open it");
  require_size(known_size(path));
  return file;
}

}  // namespace

void require_readable(const std::filesystem::path& path) { open_file(path); }

std::string read_file(const std::filesystem::path& path) {
  const File file = open_file(path);
  std::string bytes(known_size(path) + 1, '\0');
  std::size_t size = 0;
  while (true) {
    size += std::fread(bytes.data() + size, 1, bytes.size() - size, file.get());
    if (size < bytes.size()) break;
    require_size(size);
    bytes.resize(2 * size);
  }
  if (std::ferror(file.get()) != 0) fail("read it");
  bytes.resize(size);
  return bytes;
}

}  // namespace abut::detail
