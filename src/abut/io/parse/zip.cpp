#include <abut/io/parse/packed.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/parse/zip.hpp>
#include <abut/runtime/error.hpp>

#include <zip.h>

namespace abut::detail {

ZipArchive::ZipArchive(std::string bytes)
    : bytes_(std::move(bytes)), archive_(nullptr, zip_discard) {
  zip_source_t* const source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!archive_) {
    zip_source_free(source);
    throw Error("it is not a ZIP archive, or it is cut off before the archive's index");
  }
}

std::optional<std::string> ZipArchive::read(const std::string& name) const {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE);
  if (index < 0) return {};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(
      zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!entry) throw Error(in_quotes(name) + ": " + zip_strerror(archive_.get()));

  const std::size_t most = most_unpacked(bytes_.size());
  std::string content;
  std::string block(std::size_t{1} << 16, '\0');
  while (const zip_int64_t count = zip_fread(entry.get(), block.data(), block.size())) {
    if (count < 0) throw Error(in_quotes(name) + ": " + zip_file_strerror(entry.get()));
    if (content.size() + count > most) {
      throw Error(in_quotes(name) + " unpacks to more than the limit of " + std::to_string(most) +
                  " bytes");
    }
    content.append(block, 0, count);
  }
  return content;
}

}  // namespace abut::detail
