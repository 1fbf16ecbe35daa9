#include <abut/io/parse/file.hpp>
#include <abut/runtime/limits.hpp>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

namespace abut::detail {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

File open_stream(const std::filesystem::path& path, std::string_view mode) {
#ifdef _WIN32
  // Windows' older C library has no "x".
  return File(_wfopen(path.c_str(), mode == "rb" ? L"rb" : L"wb"));
#else
  return File(std::fopen(path.c_str(), std::string(mode).c_str()));
#endif
}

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
  File file = open_stream(path, "rb");
  if (!file) fail("open it");
  require_size(known_size(path));
  return file;
}

}  // namespace

bool is_long_to_read(const std::filesystem::path& path) {
  constexpr std::uintmax_t kLongFile = 1 << 18;
  const std::uintmax_t size = known_size(path);
  return size == 0 || size >= kLongFile;
}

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

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  const auto write_to = [&](const fs::path& target, const char* mode) {
    File file = open_stream(target, mode);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fclose(file.release()) != 0)
      fail("write it");
  };
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) return write_to(path, "wb");  // such as a pipe
  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
  const fs::path draft = target.parent_path() / (".abut-" + std::to_string(std::random_device()()));
  try {
    write_to(draft, "wbx");
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    fs::rename(draft, target, error);
    if (error) throw FileError("cannot write it: " + error.message());
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace abut::detail
