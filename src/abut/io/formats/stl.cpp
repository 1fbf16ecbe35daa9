#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/binary.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/mesh/solid/shells.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kRecordBytes = 50;

std::size_t claimed_count(std::string_view bytes) {
  return read_binary<std::uint32_t>(&bytes[kHeaderBytes - 4], std::endian::little);
}

/// The length decides, since binary files may begin with "solid" too. Padding at the end is
/// allowed.
bool has_binary_length(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return false;
  const std::size_t end = kHeaderBytes + kRecordBytes * claimed_count(bytes);
  return end <= bytes.size() && (bytes.size() - end < kRecordBytes ||
                                 bytes.find_first_not_of('\0', end) == std::string_view::npos);
}

/// Whether the bytes where a binary file has its count and first records could be text.
bool looks_like_text(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes || bytes.starts_with("\xFF\xFE") ||
      bytes.starts_with("\xFE\xFF")) {
    return true;
  }
  const std::string start =
      decode_text(std::string(bytes.substr(0, 400).substr(0, bytes.size() & ~1U)));
  return start.find('\0') == std::string::npos;
}

FlatModel read_records(std::string_view bytes) {
  FlatModel model;
  model.is_float = true;
  const std::size_t count = claimed_count(bytes);
  require_element_count(3 * count);
  model.vertices.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t start = kHeaderBytes + kRecordBytes * i;
    const auto number = [&](std::size_t k) {
      return read_binary<float>(&bytes[start + 4 * k], std::endian::little);
    };
    Corners corners;
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec3<double> vertex = {number(3 * k + 3), number(3 * k + 4), number(3 * k + 5)};
      if (!in_range(vertex)) {
        refuse_coordinates(vertex, "byte " + std::to_string(start) + ": a corner of triangle " +
                                       std::to_string(i));
      }
      corners[k] = static_cast<std::int32_t>(model.vertices.size());
      model.vertices.push_back(vertex);
    }
    model.add_polygon(corners);
  }
  return model;
}

/// From after "facet" to after "endfacet". The normal is not read, since exporters write anything.
void read_facet(Tokenizer& tokens, FlatModel& model, std::vector<std::int32_t>& corners) {
  std::string_view word = tokens.needed_word("\"outer loop\"");
  for (int skipped = 0; skipped < 4 && !is_keyword(word, "outer"); ++skipped) {
    word = tokens.needed_word("\"outer loop\"");
  }
  tokens.seek(tokens.offset() - word.size());
  tokens.expect("outer");
  tokens.expect("loop");
  corners.clear();
  while (is_keyword(word = tokens.needed_word("\"endloop\""), "vertex")) {
    corners.push_back(static_cast<std::int32_t>(model.vertices.size()));
    model.add_vertex(tokens.point());
  }
  tokens.seek(tokens.offset() - word.size());
  tokens.expect(corners.size() < 3 ? "vertex" : "endloop");
  tokens.expect("endfacet");
  model.add_polygon(corners);
}

FlatModel read_solids(Tokenizer& tokens) {
  FlatModel model;
  std::vector<std::int32_t> corners;
  tokens.expect("solid");
  while (true) {
    model.start_part(tokens.rest_of_line());
    std::string_view word;
    while (is_keyword(word = tokens.needed_word("\"endsolid\""), "facet")) {
      read_facet(tokens, model, corners);
    }
    if (is_keyword(word, "end")) {
      tokens.expect("solid");
    } else if (!is_keyword(word.substr(0, 8), "endsolid")) {
      throw Error(R"(expected "facet" or "endsolid", but found )" + in_quotes(word));
    }
    tokens.rest_of_line();
    word = tokens.any_word();
    if (word.find_first_not_of('\0') == std::string_view::npos) return model;
    if (!is_keyword(word, "solid")) throw Error("expected \"solid\", but found " + in_quotes(word));
  }
}

/// STL writes every corner in full. This keeps each position once, in order of first use.
void share_vertices(Geometry& geometry) {
  std::vector<std::int32_t> renumbered = weld(geometry.vertices);
  std::vector<Vec3<double>> distinct;
  for (std::int32_t i = 0; i < std::ssize(renumbered); ++i) {
    const bool is_first = renumbered[i] == i;
    renumbered[i] =
        is_first ? static_cast<std::int32_t>(distinct.size()) : renumbered[renumbered[i]];
    if (is_first) distinct.push_back(geometry.vertices[i]);
  }
  geometry.vertices = std::move(distinct);
  for (Corners& corners : geometry.triangles) {
    for (std::int32_t& corner : corners) corner = renumbered[corner];
  }
}

FlatModel read_either(std::string bytes) {
  if (has_binary_length(bytes)) return read_records(bytes);
  if (!looks_like_text(bytes)) {
    const std::size_t count = claimed_count(bytes);
    const std::size_t needed = kHeaderBytes + kRecordBytes * count;
    throw Error("byte 80: the binary header counts " + std::to_string(count) +
                " triangles, which take " + std::to_string(needed) + " bytes, but the file " +
                (bytes.size() < needed ? "is cut off at " : "has ") + std::to_string(bytes.size()));
  }
  const std::string text = decode_text(std::move(bytes));
  Tokenizer tokens(text);
  return tokens.naming_line([&] { return read_solids(tokens); });
}

}  // namespace

Model read_stl(std::string bytes) {
  FlatModel model = read_either(std::move(bytes));
  share_vertices(model);
  return std::move(model).finish();
}

}  // namespace abut::detail
