// Gmsh's formats 2 and 4.1, as text or binary.
#include <abut/io/formats/cells/cells.hpp>
#include <abut/io/parse/binary.hpp>
#include <abut/io/parse/tokenizer.hpp>

#include <unordered_map>

namespace abut::detail {
namespace {

struct GmshType {
  /// None for points and lines.
  std::optional<CellShape> shape;
  int order;
  int nodes;
};

/// Of orders 1 to 10, or 0 where there is none. An incomplete element has no nodes off its edges.
struct GmshFamily {
  std::optional<CellShape> shape;
  std::array<int, 10> complete;
  std::array<int, 10> incomplete;
};

GmshType gmsh_type(std::int64_t number) {
  static constexpr GmshFamily kFamilies[] = {{{}, {1, 8, 26, 27, 28, 62, 63, 64, 65, 66}, {}},
                                             {CellShape::kTriangle,
                                              {2, 9, 21, 23, 25, 42, 43, 44, 45, 46},
                                              {0, 0, 20, 22, 24, 52, 53, 54, 55, 56}},
                                             {CellShape::kQuadrilateral,
                                              {3, 10, 36, 37, 38, 47, 48, 49, 50, 51},
                                              {0, 16, 39, 40, 41, 57, 58, 59, 60, 61}},
                                             {CellShape::kTetrahedron,
                                              {4, 11, 29, 30, 31, 71, 72, 73, 74, 75},
                                              {0, 0, 137, 32, 33, 79, 80, 81, 82, 83}}};
  constexpr int kPoint = 15;
  if (number == kPoint) return {{}, 1, 1};
  for (int p = 1; p <= 10 && number > 0; ++p) {
    const int complete[] = {p + 1, (p + 1) * (p + 2) / 2, (p + 1) * (p + 1),
                            (p + 1) * (p + 2) * (p + 3) / 6};
    const int incomplete[] = {0, 3 * p, 4 * p, 6 * p - 2};
    for (int k = 0; k < 4; ++k) {
      if (kFamilies[k].complete[p - 1] == number) return {kFamilies[k].shape, p, complete[k]};
      if (kFamilies[k].incomplete[p - 1] == number) return {kFamilies[k].shape, p, incomplete[k]};
    }
  }
  refuse_cells("elements of type " + std::to_string(number));
}

/// The numbers of a section. In a binary file, their widths differ by what they are.
class GmshNumbers {
 public:
  GmshNumbers(Tokenizer& tokens, std::string_view bytes) : tokens_(tokens), bytes_(bytes) {}

  /// The binary integer 1 comes next, and shows the order of bytes.
  void switch_to_binary(std::size_t size_bytes) {
    if (size_bytes != 4 && size_bytes != 8) throw Error("its data size is neither 4 nor 8");
    size_bytes_ = size_bytes;
    order_ = std::endian::little;
    start_section();
    const auto one = take<std::uint32_t>("its byte order");
    if (one != 1 && one != 1U << 24) throw Error("it is marked as binary, but is not");
    if (one != 1) order_ = std::endian::big;
  }

  bool is_binary() const { return order_.has_value(); }

  void start_section() {
    if (order_) tokens_.seek(std::min(bytes_.find('\n', tokens_.offset()), bytes_.size() - 1) + 1);
  }

  void end_record() {
    if (!order_) tokens_.rest_of_line();
  }

  std::int64_t integer(const char* what) {
    return order_ ? take<std::int32_t>(what) : parse_integer(tokens_.needed_word(what), what);
  }

  std::size_t size(const char* what) {
    if (!order_) return tokens_.count(what);
    return size_bytes_ == 4 ? take<std::uint32_t>(what) : take<std::uint64_t>(what);
  }

  double real() {
    return order_ ? take<double>("a coordinate")
                  : parse_number(tokens_.needed_word("a coordinate"));
  }

 private:
  template <class T>
  T take(const char* what) {
    const std::size_t at = tokens_.offset();
    if (bytes_.size() - at < sizeof(T))
      throw Error(std::string("the file is cut off before ") + what);
    tokens_.seek(at + sizeof(T));
    return read_binary<T>(&bytes_[at], order_.value_or(std::endian::little));
  }

  Tokenizer& tokens_;
  std::string_view bytes_;
  std::optional<std::endian> order_;
  std::size_t size_bytes_ = 0;
};

class GmshReader {
 public:
  GmshReader(Tokenizer& tokens, std::string_view bytes)
      : tokens_(tokens), bytes_(bytes), numbers_(tokens, bytes) {}

  TetModel read() && {
    read_format();
    bool has_elements = false;
    for (std::string word; !(word = lower_case(tokens_.any_word())).empty();
         tokens_.rest_of_line()) {
      if (word == "$physicalnames") {
        read_names();
      } else if (has_blocks_ && (word == "$entities" || word == "$partitionedentities")) {
        read_entities(word != "$entities");
      } else if (word == "$nodes") {
        has_blocks_ ? read_node_blocks() : read_node_list();
        tokens_.expect("$endnodes");
      } else if (word == "$elements") {
        has_blocks_ ? read_element_blocks() : read_element_list();
        tokens_.expect("$endelements");
        has_elements = true;
      } else if (numbers_.is_binary() && word.starts_with('$') && !word.starts_with("$end")) {
        tokens_.seek(std::min(bytes_.find("\n$End", tokens_.offset()), bytes_.size()));
      }
    }
    if (!has_elements) throw Error("it ends before $Elements");
    return std::move(model_);
  }

 private:
  /// A dimension, and a tag of an entity or of a physical group.
  using Key = std::pair<std::int64_t, std::int64_t>;

  void read_format() {
    tokens_.expect("$meshformat");
    const double version = parse_number(tokens_.needed_word("the version"));
    if (!(version >= 2 && version < 5) || (version >= 3 && version < 4.1))
      throw Error("Gmsh's formats 2 and 4.1 are read: save it as one of those");
    has_blocks_ = version > 4;
    if (tokens_.count("the file type") == 0) return;
    const std::size_t size_bytes = tokens_.count("the data size");
    numbers_.switch_to_binary(has_blocks_ ? size_bytes : 4);
  }

  void read_names() {
    for (std::size_t left = tokens_.count("the number of names"); left > 0; --left) {
      const Key key = {tokens_.count("a group's dimension"), tokens_.count("a group's tag")};
      std::string_view name = tokens_.rest_of_line();
      if (name.size() >= 2 && name.front() == '"') name = name.substr(1, name.size() - 2);
      names_[key] = name;
    }
  }

  std::string name_of(const Key& group) const {
    const auto named = names_.find(group);
    if (named != names_.end() && !named->second.empty()) return named->second;
    return (group.first == 3 ? "volume " : "surface ") + std::to_string(group.second);
  }

  std::vector<std::int64_t> read_tags() {
    std::vector<std::int64_t> tags;
    for (std::size_t left = numbers_.size("a number of tags"); left > 0; --left)
      tags.push_back(numbers_.integer("a tag"));
    return tags;
  }

  void read_entities(bool is_partitioned) {
    numbers_.start_section();
    if (is_partitioned) {
      numbers_.size("the number of partitions");
      for (std::size_t left = numbers_.size("the number of ghosts"); left > 0; --left) {
        numbers_.integer("a ghost's tag");
        numbers_.integer("a ghost's partition");
      }
    }
    std::array<std::size_t, 4> counts = {};
    for (std::size_t& count : counts) count = numbers_.size("a number of entities");
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::size_t left = counts[dimension]; left > 0; --left) {
        const std::int64_t entity = numbers_.integer("an entity's tag");
        if (is_partitioned) {
          numbers_.integer("a parent's dimension");
          numbers_.integer("a parent's tag");
          read_tags();
        }
        for (int k = 0; k < (dimension == 0 ? 3 : 6); ++k) numbers_.real();
        TetModel::Label label;
        for (const std::int64_t tag : read_tags())
          label.insert(name_of({dimension, std::abs(tag)}));
        entity_labels_[{dimension, entity}] = model_.index_of(label);
        if (dimension > 0) read_tags();
      }
    }
  }

  std::size_t read_block_count() {
    numbers_.start_section();
    const std::size_t blocks = numbers_.size("the number of blocks");
    for (int k = 0; k < 3 && numbers_.is_binary(); ++k) numbers_.size("the range of tags");
    numbers_.end_record();
    return blocks;
  }

  void name_node(std::size_t place) {
    const std::size_t tag = numbers_.size("a node's tag");
    if (!places_.emplace(tag, static_cast<std::int32_t>(place)).second)
      throw Error("node " + std::to_string(tag) + " is defined twice");
  }

  void read_vertex(std::int64_t parameters) {
    model_.add_vertex({numbers_.real(), numbers_.real(), numbers_.real()});
    for (; parameters > 0 && numbers_.is_binary(); --parameters) numbers_.real();
    numbers_.end_record();
  }

  void read_node_list() {
    std::size_t left = tokens_.count("the number of nodes");
    for (numbers_.start_section(); left > 0; --left) {
      name_node(model_.vertices.size());
      read_vertex(0);
    }
  }

  void read_node_blocks() {
    for (std::size_t blocks = read_block_count(); blocks > 0; --blocks) {
      const std::int64_t dimension = numbers_.integer("a block's dimension");
      numbers_.integer("a block's entity");
      const bool is_parametric = numbers_.integer("a block's type") != 0;
      const std::size_t count = numbers_.size("the number of nodes");
      for (std::size_t i = 0; i < count; ++i) name_node(model_.vertices.size() + i);
      for (std::size_t i = 0; i < count; ++i) read_vertex(is_parametric ? dimension : 0);
    }
  }

  void read_element(const GmshType& type) {
    nodes_.clear();
    for (int k = 0; k < type.nodes; ++k) {
      const std::size_t tag = numbers_.size("an element's node");
      if (!type.shape) continue;
      const auto place = places_.find(tag);
      if (place == places_.end()) throw Error("there is no node " + std::to_string(tag));
      nodes_.push_back(place->second);
    }
    numbers_.end_record();
    if (type.shape) model_.add_cell(*type.shape, type.order, nodes_);
  }

  /// Format 2. A binary file gives the type and the number of tags once for each run of elements.
  void read_element_list() {
    std::size_t left = tokens_.count("the number of elements");
    numbers_.start_section();
    std::int64_t type = 0;
    std::size_t tags = 0;
    for (std::size_t run = 0; left > 0; --left, --run) {
      if (!numbers_.is_binary()) numbers_.size("an element's tag");
      while (run == 0) {
        type = numbers_.integer("an element's type");
        run = numbers_.is_binary() ? numbers_.size("a number of elements") : 1;
        tags = numbers_.size("a number of tags");
      }
      if (numbers_.is_binary()) numbers_.size("an element's tag");
      const std::int64_t group = tags > 0 ? numbers_.integer("a tag") : 0;
      for (std::size_t k = 1; k < tags; ++k) numbers_.integer("a tag");
      const GmshType kind = gmsh_type(type);
      read_element(kind);
      const Key key = {kind.shape == CellShape::kTetrahedron ? 3 : 2, group};
      const auto [entry, is_new] = entity_labels_.try_emplace(key, 0);
      if (is_new && group != 0) entry->second = model_.index_of({name_of(key)});
      model_.label_new_cells(entry->second);
    }
  }

  void read_element_blocks() {
    for (std::size_t blocks = read_block_count(); blocks > 0; --blocks) {
      const Key entity = {numbers_.integer("a block's dimension"),
                          numbers_.integer("a block's entity")};
      const std::int64_t type = numbers_.integer("a block's type");
      for (std::size_t left = numbers_.size("the number of elements"); left > 0; --left) {
        numbers_.size("an element's tag");
        read_element(gmsh_type(type));
      }
      model_.label_new_cells(entity_labels_[entity]);
    }
  }

  Tokenizer& tokens_;
  std::string_view bytes_;
  GmshNumbers numbers_;
  bool has_blocks_ = false;
  std::unordered_map<std::size_t, std::int32_t> places_;
  std::map<Key, std::string> names_;
  /// By entity, or in format 2 by physical group.
  std::map<Key, std::int32_t> entity_labels_;
  std::vector<std::int32_t> nodes_;
  TetModel model_;
};

}  // namespace

TetModel read_gmsh(std::string bytes) {
  const std::string text = decode_text(std::move(bytes));
  Tokenizer tokens(text);
  return tokens.naming_line([&] { return GmshReader(tokens, text).read(); });
}

}  // namespace abut::detail
