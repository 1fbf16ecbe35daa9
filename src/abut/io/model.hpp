// What a reader makes of a file, before any tree is built.
#pragma once

#include <abut/math/pose.hpp>
#include <abut/mesh/mesh.hpp>

#include <string>

namespace abut::detail {

/// Throws if a file has more triangles or vertices than the limit.
void require_element_count(std::size_t count);

void require_part_count(std::size_t count);
/// `what` is a plural.
void require_nesting(std::size_t depth, const char* what);

/// Whether a reader may choose triangles by where the vertices are. The frames of a motion must all
/// get the same ones, so their polygons stay fans and their curved cells stay flat.
enum class Polygons : std::uint8_t { kMended, kAsFans };

class Geometry {
 public:
  std::vector<Vec3<double>> vertices;
  std::vector<Corners> triangles;
  /// Whether the file holds the coordinates as `float`.
  bool is_float = false;
  /// The spacing of the grid that the file quantizes the coordinates to, or 0.
  double grid_step = 0;
  /// As in `Part`.
  double deflection = 0;

  /// How far the rounding of the file's numbers may have moved a vertex.
  double rounding() const;

  void add_vertex(const Vec3<double>& vertex);

  /// Adds n − 2 triangles, as a fan for now. Points and lines add none.
  void add_polygon(std::span<const std::int32_t> corners);

  /// Every other triangle of a strip is wound backwards.
  void add_strip(std::span<const std::int32_t> corners);

  /// Splits again the polygons that a fan does not cover rightly. Every index must now be in range.
  void mend_polygons();

 private:
  struct Fan {
    std::size_t first;
    std::size_t count;
  };
  std::vector<Fan> fans_;
};

/// A scale that mirrors also turns the triangles over, so that outward stays outward.
Mesh scaled_mesh(Geometry geometry, const Vec3<double>& scale, const MeshOptions& options);

/// The vertices of a file, which may be NaN.
struct PointFile {
  std::vector<Vec3<double>> vertices;
  bool is_float = false;
};

/// A named run of one geometry's triangles, placed in the model.
struct Instance {
  std::string name;
  std::size_t geometry = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Any affine map: unlike a true pose, it may scale, shear and mirror.
  Pose<double> transform = {};
  /// As in `Part`.
  std::string path = {};
  std::string id = {};
  std::string type = {};
};

struct Model {
  std::vector<Geometry> geometries;
  std::vector<Instance> instances;
  /// Whether the instances only divide up the first geometry, with no transforms.
  bool is_flat = false;
  /// The metres in one of its lengths, after the transforms. 0 if the file does not say.
  double unit = 0;

  /// Adds an instance of a whole geometry.
  Instance& place(std::string name, std::size_t geometry, const Pose<double>& transform);
};

/// About the most that a transform lengthens anything.
double stretch_of(const Pose<double>& transform);

/// `name` below `parent` in a hierarchy. Either may be empty.
std::string joined_path(const std::string& parent, std::string_view name);

/// Builds a flat model part by part.
class FlatModel : public Geometry {
 public:
  /// The triangles from here on belong to a new part.
  void start_part(std::string_view name, std::string path = {});
  /// Its polygons are still fans.
  Model finish() &&;

 private:
  std::vector<Instance> parts_ = {{}};
};

}  // namespace abut::detail
