// Unstructured grids and polygonal data in the legacy VTK format, as text or binary.
#include <abut/io/formats/cells/vtk_cells.hpp>
#include <abut/io/parse/tokenizer.hpp>

namespace abut::detail {
namespace {

class VtkReader {
 public:
  VtkReader(Tokenizer& tokens, std::string_view bytes) : tokens_(tokens), bytes_(bytes) {}

  TetModel read() && {
    read_header();
    const std::string_view kind = tokens_.needed_word("the kind of data set");
    if (is_keyword(kind, "unstructured_grid")) {
      read_grid();
    } else if (is_keyword(kind, "polydata")) {
      read_polydata();
    } else {
      throw Error("only an UNSTRUCTURED_GRID or POLYDATA is read, not " + in_quotes(kind));
    }
    return std::move(model_);
  }

 private:
  /// The title is free text, so the line that names the encoding is known by what follows it.
  void read_header() {
    for (std::string previous; true; tokens_.rest_of_line()) {
      const std::string word = lower_case(tokens_.needed_word("DATASET"));
      if (word == "dataset" && (previous == "ascii" || previous == "binary")) {
        is_binary_ = previous == "binary";
        return;
      }
      previous = word;
    }
  }

  void read_grid() {
    VtkCells cells;
    for (std::string word; word != "cell_types";) {
      word = lower_case(tokens_.needed_word("CELL_TYPES"));
      if (word == "points") read_points();
      if (word == "cells") cells = read_cells();
    }
    add_vtk_cells(model_, cells, numbers(tokens_.count("the number of cells"), "int"));
  }

  void read_polydata() {
    for (std::string word; word != "points";) word = lower_case(tokens_.needed_word("POINTS"));
    read_points();
    for (std::string word; !(word = lower_case(tokens_.any_word())).empty();) {
      if (word == "point_data" || word == "cell_data" || word == "field") return;
      if (word == "vertices" || word == "lines") read_cells();
      if (word != "polygons" && word != "triangle_strips") continue;
      const VtkCells cells = read_cells();
      const double type = word == "polygons" ? kVtkPolygon : kVtkTriangleStrip;
      add_vtk_cells(model_, cells, std::vector(cells.ends.size(), type));
    }
  }

  std::vector<double> numbers(std::size_t count, std::string_view type_name) {
    std::vector<double> values;
    if (!is_binary_) {
      while (values.size() < count) values.push_back(parse_number(tokens_.needed_word("a number")));
      return values;
    }
    const BinaryType& type = vtk_number_type(type_name);
    const std::size_t line_end = bytes_.find('\n', tokens_.offset());
    if (line_end == std::string_view::npos || count > (bytes_.size() - line_end - 1) / type.bytes)
      throw Error("it is cut off within its binary data");
    for (std::size_t i = 0; i < count; ++i)
      values.push_back(type.read(&bytes_[line_end + 1 + i * type.bytes], std::endian::big));
    tokens_.seek(line_end + 1 + count * type.bytes);
    return values;
  }

  void read_points() {
    const std::size_t count = tokens_.count("the number of points");
    require_element_count(count);
    const std::string_view type = tokens_.needed_word("the type of the points");
    model_.is_float = is_binary_ && is_keyword(type, "float");
    add_vtk_points(model_, numbers(3 * count, type));
  }

  /// Before version 5.1, each cell starts with its number of nodes. Since then there are two lists.
  VtkCells read_cells() {
    const std::size_t count = tokens_.count("the number of cells");
    const std::size_t size = tokens_.count("the size of the list of cells");
    const std::size_t mark = tokens_.offset();
    VtkCells cells;
    if (is_keyword(tokens_.any_word(), "offsets")) {
      cells.ends = numbers(count, tokens_.needed_word("a type"));
      if (count > 0) cells.ends.erase(cells.ends.begin());
      tokens_.expect("connectivity");
      cells.nodes = numbers(size, tokens_.needed_word("a type"));
      return cells;
    }
    tokens_.seek(mark);
    const std::vector<double> list = numbers(size, "int");
    for (std::size_t at = 0; at < list.size();) {
      std::size_t left = vtk_whole(list[at], list.size() - at - 1, "a cell's number of corners");
      for (++at; left > 0; --left) cells.nodes.push_back(list[at++]);
      cells.ends.push_back(static_cast<double>(cells.nodes.size()));
    }
    if (cells.ends.size() < count) throw Error("its list of cells is shorter than it says");
    return cells;
  }

  Tokenizer& tokens_;
  std::string_view bytes_;
  bool is_binary_ = false;
  TetModel model_;
};

}  // namespace

TetModel read_vtk(std::string bytes) {
  const std::string text = decode_text(std::move(bytes));
  Tokenizer tokens(text);
  return tokens.naming_line([&] { return VtkReader(tokens, text).read(); });
}

}  // namespace abut::detail
