// Medit's format, as text. Each element ends in a reference number.
#include <abut/io/formats/cells/cells.hpp>
#include <abut/io/parse/tokenizer.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

struct MeditSection {
  std::string_view keyword;
  CellShape shape;
  int order;
  int nodes;
};

constexpr MeditSection kMeditSections[] = {{"triangles", CellShape::kTriangle, 1, 3},
                                           {"trianglesp2", CellShape::kTriangle, 2, 6},
                                           {"trianglesp3", CellShape::kTriangle, 3, 10},
                                           {"trianglesp4", CellShape::kTriangle, 4, 15},
                                           {"quadrilaterals", CellShape::kQuadrilateral, 1, 4},
                                           {"quadrilateralsq2", CellShape::kQuadrilateral, 2, 9},
                                           {"tetrahedra", CellShape::kTetrahedron, 1, 4},
                                           {"tetrahedrap2", CellShape::kTetrahedron, 2, 10}};

/// Whether a section holds faces or solids, or the order of their nodes. The others hold edges, or
/// say something about elements, as "RequiredTriangles" does.
bool holds_cells(std::string_view keyword) {
  constexpr std::string_view kStems[] = {"tri",   "quad",    "tet",  "penta",        "hex",
                                         "prism", "pyramid", "poly", "boundarypoly", "innerpoly"};
  return std::ranges::any_of(kStems,
                             [&](std::string_view stem) { return keyword.starts_with(stem); });
}

void read_cells(Tokenizer& tokens, const MeditSection& section, TetModel& model) {
  std::vector<std::int32_t> nodes(section.nodes);
  for (std::size_t left = tokens.count("the number of elements"); left > 0; --left) {
    for (std::int32_t& node : nodes) {
      const std::size_t number = tokens.count("a vertex number");
      if (number < 1 || number > model.vertices.size())
        throw Error("vertex number " + std::to_string(number) + " is not from 1 to " +
                    std::to_string(model.vertices.size()));
      node = static_cast<std::int32_t>(number - 1);
    }
    tokens.needed_word("a reference number");
    model.add_cell(section.shape, section.order, nodes);
  }
}

TetModel read_sections(Tokenizer& tokens) {
  tokens.expect("meshversionformatted");
  TetModel model;
  for (std::string_view word; !(word = tokens.any_word()).empty() && !is_keyword(word, "end");) {
    const std::string keyword = lower_case(word);
    const auto* const section = std::ranges::find(kMeditSections, keyword, &MeditSection::keyword);
    if (keyword == "dimension") {
      if (tokens.count("the dimension") != 3) throw Error("only 3D meshes are read");
    } else if (keyword == "vertices") {
      for (std::size_t left = tokens.count("the number of vertices"); left > 0; --left) {
        model.add_vertex(tokens.any_point());
        tokens.needed_word("a reference number");
      }
    } else if (section != std::end(kMeditSections)) {
      read_cells(tokens, *section, model);
    } else if (holds_cells(keyword)) {
      if (tokens.count("the number of elements") > 0) refuse_cells(in_quotes(word));
    }
  }
  return model;
}

}  // namespace

TetModel read_medit(std::string bytes) {
  const std::string text = decode_text(std::move(bytes));
  Tokenizer tokens(text);
  return tokens.naming_line([&] { return read_sections(tokens); });
}

}  // namespace abut::detail
