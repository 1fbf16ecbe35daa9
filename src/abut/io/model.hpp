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

class Geometry {
 public:
  std::vector<Vec3<double>> vertices;
  std::vector<Corners> triangles;

  void add_vertex(const Vec3<double>& vertex);

  /// Adds n − 2 triangles, as a fan for now. Points and lines add none.
  void add_polygon(std::span<const std::int32_t> corners);

  /// Splits again the polygons that a fan does not cover rightly. Every index must now be in range.
  void mend_polygons();

 private:
  struct Fan {
    std::size_t first;
    std::size_t count;
  };
  std::vector<Fan> fans_;
};

/// A named run of one geometry's triangles, placed in the model.
struct Instance {
  std::string name;
  std::size_t geometry = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Any affine map: unlike a true pose, it may scale, shear and mirror.
  Pose<double> transform = {};
};

struct Model {
  std::vector<Geometry> geometries;
  std::vector<Instance> instances;
  /// Whether the instances only divide up the first geometry, with no transforms.
  bool is_flat = false;

  /// Adds an instance of a whole geometry.
  void place(std::string name, std::size_t geometry, const Pose<double>& transform);
};

/// Builds a flat model part by part.
class FlatModel : public Geometry {
 public:
  /// The triangles from here on belong to a new part.
  void start_part(std::string_view name);
  /// Its polygons are still fans.
  Model finish() &&;

 private:
  std::vector<Instance> parts_ = {{}};
};

}  // namespace abut::detail
