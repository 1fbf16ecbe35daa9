#include "support/files.hpp"

#include <zip.h>

#include <cstdlib>
#include <sstream>

namespace abut::test {

Path data_root() {
  const char* const setting = std::getenv("ABUT_DATA");
  return setting != nullptr ? Path(setting) : Path(ABUT_SOURCE_DIR) / ".." / "shared";
}

std::string read_text(const Path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + detail::path_text(path));
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

nlohmann::json read_json(const Path& path) { return nlohmann::json::parse(read_text(path)); }

Scratch::Scratch() {
  // Its name is in several scripts, so that every test of a file is one of such paths too.
  do {
    folder_ = std::filesystem::temp_directory_path() /
              detail::path_from("abut-é-零件-" + std::to_string(std::random_device()()));
  } while (!std::filesystem::create_directory(folder_));
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Path Scratch::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

Path Scratch::write_zip(const std::string& name,
                        const std::map<std::string, std::string>& entries) const {
  zip_t* const archive =
      zip_open(detail::path_text(path(name)).c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [entry, text] : entries) {
    zip_file_add(archive, entry.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0),
                 0);
  }
  zip_close(archive);
  return path(name);
}

}  // namespace abut::test
