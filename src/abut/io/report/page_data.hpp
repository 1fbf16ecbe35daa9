// What the 3D page reads: parts to draw, and a table of findings about them. viewer/ has its
// script.
#pragma once

#include <abut/io/report/tessellate.hpp>

#include <nlohmann/json.hpp>

#include <map>

namespace abut::detail {

/// Places are measured from the middle of the scene, to fit in floats.
class PageData {
 public:
  using Json = nlohmann::ordered_json;

  Json fields;
  /// More encoded geometry than this is refused.
  std::size_t most_bytes = SIZE_MAX;

  PageData(const std::string& title, const Aabb<double>& scene, const std::string& summary,
           const std::vector<std::string>& columns);

  /// Bounded parts that share their data are drawn once, in their own frame, and then placed. An
  /// unbounded part is cut off around the scene, and so is drawn where it lies. `shape` must
  /// outlive the page.
  Json& add_part(const Shape& shape);
  /// A part that is drawn where its vertices are.
  void add_part(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles);

  /// The first cell is the status. `lines` has the two ends of each line to draw.
  Json& add_finding(Json cells, std::vector<std::int32_t> parts, const Vec3<double>& place,
                    std::span<const Vec3<double>> lines);

  /// Points of the world, as the page reads them.
  std::string encoded(std::span<const Vec3<double>> points);

  std::string html() const;

 private:
  std::string encoded(std::span<const std::uint32_t> words);
  std::string encoded(std::span<const Vec3<double>> points, const Vec3<double>& origin);
  Json& add_geometry(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
                     const Vec3<double>& origin);

  Aabb<double> scene_;
  Vec3<double> origin_;
  std::map<const void*, std::size_t> geometries_;
  std::size_t bytes_ = 0;
};

}  // namespace abut::detail
