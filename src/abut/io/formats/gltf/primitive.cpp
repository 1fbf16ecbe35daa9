#include <abut/io/formats/gltf/primitive.hpp>
#include <abut/io/formats/readers.hpp>

#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>

#include <numeric>

namespace abut::detail::gltf {
namespace {

constexpr std::size_t kTriangleList = 4;
constexpr std::size_t kTriangleStrip = 5;
constexpr std::size_t kTriangleFan = 6;

std::unique_ptr<draco::Mesh> decode_draco(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::Decoder decoder;
  // Positions are left as integers, which tells their precision.
  decoder.SetSkipAttributeTransform(draco::GeometryAttribute::POSITION);
  auto decoded = decoder.DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    throw Error("its Draco data is malformed: " + printable(decoded.status().error_msg_string()));
  return std::move(decoded).value();
}

Table draco_table(const draco::Mesh& mesh, const draco::PointAttribute* attribute,
                  std::size_t width) {
  if (attribute == nullptr || attribute->num_components() != width)
    throw Error("its Draco data lacks an attribute, or has it with another type");
  Table table = {std::vector<double>(mesh.num_points() * width), width};
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    if (!attribute->ConvertValue(attribute->mapped_index(point),
                                 &table.values[point.value() * width]))
      throw Error("its Draco data has a value that is no number");
  }
  if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(*attribute)) {
    table.step = grid.range() / (std::ldexp(1.0, grid.quantization_bits()) - 1);
    for (std::size_t i = 0; i < table.values.size(); ++i)
      table.values[i] = grid.min_value(static_cast<int>(i % width)) + table.values[i] * table.step;
  } else if (draco::IsDataTypeIntegral(attribute->data_type())) {
    table.step = 1;
  }
  return table;
}

}  // namespace

Primitive::Primitive(Document& document, const json& primitive)
    : document_(document),
      primitive_(primitive),
      draco_(extension(primitive, "KHR_draco_mesh_compression")) {
  if (draco_.is_null()) return;
  decoded_ = decode_draco(document.view(member(draco_, "bufferView")));
  document.budget.spend(decoded_->num_faces(), sizeof(Corners));
}

Primitive::~Primitive() = default;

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
  if (id.is_null()) return document_.accessor(accessor, width);
  document_.budget.spend(decoded_->num_points(), width * sizeof(double));
  // An attribute that is left quantized loses its id in Draco 1.5.
  const draco::PointAttribute* found =
      name == "POSITION" ? decoded_->GetNamedAttribute(draco::GeometryAttribute::POSITION)
                         : nullptr;
  for (int k = decoded_->num_attributes() - 1; k >= 0 && found == nullptr; --k) {
    const draco::PointAttribute* const each = decoded_->attribute(k);
    if (each->unique_id() == whole(id, "an attribute") &&
        each->attribute_type() != draco::GeometryAttribute::POSITION)
      found = each;
  }
  if (found == nullptr && name == "POSITION")
    found = decoded_->GetAttributeByUniqueId(static_cast<std::uint32_t>(whole(id, "an attribute")));
  Table table = draco_table(*decoded_, found, width);
  normalize(document_.item("accessors", accessor), table);
  return table;
}

std::vector<std::int32_t> Primitive::corners(std::size_t vertex_count) const {
  std::vector<std::int32_t> listed;
  if (decoded_) {
    for (draco::FaceIndex face(0); face < decoded_->num_faces(); ++face) {
      for (const draco::PointIndex& corner : decoded_->face(face))
        listed.push_back(checked_index(corner.value(), vertex_count));
    }
    return listed;
  }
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
