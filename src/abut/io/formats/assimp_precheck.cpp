#include <abut/io/formats/assimp_precheck.hpp>
#include <abut/io/model.hpp>
#include <abut/io/parse/binary.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/io/parse/xml.hpp>
#include <abut/runtime/validate.hpp>

#include <charconv>
#include <map>
#include <set>

namespace abut::detail {
namespace {

/// Nodes by number, each with its children. One may be the child of many.
class NodeGraph {
 public:
  explicit NodeGraph(std::size_t count) : nodes_(count) {}

  void link(std::size_t parent, std::size_t child) { nodes_[parent].children.push_back(child); }

  /// Written out as a tree, it must be within the limits.
  void check_limits() {
    for (std::size_t node = 0; node < nodes_.size(); ++node) measure(node, 0);
  }

 private:
  struct Entry {
    std::vector<std::size_t> children;
    std::size_t size = 0;
    std::size_t height = 0;
  };

  const Entry& measure(std::size_t index, std::size_t depth) {
    Entry& node = nodes_[index];
    require_nesting(depth + node.height, "its nodes");
    if (node.size > 0) return node;
    std::size_t size = 1;
    for (const std::size_t child : node.children) {
      const Entry& below = measure(child, depth + 1);
      node.height = std::max(node.height, below.height + 1);
      require_part_count(size += below.size);
    }
    node.size = size;
    return node;
  }

  std::vector<Entry> nodes_;
};

void require_held(double claimed, double held, const char* what) {
  if (claimed >= 0 && claimed <= held) return;
  throw Error("it claims " + to_text(claimed) + " " + what +
              ", which is more than it holds: it is malformed or cut off");
}

/// Lists the elements that are nodes or place something, and holds counts to the size of the file.
class ColladaWalker : public pugi::xml_tree_walker {
 public:
  std::map<pugi::xml_node, std::size_t> numbers;
  std::multimap<std::string_view, std::size_t> named;
  std::map<std::string_view, pugi::xml_node> by_id;
  std::vector<pugi::xml_node> references;

  explicit ColladaWalker(std::size_t bytes) : bytes_(static_cast<double>(bytes)) {}

  bool for_each(pugi::xml_node& element) override {
    require_nesting(depth(), "its elements");
    require_held(element.attribute("count").as_double(), bytes_, "items");
    if (const std::string_view name = element.name(); name == "node" || name == "visual_scene") {
      for (const char* key : {"id", "name"})
        named.emplace(element.attribute(key).value(), numbers.size());
      numbers.emplace(element, numbers.size());
    } else if (name == "instance_node" || name == "instance_geometry" ||
               name == "instance_controller") {
      references.push_back(element);
    }
    by_id.emplace(element.attribute("id").value(), element);
    return true;
  }

 private:
  double bytes_;
};

[[noreturn]] void refuse_unread(const std::string& what) {
  throw Error("it has " + what + ", which is not read: export it as plain triangles");
}

/// What Assimp would leave out of a geometry or a controller, or fail on.
void require_read_by_assimp(pugi::xml_node placed, const ColladaWalker& walker) {
  for (const char* name : {"convex_mesh", "brep"}) {
    if (placed.child(name)) refuse_unread(std::string("a <") + name + ">");
  }
  for (const pugi::xml_node polygons : placed.child("mesh").children("polygons")) {
    if (polygons.child("ph")) refuse_unread("a polygon with holes");
  }
  const pugi::xml_node input =
      placed.child("morph").child("targets").find_child_by_attribute("semantic", "MORPH_WEIGHT");
  const std::string_view source = input.attribute("source").value();
  const auto weights = source.empty() ? walker.by_id.end() : walker.by_id.find(source.substr(1));
  if (weights == walker.by_id.end()) return;
  Tokenizer numbers(weights->second.child_value("float_array"));
  for (std::string_view word; !(word = numbers.any_word()).empty();) {
    if (parse_number(word) != 0) refuse_unread("a <morph> with a weight other than 0");
  }
}

/// `properties` is the text or the bytes of one record's properties.
void require_read_from_fbx(std::string_view record, std::string_view properties) {
  if (record != "Geometry") return;
  while (properties.ends_with('"') || properties.ends_with(' ')) properties.remove_suffix(1);
  for (const char* kind : {"TrimNurbsSurface", "NurbsSurface", "Nurbs", "Nurb", "Patch"}) {
    if (properties.ends_with(kind)) refuse_unread(std::string("a free-form ") + kind);
  }
}

void require_no_blend(double percent) {
  if (percent != 0) refuse_unread("a blend shape with a weight other than 0");
}

/// Each record of a binary FBX starts with where it ends, and has its properties and then others.
class FbxWalker {
 public:
  explicit FbxWalker(std::string_view bytes)
      : bytes_(bytes), word_(number(23, 4) >= 7500 ? 8 : 4) {}

  void walk(std::size_t place, std::size_t end, std::size_t depth) const {
    require_nesting(depth, "its records");
    while (place + 3 * word_ < end) {
      const std::size_t next = number(place, word_);
      if (next == 0) return;
      const std::size_t properties = place + 3 * word_ + 1 + number(place + 3 * word_, 1);
      const std::size_t length = number(place + 2 * word_, word_);
      if (next > end || next < properties || length > next - properties)
        throw Error("it is malformed or cut off at byte " + std::to_string(place));
      // An array says how many items it has, and then how many bytes they are packed in.
      if (length >= 13 &&
          std::string_view("fdli").find(bytes_[properties]) != std::string_view::npos) {
        require_held(4.0 * static_cast<double>(number(properties + 1, 4)),
                     kDeflateAtBest * static_cast<double>(length), "bytes");
      }
      const std::size_t name = place + 3 * word_ + 1;
      const std::string_view record = bytes_.substr(name, properties - name);
      require_read_from_fbx(record, bytes_.substr(properties, length));
      if (record == "DeformPercent" && length == 9)
        require_no_blend(std::bit_cast<double>(std::uint64_t{number(properties + 1, 8)}));
      walk(properties + length, next, depth + 1);
      place = next;
    }
  }

 private:
  static constexpr double kDeflateAtBest = 1032;

  std::size_t number(std::size_t place, std::size_t size) const {
    if (place + size > bytes_.size()) throw Error("it is cut off");
    const char* const at = bytes_.data() + place;
    if (size == 1) return static_cast<unsigned char>(*at);
    return size == 4 ? read_binary<std::uint32_t>(at, std::endian::little)
                     : read_binary<std::uint64_t>(at, std::endian::little);
  }

  std::string_view bytes_;
  std::size_t word_;
};

}  // namespace

void precheck_collada(std::string_view text) {
  pugi::xml_document document = parse_xml(text);
  ColladaWalker walker(text.size());
  document.traverse(walker);
  NodeGraph graph(walker.numbers.size());
  for (const auto& [element, number] : walker.numbers) {
    for (const pugi::xml_node child : element.children("node"))
      graph.link(number, walker.numbers.at(child));
    for (const pugi::xml_node instance : element.children("instance_node")) {
      const std::string_view url = instance.attribute("url").value();
      const auto target = url.size() > 1 ? walker.named.find(url.substr(1)) : walker.named.end();
      if (target != walker.named.end()) graph.link(number, target->second);
    }
  }
  graph.check_limits();

  std::set<pugi::xml_node> placed;
  for (const pugi::xml_node reference : walker.references) {
    if (!walker.numbers.contains(reference.parent())) continue;  // it serves physics
    const std::string_view url = reference.attribute("url").value();
    const std::string_view id = url.starts_with('#') ? url.substr(1) : "";
    if (id.empty() || (!walker.by_id.contains(id) && !walker.named.contains(id)))
      throw Error("it places " + in_quotes(url) + ", which is not in this file");
    if (walker.by_id.contains(id)) placed.insert(walker.by_id[id]);
  }
  for (const auto& [id, element] : walker.by_id) {
    // A skin may lie on a morph.
    if (placed.contains(element) || element.child("morph")) require_read_by_assimp(element, walker);
  }
  for (const auto& [element, number] : walker.numbers) {
    if (element.child("skew")) refuse_unread("a <skew>");
    const auto unit_of = [](pugi::xml_node holder, double otherwise) {
      return holder.child("asset").child("unit").attribute("meter").as_double(otherwise);
    };
    const double unit = unit_of(document.document_element(), 1);
    if (unit_of(element, unit) != unit) refuse_unread("a node with a <unit> of its own");
  }
}

void precheck_fbx(std::string_view bytes) {
  if (is_binary_fbx(bytes)) return FbxWalker(bytes).walk(27, bytes.size(), 0);
  constexpr std::size_t kLongestHeading = 2048;
  std::size_t depth = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == '"' || bytes[i] == ';') {
      i = std::min(bytes.find_first_of(bytes[i] == '"' ? "\"" : "\r\n", i + 1), bytes.size());
    } else if (bytes[i] == '{') {
      require_nesting(++depth, "its records");
    } else if (bytes[i] == '}') {
      depth -= depth > 0 ? 1 : 0;
    } else if (bytes.substr(i).starts_with("Geometry:")) {
      const std::string_view line = bytes.substr(i, kLongestHeading);
      require_read_from_fbx("Geometry", line.substr(0, line.find_first_of("{\r\n")));
    } else if (bytes.substr(i).starts_with("DeformPercent:")) {
      require_no_blend(parse_number(Tokenizer(bytes.substr(bytes.find(':', i) + 1)).word()));
    } else if (std::uint64_t count = 0; bytes[i] == '*') {
      std::from_chars(bytes.data() + i + 1, bytes.data() + bytes.size(), count);
      require_held(static_cast<double>(count), static_cast<double>(bytes.size()), "items");
    }
  }
}

}  // namespace abut::detail
