// Unstructured grids in VTK's XML format: as text, Base64 or raw bytes, compressed or not.
#include <abut/io/formats/cells/vtk_cells.hpp>
#include <abut/io/parse/packed.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/io/parse/xml.hpp>
#include <abut/runtime/limits.hpp>

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

namespace abut::detail {
namespace {

/// Whether `packed` unpacks to exactly fill `target`.
bool unpack_block(std::string_view compressor, std::string_view packed, std::span<char> target) {
  const auto* const from = reinterpret_cast<const std::uint8_t*>(packed.data());
  auto* const to = reinterpret_cast<std::uint8_t*>(target.data());
  if (compressor == "vtkZLibDataCompressor") {
    uLongf size = target.size();
    return uncompress(to, &size, from, packed.size()) == Z_OK && size == target.size();
  }
  if (compressor == "vtkLZ4DataCompressor") {
    return LZ4_decompress_safe(packed.data(), target.data(), static_cast<int>(packed.size()),
                               static_cast<int>(target.size())) == std::ssize(target);
  }
  if (compressor == "vtkLZMADataCompressor") {
    std::uint64_t most_memory = std::uint64_t{256} << 20;
    std::size_t read = 0;
    std::size_t written = 0;
    return lzma_stream_buffer_decode(&most_memory, 0, nullptr, from, &read, packed.size(), to,
                                     &written, target.size()) == LZMA_OK &&
           written == target.size();
  }
  throw Error("the compressor " + in_quotes(compressor) + " is not read");
}

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw Error("its data is cut off");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

class VtuReader {
 public:
  explicit VtuReader(std::string_view text) : budget_(text.size()) {
    // Raw bytes are not XML, so they are taken out first.
    std::string markup(text.substr(0, text.find('_', text.find("<AppendedData"))));
    if (markup.size() < text.size()) {
      appended_ = text.substr(markup.size() + 1);
      appended_ = appended_.substr(0, appended_.rfind("</AppendedData"));
      markup += "</AppendedData></VTKFile>";
    }
    document_ = parse_xml(markup);
    file_ = document_.child("VTKFile");
    order_ = is_keyword(file_.attribute("byte_order").value(), "bigendian") ? std::endian::big
                                                                            : std::endian::little;
  }

  TetModel read() && {
    const pugi::xml_node grid = file_.child("UnstructuredGrid");
    if (!grid) throw Error("it has no <UnstructuredGrid>");
    for (const pugi::xml_node piece : grid.children("Piece")) {
      for (const pugi::xml_node section : piece.children()) {
        for (const pugi::xml_node array : section.children("DataArray"))
          offsets_.insert(array.attribute("offset").as_ullong());
      }
    }
    for (const pugi::xml_node piece : grid.children("Piece")) read_piece(piece);
    return std::move(model_);
  }

 private:
  void read_piece(pugi::xml_node piece) {
    const std::size_t point_count = piece.attribute("NumberOfPoints").as_ullong();
    const std::size_t cell_count = piece.attribute("NumberOfCells").as_ullong();
    require_element_count(point_count);
    if (cell_count == 0 && !piece.child("Cells")) return;
    const std::size_t base = model_.vertices.size();
    const pugi::xml_node points = piece.child("Points").child("DataArray");
    if (points.attribute("NumberOfComponents").as_int(3) != 3) throw Error("its points are not 3D");
    add_vtk_points(model_, numbers(points, "points", 3 * point_count));
    model_.is_float = model_.is_float ||
                      (is_keyword(points.attribute("type").value(), "float32") && !is_text(points));
    const auto list = [&](const char* name, std::optional<std::size_t> count) {
      return numbers(piece.child("Cells").find_child_by_attribute("DataArray", "Name", name), name,
                     count);
    };
    add_vtk_cells(model_, {list("offsets", cell_count), list("connectivity", {})},
                  list("types", cell_count), base);
  }

  static bool is_text(pugi::xml_node array) {
    return is_keyword(array.attribute("format").as_string("ascii"), "ascii");
  }

  std::vector<double> numbers(pugi::xml_node array, const char* name,
                              std::optional<std::size_t> count) {
    return naming_place(std::string("the array of ") + name, [&] {
      if (!array) throw Error("it is missing");
      std::vector<double> values;
      if (is_text(array)) {
        Tokenizer tokens(array.child_value());
        for (std::string_view word; !(word = tokens.any_word()).empty();)
          values.push_back(parse_number(word));
      } else {
        const BinaryType& type = vtk_number_type(array.attribute("type").value());
        const std::string bytes = bytes_of(array);
        budget_.spend(bytes.size() / type.bytes, sizeof(double));
        for (std::size_t at = 0; at + type.bytes <= bytes.size(); at += type.bytes)
          values.push_back(type.read(&bytes[at], order_));
      }
      if (count && values.size() != *count)
        throw Error("it has " + std::to_string(values.size()) + " numbers, not " +
                    std::to_string(*count));
      return values;
    });
  }

  std::string bytes_of(pugi::xml_node array) {
    if (!is_keyword(array.attribute("format").value(), "appended"))
      return unpacked(decode_base64(array.child_value()));
    const std::size_t offset = array.attribute("offset").as_ullong();
    const auto next = offsets_.upper_bound(offset);
    std::string_view own = appended_.substr(0, next == offsets_.end() ? appended_.size() : *next);
    take_bytes(own, offset);
    budget_.spend(own.size(), 1);
    return is_keyword(file_.child("AppendedData").attribute("encoding").value(), "raw")
               ? unpacked(own)
               : unpacked(decode_base64(own));
  }

  /// A header gives the length; or the number of compressed blocks, the length of each, that of the
  /// last, and their compressed lengths.
  std::string unpacked(std::string_view bytes) {
    const BinaryType& word = vtk_number_type(file_.attribute("header_type").as_string("UInt32"));
    const auto take_size = [&](std::size_t most) {
      return vtk_whole(word.read(take_bytes(bytes, word.bytes).data(), order_), most, "a length");
    };
    const std::string_view compressor = file_.attribute("compressor").value();
    if (compressor.empty()) return std::string(take_bytes(bytes, take_size(limits::kFileBytes)));
    std::vector<std::size_t> packed_sizes(take_size(bytes.size()));
    const std::size_t whole_block = take_size(INT32_MAX);
    const std::size_t last_block = take_size(INT32_MAX);
    for (std::size_t& size : packed_sizes) size = take_size(INT32_MAX);
    const auto block_size = [&](std::size_t i) {
      return i + 1 == packed_sizes.size() && last_block > 0 ? last_block : whole_block;
    };
    for (std::size_t i = 0; i < packed_sizes.size(); ++i) budget_.spend(block_size(i), 1);
    std::string all;
    for (std::size_t i = 0; i < packed_sizes.size(); ++i) {
      const std::size_t size = block_size(i);
      all.resize(all.size() + size);
      if (!unpack_block(compressor, take_bytes(bytes, packed_sizes[i]), std::span(all).last(size)))
        throw Error("its compressed data is malformed");
    }
    return all;
  }

  pugi::xml_document document_;
  pugi::xml_node file_;
  std::endian order_ = std::endian::little;
  std::string_view appended_;
  /// Where each array starts in the appended data.
  std::set<std::size_t> offsets_;
  UnpackingBudget budget_;
  TetModel model_;
};

}  // namespace

TetModel read_vtu(std::string bytes) { return VtuReader(decode_text(std::move(bytes))).read(); }

}  // namespace abut::detail
