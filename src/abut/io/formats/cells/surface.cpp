// From cells to the triangles around them.
#include <abut/io/formats/cells/cells.hpp>
#include <abut/mesh/solid/connectivity.hpp>
#include <abut/shapes/triangle.hpp>

namespace abut::detail {
namespace {

/// An edge whose node lies off it by less than this share of its length is straight.
constexpr double kStraightEdge = 1e-4;

/// Splits triangles at the nodes of their curved edges.
class CurvedEdges {
 public:
  /// A parabola lies off its two half chords by a quarter of what it lies off the whole one.
  double deflection = 0;

  explicit CurvedEdges(const TetModel& cells) {
    for (const auto& [edge, node] : cells.edge_nodes) {
      const double length = norm(cells.vertices[edge.second] - cells.vertices[edge.first]);
      const double bulge = cells.bulge(edge, node);
      if (bulge > kStraightEdge * length) nodes_.try_emplace(edge, node, bulge);
    }
  }

  void add_split(const Corners& c, Geometry& target) {
    Corners middle = c;
    int count = 0;
    for (int k = 0; k < 3; ++k) {
      const auto found = nodes_.find(std::minmax(c[k], c[next_corner(k)]));
      if (found == nodes_.end()) continue;
      middle[k] = found->second.first;
      deflection = max(deflection, found->second.second / 4);
      ++count;
    }
    // A straight edge has its middle at its start, which leaves out a corner's triangle.
    for (int k = 0; k < 3 && count > 0; ++k) {
      const Corners at_corner = {middle[k], c[next_corner(k)], middle[next_corner(k)]};
      if (!repeats_a_corner(at_corner)) target.add_polygon(at_corner);
    }
    target.add_polygon(middle);
  }

 private:
  std::map<TetModel::Edge, std::pair<std::int32_t, double>> nodes_;
};

/// Whether each of the file's faces is neither a face of a tetrahedron, nor listed again only
/// because it is in a second group.
std::vector<bool> loose_faces(const TetModel& cells) {
  std::vector<Corners> faces = cells.triangles;
  for (std::size_t i = 0; i < cells.tetrahedra.size() && !cells.triangles.empty(); ++i) {
    const auto [a, b, c, d] = cells.tetrahedra[i];
    faces.insert(faces.end(), {{a, b, c}, {a, b, d}, {a, c, d}, {b, c, d}});
  }
  const std::vector<std::size_t> first = first_of_equal(std::span<const Corners>(faces));
  std::vector<bool> is_covered(faces.size());
  for (std::size_t i = cells.triangles.size(); i < faces.size(); ++i) is_covered[first[i]] = true;
  std::vector<bool> is_loose(cells.triangles.size());
  for (std::size_t i = 0; i < is_loose.size(); ++i)
    is_loose[i] =
        !is_covered[first[i]] && cells.triangle_labels[i] == cells.triangle_labels[first[i]];
  return is_loose;
}

/// For each label, the name of its group with the fewest cells.
std::vector<std::string> part_names(const TetModel& cells) {
  std::vector<std::size_t> uses(cells.labels.size());
  for (const std::int32_t label : cells.tetrahedron_labels) ++uses[label];
  for (const std::int32_t label : cells.triangle_labels) ++uses[label];
  std::map<std::string, std::size_t> sizes;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    for (const std::string& group : cells.labels[i]) sizes[group] += uses[i];
  }
  std::vector<std::string> names;
  names.reserve(cells.labels.size());
  for (const TetModel::Label& label : cells.labels) {
    names.push_back(label.empty() ? "" : std::ranges::min(label, {}, [&](const std::string& group) {
      return sizes[group];
    }));
  }
  return names;
}

}  // namespace

Model surface_of(TetModel cells, bool groups, Polygons polygons) {
  cells.drop_repeats();
  if (polygons == Polygons::kMended) {
    cells.mend_polygons();
  } else {
    cells.edge_nodes.clear();
  }
  std::map<std::int32_t, std::vector<TetCorners>> volumes;
  for (std::size_t i = 0; i < cells.tetrahedra.size(); ++i)
    volumes[groups ? cells.tetrahedron_labels[i] : 0].push_back(cells.tetrahedra[i]);
  std::map<std::int32_t, std::vector<Corners>> sheets;
  const std::vector<bool> is_loose = loose_faces(cells);
  for (std::size_t i = 0; i < cells.triangles.size(); ++i) {
    if (is_loose[i]) sheets[groups ? cells.triangle_labels[i] : 0].push_back(cells.triangles[i]);
  }

  FlatModel model;
  CurvedEdges curved(cells);
  const std::vector<std::string> names = part_names(cells);
  const auto add_part = [&](const std::string& name, const std::vector<Corners>& faces) {
    model.start_part(name);
    for (const Corners& face : faces) curved.add_split(face, model);
  };
  for (const auto& [label, tetrahedra] : volumes)
    add_part(names[label], boundary_faces(cells.vertices, tetrahedra));
  for (const auto& [label, faces] : sheets)
    add_part(label == 0 && !volumes.empty() ? "faces" : names[label], faces);
  model.vertices = std::move(cells.vertices);
  model.is_float = cells.is_float;
  model.deflection = curved.deflection;
  return std::move(model).finish();
}

}  // namespace abut::detail
