// A glTF file's JSON, and the numbers that its accessors stand for.
#pragma once

#include <abut/io/parse/file.hpp>
#include <abut/io/parse/packed.hpp>

#include <nlohmann/json.hpp>

#include <map>
#include <vector>

namespace abut::detail::gltf {

using nlohmann::json;

/// The value of `key`, or null, which is empty to iterate over.
const json& member(const json& object, const char* key);
const json& extension(const json& object, const char* name);
/// `value`, which is called `what`, as a count or an index.
std::size_t whole(const json& value, const char* what);
std::size_t whole_in(const json& object, const char* key,
                     std::optional<std::size_t> otherwise = {});

/// Rows of numbers.
struct Table {
  std::vector<double> values;
  std::size_t width = 1;
  /// The spacing of the values that it could hold, or 0 for floats.
  double step = 0;

  std::size_t rows() const { return values.size() / width; }
  const double* row(std::size_t index) const { return &values[index * width]; }
};

class Document {
 public:
  /// From JSON or GLB. Buffers in other files are found relative to `folder`.
  Document(std::string bytes, std::filesystem::path folder);

  UnpackingBudget budget;

  const json& root() const { return root_; }
  /// The item of a top-level list such as "nodes".
  const json& item(const char* list, const json& index) const;

  /// The bytes of a buffer view, decompressed.
  std::string_view view(const json& index);
  /// The values of an accessor, whose rows must be `width` long.
  Table accessor(const json& index, std::size_t width);

 private:
  std::string load_buffer(const json& buffer);
  std::string_view range_of(const json& view);
  std::string decode_meshopt(const json& packed);
  Table read_rows(const json& source, const json& type, std::size_t count, std::size_t width);
  void apply_sparse(const json& accessor, Table& table);

  json root_;
  std::filesystem::path folder_;
  std::optional<std::string> binary_chunk_;
  std::vector<std::string> buffers_;
  std::map<const json*, std::string> decoded_views_;
};

/// Turns the integers of a normalized accessor into fractions.
void normalize(const json& accessor, Table& table);

}  // namespace abut::detail::gltf
