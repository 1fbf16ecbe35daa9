#include <abut/io/formats/gltf/document.hpp>
#include <abut/io/parse/binary.hpp>
#include <abut/io/parse/json_fields.hpp>

#include <meshoptimizer.h>

#include <charconv>

namespace abut::detail::gltf {
namespace {

constexpr const char* kOldVersion = "it is glTF 1.0: export it as glTF 2.0";
constexpr std::size_t kFloatCode = 5126;

struct ComponentType {
  std::size_t code;
  BinaryType binary;
  double largest;
};

const ComponentType& component_type(const json& holder) {
  static constexpr ComponentType kTypes[] = {{5120, kBinaryType<std::int8_t>, INT8_MAX},
                                             {5121, kBinaryType<std::uint8_t>, UINT8_MAX},
                                             {5122, kBinaryType<std::int16_t>, INT16_MAX},
                                             {5123, kBinaryType<std::uint16_t>, UINT16_MAX},
                                             {5125, kBinaryType<std::uint32_t>, UINT32_MAX},
                                             {kFloatCode, kBinaryType<float>, 1}};
  const std::size_t code = whole_in(holder, "componentType");
  for (const ComponentType& type : kTypes) {
    if (type.code == code) return type;
  }
  throw Error("unknown component type " + std::to_string(code));
}

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t length) {
  if (offset <= bytes.size() && length <= bytes.size() - offset)
    return bytes.substr(offset, length);
  throw Error("it claims " + std::to_string(length) + " bytes at offset " + std::to_string(offset) +
              " of " + std::to_string(bytes.size()) + ": it is malformed or cut off");
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  return read_binary<std::uint32_t>(slice(bytes, offset, 4).data(), std::endian::little);
}

/// The file that a URI stands for. Some exporters do not escape a "%".
std::filesystem::path file_of(const std::filesystem::path& folder, std::string uri) {
  if (std::error_code unknown; std::filesystem::exists(folder / path_from(uri), unknown))
    return folder / path_from(uri);
  for (std::size_t i = 0; i + 2 < uri.size(); ++i) {
    unsigned code = 0;
    if (uri[i] == '%' &&
        std::from_chars(&uri[i + 1], &uri[i + 1] + 2, code, 16).ptr == &uri[i + 1] + 2)
      uri.replace(i, 3, 1, static_cast<char>(code));
  }
  return folder / path_from(uri);
}

const json& meshopt_of(const json& object) {
  const json& packed = extension(object, "EXT_meshopt_compression");
  return packed.is_null() ? extension(object, "KHR_meshopt_compression") : packed;
}

/// meshoptimizer asserts these, where a file must get an error.
bool suits_meshopt(const json& mode, const json& filter, std::size_t count, std::size_t stride) {
  const bool is_plain = filter.is_null() || filter == "NONE";
  if (mode == "ATTRIBUTES") {
    return stride > 0 && stride % 4 == 0 && stride <= 256 &&
           (is_plain || filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
            (filter == "OCTAHEDRAL" && stride <= 8));
  }
  return is_plain && (stride == 2 || stride == 4) &&
         (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
}

}  // namespace

const json& member(const json& object, const char* key) {
  static const json kNone;
  const auto found = object.find(key);
  return found == object.end() ? kNone : *found;
}

const json& extension(const json& object, const char* name) {
  return member(member(object, "extensions"), name);
}

std::size_t whole(const json& value, const char* what) {
  if (value.is_null()) throw Error(in_quotes(what) + " is missing");
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number >= 0 && number < 0x1p48 && number == std::floor(number))
    return static_cast<std::size_t>(number);
  throw Error(in_quotes(what) + " must be a whole number, but is " + in_quotes(value.dump()));
}

std::size_t whole_in(const json& object, const char* key, std::optional<std::size_t> otherwise) {
  const json& value = member(object, key);
  return value.is_null() && otherwise ? *otherwise : whole(value, key);
}

void normalize(const json& accessor, Table& table) {
  const ComponentType& type = component_type(accessor);
  if (member(accessor, "normalized") != true || type.code == kFloatCode) return;
  for (double& value : table.values) value = std::max(value / type.largest, -1.0);
  table.step = 1 / type.largest;
}

Document::Document(std::string bytes, std::filesystem::path folder)
    : budget(bytes.size()), folder_(std::move(folder)) {
  if (bytes.starts_with("glTF")) {
    if (word_at(bytes, 4) == 1) throw Error(kOldVersion);
    slice(bytes, 0, word_at(bytes, 8));
    std::string text(slice(bytes, 20, word_at(bytes, 12)));
    if (const std::size_t next = 20 + (text.size() + 3) / 4 * 4; next + 8 <= bytes.size())
      binary_chunk_ = slice(bytes, next + 8, word_at(bytes, next));
    bytes = std::move(text);
  }
  root_ = parse_json(std::move(bytes), RepeatedKeys::kAllow);
  if (member(root_, "nodes").is_object()) throw Error(kOldVersion);
  if (!root_.contains("asset")) throw Error("it has no \"asset\", so it is not glTF");
  for (const json& buffer : member(root_, "buffers")) {
    buffers_.push_back(naming_place("buffer " + std::to_string(buffers_.size()),
                                    [&] { return load_buffer(buffer); }));
  }
}

std::string Document::load_buffer(const json& buffer) {
  // A fallback only serves readers that cannot decompress.
  if (member(meshopt_of(buffer), "fallback") == true) return {};
  std::string bytes;
  if (const json& uri = member(buffer, "uri"); uri.is_null()) {
    if (binary_chunk_ && buffers_.empty()) bytes = *std::move(binary_chunk_);
    if (!buffers_.empty()) return {};
  } else if (const std::string_view text = uri.get_ref<const std::string&>();
             text.starts_with("data:")) {
    bytes = decode_base64(text.substr(text.find(',') + 1));
  } else {
    bytes = naming_place(in_quotes(text), [&] {
      const std::filesystem::path file = file_of(folder_, std::string(text));
      require_readable(file);
      // A device or a pipe could be endless.
      if (!std::filesystem::is_regular_file(file)) throw FileError("it is not a plain file");
      return read_file(file);
    });
    budget.add_file(bytes.size());
    budget.spend(bytes.size(), 1);
  }
  slice(bytes, 0, whole_in(buffer, "byteLength"));
  return bytes;
}

const json& Document::item(const char* list, const json& index) const {
  const json& items = member(root_, list);
  const std::size_t place = whole(index, list);
  if (items.is_array() && place < items.size()) return items[place];
  throw Error("it refers to item " + std::to_string(place) + " of " + in_quotes(list) +
              ", and there are " + std::to_string(items.size()));
}

std::string_view Document::range_of(const json& view) {
  item("buffers", member(view, "buffer"));
  return slice(buffers_[whole_in(view, "buffer")], whole_in(view, "byteOffset", 0),
               whole_in(view, "byteLength"));
}

std::string Document::decode_meshopt(const json& packed) {
  const std::size_t count = whole_in(packed, "count");
  const std::size_t stride = whole_in(packed, "byteStride");
  const json& mode = member(packed, "mode");
  const json& filter = member(packed, "filter");
  if (!suits_meshopt(mode, filter, count, stride))
    throw Error("its meshopt mode, filter, count and stride do not go together");
  const std::string_view source = range_of(packed);
  budget.spend(count, stride);
  std::string bytes(count * stride, '\0');
  using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const Decode decode = mode == "ATTRIBUTES"  ? meshopt_decodeVertexBuffer
                        : mode == "TRIANGLES" ? Decode{meshopt_decodeIndexBuffer}
                                              : Decode{meshopt_decodeIndexSequence};
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
             source.size()) != 0)
    throw Error("its meshopt data is malformed, or of a newer version than this build reads");
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  return bytes;
}

std::string_view Document::view(const json& index) {
  const json& view = item("bufferViews", index);
  return naming_place("buffer view " + index.dump(), [&]() -> std::string_view {
    const json& packed = meshopt_of(view);
    if (packed.is_null()) return range_of(view);
    const auto [entry, is_new] = decoded_views_.try_emplace(&view);
    if (is_new) entry->second = decode_meshopt(packed);
    return entry->second;
  });
}

/// `source` names a view and an offset, and `type` a component type. With no view, all are 0.
Table Document::read_rows(const json& source, const json& type, std::size_t count,
                          std::size_t width) {
  const ComponentType& component = component_type(type);
  budget.spend(count, width * sizeof(double));
  Table table = {std::vector<double>(count * width), width, component.code == kFloatCode ? 0.0 : 1};
  const json& index = member(source, "bufferView");
  if (index.is_null() || count == 0) return table;
  const std::size_t size = component.binary.bytes;
  const std::size_t stride =
      std::max(whole_in(item("bufferViews", index), "byteStride", 0), width * size);
  if (stride > INT16_MAX) throw Error("its stride is out of range");
  const std::string_view bytes =
      slice(view(index), whole_in(source, "byteOffset", 0), (count - 1) * stride + width * size);
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t k = 0; k < width; ++k) {
      table.values[row * width + k] =
          component.binary.read(&bytes[row * stride + k * size], std::endian::little);
    }
  }
  return table;
}

void Document::apply_sparse(const json& accessor, Table& table) {
  const json& sparse = member(accessor, "sparse");
  const std::size_t count = whole_in(sparse, "count");
  const Table places = read_rows(sparse.at("indices"), sparse.at("indices"), count, 1);
  const Table changed = read_rows(sparse.at("values"), accessor, count, table.width);
  for (std::size_t i = 0; i < count; ++i) {
    const double place = places.values[i];
    if (!(place >= 0 && place < static_cast<double>(table.rows())))
      throw Error("a sparse index is out of range");
    std::copy_n(changed.row(i), table.width,
                &table.values[static_cast<std::size_t>(place) * table.width]);
  }
}

Table Document::accessor(const json& index, std::size_t width) {
  const json& accessor = item("accessors", index);
  return naming_place("accessor " + index.dump(), [&] {
    const std::string type = width == 1    ? "SCALAR"
                             : width == 16 ? "MAT4"
                                           : "VEC" + std::to_string(width);
    if (member(accessor, "type") != type) throw Error("its type must be " + type);
    Table table = read_rows(accessor, accessor, whole_in(accessor, "count"), width);
    if (accessor.contains("sparse")) apply_sparse(accessor, table);
    normalize(accessor, table);
    return table;
  });
}

}  // namespace abut::detail::gltf
