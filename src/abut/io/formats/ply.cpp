#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/binary.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

struct NumberType : BinaryType {
  std::string_view name;
  std::string_view sized_name;
};

template <class T>
constexpr NumberType number_type(std::string_view name, std::string_view sized_name) {
  return {kBinaryType<T>, name, sized_name};
}

const NumberType* find_type(std::string_view word) {
  static constexpr NumberType kTypes[] = {
      number_type<std::int8_t>("char", "int8"),    number_type<std::uint8_t>("uchar", "uint8"),
      number_type<std::int16_t>("short", "int16"), number_type<std::uint16_t>("ushort", "uint16"),
      number_type<std::int32_t>("int", "int32"),   number_type<std::uint32_t>("uint", "uint32"),
      number_type<std::int64_t>("int64", "int64"), number_type<std::uint64_t>("uint64", "uint64"),
      number_type<float>("float", "float32"),      number_type<double>("double", "float64")};
  for (const NumberType& type : kTypes) {
    if (is_keyword(word, type.name) || is_keyword(word, type.sized_name)) return &type;
  }
  throw Error("unknown property type " + in_quotes(word));
}

enum class Role : std::uint8_t { kX, kY, kZ, kPolygon, kStrips, kOther };

struct Property {
  const NumberType* count_type = nullptr;  // null unless it is a list
  const NumberType* type = nullptr;
  Role role = Role::kOther;
  bool lists_vertices = false;
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties;

  bool has(Role role) const {
    return std::any_of(properties.begin(), properties.end(),
                       [&](const Property& property) { return property.role == role; });
  }
};

struct Header {
  std::optional<std::endian> order;  // none for text
  std::vector<Element> elements;
  std::size_t vertex_count = 0;
  bool is_float = false;
};

Property read_property(Tokenizer& tokens, const std::string& element) {
  Property property;
  std::string_view type = tokens.word();
  if (is_keyword(type, "list")) {
    property.count_type = find_type(tokens.word());
    type = tokens.word();
  }
  property.type = find_type(type);
  const std::string name = lower_case(tokens.word());
  if (property.count_type == nullptr) {
    if (element == "vertex" && name.size() == 1 && name >= "x" && name <= "z") {
      property.role = static_cast<Role>(name[0] - 'x');
    }
  } else if (name == "vertex_indices" || name == "vertex_index") {
    if (element == "face") property.role = Role::kPolygon;
    if (element == "tristrips") property.role = Role::kStrips;
    property.lists_vertices = true;
  }
  return property;
}

std::optional<std::endian> read_format(std::string_view word) {
  if (is_keyword(word, "ascii")) return {};
  if (is_keyword(word, "binary_little_endian")) return std::endian::little;
  if (is_keyword(word, "binary_big_endian")) return std::endian::big;
  throw Error("unknown format " + in_quotes(word));
}

void check_elements(Header& header) {
  for (const Element& element : header.elements) {
    if (element.count == 0) continue;
    if (element.name == "vertex") {
      if (!element.has(Role::kX) || !element.has(Role::kY) || !element.has(Role::kZ)) {
        throw Error("the vertex element lacks one of x, y and z");
      }
      require_element_count(element.count);
      header.vertex_count += element.count;
    } else if (element.name == "face" && !element.has(Role::kPolygon)) {
      throw Error("the face element has no list named vertex_indices");
    }
    for (const Property& property : element.properties) {
      if (property.lists_vertices && property.role == Role::kOther && element.name != "edge")
        throw Error("the element " + in_quotes(element.name) + " is not read: export it as faces");
      if (property.role == Role::kX)
        header.is_float = header.order && property.type->name == "float";
    }
  }
}

Header read_header(Tokenizer& tokens) {
  Header header;
  tokens.expect("ply");
  while (true) {
    const std::string keyword = lower_case(tokens.needed_word("\"end_header\""));
    if (keyword == "format") {
      header.order = read_format(tokens.word());
    } else if (keyword == "element") {
      std::string name = lower_case(tokens.word());
      header.elements.push_back({std::move(name), tokens.count("the element's count"), {}});
    } else if (keyword == "property") {
      if (header.elements.empty()) throw Error("a property comes before any element");
      Element& element = header.elements.back();
      element.properties.push_back(read_property(tokens, element.name));
    }
    tokens.rest_of_line();
    if (keyword == "end_header") break;
  }
  check_elements(header);
  return header;
}

std::int64_t whole(double value) {
  if (in_range(value) && value == std::floor(value)) return static_cast<std::int64_t>(value);
  throw Error("expected a whole number, but found " + to_text(value));
}

/// Strips are parted by -1.
void add_strips(auto& model, std::span<const std::int32_t> indices) {
  while (!indices.empty()) {
    const std::size_t length = std::ranges::find(indices, -1) - indices.begin();
    model.add_strip(indices.first(length));
    indices = indices.subspan(std::min(length + 1, indices.size()));
  }
}

/// `next(type, needed)` gives the next number, or may skip one that is not needed.
template <class Next>
void read_list(const Property& property, const Header& header, const Next& next,
               std::vector<std::int32_t>& indices) {
  indices.clear();
  std::int64_t left = whole(next(*property.count_type, true));
  if (left < 0) throw Error("a list has a negative length");
  for (; left > 0; --left) {
    const double value = next(*property.type, property.role != Role::kOther);
    if (property.role == Role::kOther) continue;
    const bool restarts = property.role == Role::kStrips && value == -1;
    indices.push_back(restarts ? -1 : checked_index(whole(value), header.vertex_count));
  }
}

/// Takes the vertices as they are, and passes over the faces.
struct VertexList : PointFile {
  void add_vertex(const Vec3<double>& vertex) {
    poll_interrupt_at(vertices.size());
    require_count(vertices.size() + 1, limits::kSamples, "points");
    vertices.push_back(vertex);
  }
  void add_polygon(std::span<const std::int32_t> /*corners*/) {}
  void add_strip(std::span<const std::int32_t> /*corners*/) {}
};

template <class Target, class Next, class EndRecord>
Target read_elements(const Header& header, const Next& next, const EndRecord& end_record) {
  Target model;
  model.is_float = header.is_float;
  std::vector<std::int32_t> indices;
  for (const Element& element : header.elements) {
    const bool is_vertex = element.name == "vertex";
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      Vec3<double> vertex;
      for (const Property& property : element.properties) {
        if (property.count_type != nullptr) {
          read_list(property, header, next, indices);
          property.role == Role::kStrips ? add_strips(model, indices) : model.add_polygon(indices);
        } else if (property.role == Role::kOther) {
          next(*property.type, false);
        } else {
          vertex[static_cast<int>(property.role)] = next(*property.type, true);
        }
      }
      if (is_vertex) model.add_vertex(vertex);
      end_record();
    }
  }
  return model;
}

template <class Target>
Target read_binary_body(const Header& header, std::endian order, std::string_view bytes,
                        std::size_t header_end) {
  // The data may itself begin with the byte of a line feed, so earlier lines say how this one ends.
  const bool crlf = bytes.substr(header_end).starts_with("\r\n") &&
                    bytes.substr(0, header_end).find('\n') != std::string_view::npos;
  std::size_t offset = std::min(header_end + (crlf ? 2 : 1), bytes.size());
  const auto next = [&](const NumberType& type, bool /*needed*/) {
    if (bytes.size() - offset < type.bytes) {
      throw Error("the file is cut off before the end of the data that its header announces");
    }
    offset += type.bytes;
    return type.read(&bytes[offset - type.bytes], order);
  };
  try {
    return read_elements<Target>(header, next, [] {});
  } catch (const Error& error) {
    throw Error("byte " + std::to_string(offset) + ": " + error.what());
  }
}

template <class Target>
Target read_whole(std::string bytes) {
  const std::string text = decode_text(std::move(bytes));
  Tokenizer tokens(text);
  const Header header = tokens.naming_line([&] { return read_header(tokens); });
  if (header.order) return read_binary_body<Target>(header, *header.order, text, tokens.offset());
  const auto next = [&](const NumberType& /*type*/, bool needed) {
    const std::string_view word =
        tokens.needed_word("the end of the data that its header announces");
    return needed ? parse_number(word) : 0.0;
  };
  // Some exporters put more on a line than their header says.
  const auto end_record = [&] { tokens.rest_of_line(); };
  return tokens.naming_line([&] { return read_elements<Target>(header, next, end_record); });
}

}  // namespace

Model read_ply(std::string bytes) { return read_whole<FlatModel>(std::move(bytes)).finish(); }

PointFile read_ply_points(std::string bytes) { return read_whole<VertexList>(std::move(bytes)); }

}  // namespace abut::detail
