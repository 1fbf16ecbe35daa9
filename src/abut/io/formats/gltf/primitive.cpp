#include <abut/io/formats/gltf/primitive.hpp>
#include <abut/io/formats/readers.hpp>

#include <numeric>

namespace abut::detail::gltf {
namespace {

constexpr std::size_t kTriangleList = 4;
constexpr std::size_t kTriangleStrip = 5;
constexpr std::size_t kTriangleFan = 6;

}  // namespace

Primitive::Primitive(Document& document, const json& primitive)
    : document_(document),
      primitive_(primitive),
      draco_(extension(primitive, "KHR_draco_mesh_compression")) {
  if (!draco_.is_null())
    decoded_.emplace(document.view(member(draco_, "bufferView")), document.budget);
}

bool Primitive::has_faces(const json& primitive) {
  const std::size_t mode = whole_in(primitive, "mode", kTriangleList);
  if (mode > kTriangleFan) throw Error("unknown primitive mode " + std::to_string(mode));
  return mode >= kTriangleList && member(primitive, "attributes").contains("POSITION");
}

bool Primitive::has(const std::string& attribute) const {
  return member(primitive_, "attributes").contains(attribute);
}

Table Primitive::attribute(const std::string& name, std::size_t width) const {
  const json& accessor = primitive_.at("attributes").at(name);
  const json& id = member(member(draco_, "attributes"), name.c_str());
  if (id.is_null() || !decoded_) return document_.accessor(accessor, width);
  Table table = decoded_->attribute(name == "POSITION", whole(id, "an attribute"), width);
  normalize(document_.item("accessors", accessor), table);
  return table;
}

std::vector<std::int32_t> Primitive::corners(std::size_t vertex_count) const {
  if (decoded_) return decoded_->corners(vertex_count);
  std::vector<std::int32_t> listed;
  if (const json& indices = member(primitive_, "indices"); indices.is_null()) {
    listed.resize(vertex_count);
    std::iota(listed.begin(), listed.end(), 0);
  } else {
    const Table table = document_.accessor(indices, 1);
    if (table.step != 1) throw Error("its indices are not integers");
    for (const double index : table.values)
      listed.push_back(checked_index(static_cast<std::int64_t>(index), vertex_count));
  }
  const std::size_t mode = whole_in(primitive_, "mode", kTriangleList);
  if (mode == kTriangleList) {
    listed.resize(listed.size() / 3 * 3);
    return listed;
  }
  std::vector<std::int32_t> corners;
  for (std::size_t k = 2; k < listed.size(); ++k) {
    const std::size_t odd = mode == kTriangleStrip ? k % 2 : 0;
    corners.insert(corners.end(), {listed[mode == kTriangleStrip ? k - 2 + odd : 0],
                                   listed[k - 1 - odd], listed[k]});
  }
  return corners;
}

}  // namespace abut::detail::gltf
