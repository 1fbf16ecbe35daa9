#include <abut/io/parse/optional.hpp>
#include <abut/io/parse/packed.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/report/html_report.hpp>
#include <abut/io/report/page_data.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {

void require_viewer() {
  if (viewer_html().empty()) refuse_without("three.js", "the 3D page", "libjs-three", "three.js");
}

PageData::PageData(const std::string& title, const Aabb<double>& scene, const std::string& summary,
                   const std::vector<std::string>& columns)
    : scene_(is_empty(scene) ? grown(Aabb<double>{}, 1.0) : scene), origin_(centroid(scene_)) {
  fields = {{"title", valid_utf8(title)},  {"summary", summary},
            {"columns", columns},          {"size", max(norm(scene_.max - scene_.min), 1e-30)},
            {"geometries", Json::array()}, {"parts", Json::array()},
            {"findings", Json::array()}};
}

/// Little-endian 32-bit words, in Base64.
std::string PageData::encoded(std::span<const std::uint32_t> words) {
  bytes_ += words.size_bytes() / 3 * 4;
  require_count(bytes_, most_bytes, "bytes of geometry to show");
  const auto byte = [&](std::size_t i) {
    return i < 4 * words.size() ? words[i / 4] >> (8 * (i % 4)) & 0xFF : 0;
  };
  std::string text;
  for (std::size_t i = 0; i < 4 * words.size(); i += 3) {
    const std::uint32_t group = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
    for (std::size_t k = 0; k < 4; ++k)
      text += i + k <= 4 * words.size() ? kBase64Digits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

std::string PageData::encoded(std::span<const Vec3<double>> points, const Vec3<double>& origin) {
  std::vector<std::uint32_t> words;
  for (const Vec3<double>& point : points) {
    for (int k = 0; k < 3; ++k)
      words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(point[k] - origin[k])));
  }
  return encoded(words);
}

std::string PageData::encoded(std::span<const Vec3<double>> points) {
  return encoded(points, origin_);
}

PageData::Json& PageData::add_geometry(std::span<const Vec3<double>> vertices,
                                       std::span<const Corners> triangles,
                                       const Vec3<double>& origin) {
  std::vector<std::uint32_t> indices;
  for (const Corners& corners : triangles)
    indices.insert(indices.end(), corners.begin(), corners.end());
  return fields["geometries"].emplace_back(
      Json{{"positions", encoded(vertices, origin)}, {"indices", encoded(indices)}});
}

PageData::Json& PageData::add_part(const Shape& shape) {
  const ShapeRef own = {shape.ref().shape, {}};
  const Aabb<double> box = loose_bounds(own);
  const bool is_shared = is_bounded(box);
  const auto [entry, is_new] =
      geometries_.try_emplace(is_shared ? identity_of(own) : &shape, fields["geometries"].size());
  const Vec3<double> middle = is_shared ? centroid(box) : origin_;
  if (is_new) {
    Drawing drawing;
    drawing.most_elements = most_bytes / 16;  // three words each, in Base64
    tessellate(is_shared ? own : shape.ref(), scene_, drawing);
    Json& geometry = add_geometry(drawing.vertices, drawing.triangles, middle);
    if (!drawing.dots.empty()) geometry["dots"] = encoded(drawing.dots, middle);
  }
  const Pose<double> pose = is_shared ? shape.pose() : Pose<double>{};
  const auto& [x, y, z] = pose.rotation;
  const Vec3<double> t = pose * middle - origin_;
  return fields["parts"].emplace_back(
      Json{{"geometry", entry->second},
           {"matrix", {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1}}});
}

void PageData::add_part(std::span<const Vec3<double>> vertices,
                        std::span<const Corners> triangles) {
  fields["parts"].push_back({{"geometry", fields["geometries"].size()}});
  add_geometry(vertices, triangles, origin_);
}

PageData::Json& PageData::add_finding(Json cells, std::vector<std::int32_t> parts,
                                      const Vec3<double>& place,
                                      std::span<const Vec3<double>> lines) {
  const Vec3<double> at = place - origin_;
  return fields["findings"].emplace_back(Json{{"cells", std::move(cells)},
                                              {"parts", std::move(parts)},
                                              {"at", {at.x, at.y, at.z}},
                                              {"lines", encoded(lines)}});
}

std::string PageData::html() const {
  require_viewer();
  // No name can end the script element if it holds no "<".
  std::string text;
  for (const char c : fields.dump(-1, ' ', true)) c == '<' ? text += "\\u003c" : text += c;
  std::string page(viewer_html());
  constexpr std::string_view kMark = "ABUT_REPORT_DATA";
  return page.replace(page.find(kMark), kMark.size(), text);
}

}  // namespace abut::detail
