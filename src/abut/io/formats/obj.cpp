#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/runtime/limits.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace abut::detail {
namespace {

class ObjReader {
 public:
  ObjReader(Tokenizer& tokens, bool groups) : tokens_(tokens), groups_(groups) {}

  FlatModel read() && {
    for (auto keyword = tokens_.any_word(); !keyword.empty(); keyword = tokens_.any_word()) {
      if (is_keyword(keyword, "v")) {
        model_.add_vertex(tokens_.point());
      } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
        read_face();
      } else if (is_keyword(keyword, "o")) {
        object_ = tokens_.rest_of_line();
        model_.start_part(object_, groups_ ? object_ : "");
      } else if (groups_ && is_keyword(keyword, "g")) {
        const std::string_view group = tokens_.rest_of_line();
        model_.start_part(group.empty() ? object_ : group, joined_path(object_, group));
      } else if (is_keyword(keyword, "call")) {
        throw Error("\"call\" takes geometry from another file, which is not read");
      } else if (is_keyword(keyword, "surf")) {
        throw Error("free-form surfaces are not read: export them as polygons");
      } else if (keyword.find('\0') != std::string_view::npos) {
        throw Error("found binary data, not OBJ text");
      }
      tokens_.rest_of_line();
    }
    if (highest_ > std::ssize(model_.vertices)) {
      tokens_.seek(highest_offset_);
      refuse_index(highest_);
    }
    return std::move(model_);
  }

 private:
  void read_face() {
    corners_.clear();
    for (auto word = tokens_.word(); !word.empty(); word = tokens_.word()) {
      const std::int64_t written = parse_integer(word.substr(0, word.find('/')), "a vertex index");
      const std::int64_t index = written < 0 ? std::ssize(model_.vertices) + written : written - 1;
      if (index < 0 || index >= static_cast<std::int64_t>(limits::kTriangles))
        refuse_index(written);
      // A face may come before its vertices, so the upper end is checked last.
      if (written > highest_) {
        highest_ = written;
        highest_offset_ = tokens_.offset();
      }
      corners_.push_back(static_cast<std::int32_t>(index));
    }
    if (corners_.size() < 3) {
      const std::size_t line_end = tokens_.offset();
      if (tokens_.any_word().empty()) throw Error("the file is cut off within a face");
      tokens_.seek(line_end);
      throw Error("a face has " + std::to_string(corners_.size()) + " corners, and needs 3");
    }
    model_.add_polygon(corners_);
  }

  [[noreturn]] void refuse_index(std::int64_t written) const {
    throw Error("vertex index " + std::to_string(written) + " is out of range for " +
                std::to_string(model_.vertices.size()) + " vertices, numbered from 1");
  }

  Tokenizer& tokens_;
  bool groups_;
  std::string object_;
  FlatModel model_;
  std::vector<std::int32_t> corners_;
  std::int64_t highest_ = 0;
  std::size_t highest_offset_ = 0;
};

/// A file may come back to a group. This makes one part of all the runs that have the same path.
void gather_groups(Model& model) {
  Geometry& geometry = model.geometries[0];
  geometry.mend_polygons();
  std::map<std::string, std::size_t> ranks;
  for (const Instance& run : model.instances) ranks.try_emplace(run.path, ranks.size());
  std::vector<Instance> runs = std::exchange(model.instances, {});
  std::ranges::stable_sort(runs, {}, [&](const Instance& run) { return ranks[run.path]; });
  const std::vector<Corners> listed = std::exchange(geometry.triangles, {});
  for (const Instance& run : runs) {
    if (model.instances.empty() || model.instances.back().path != run.path)
      model.instances.emplace_back(run).begin = geometry.triangles.size();
    for (std::size_t i = run.begin; i < run.end; ++i) geometry.triangles.push_back(listed[i]);
    model.instances.back().end = geometry.triangles.size();
  }
}

}  // namespace

Model read_obj(std::string bytes, bool groups) {
  const std::string text = decode_text(std::move(bytes));
  Tokenizer tokens(text);
  Model model = tokens.naming_line([&] { return ObjReader(tokens, groups).read(); }).finish();
  if (groups) gather_groups(model);
  return model;
}

}  // namespace abut::detail
