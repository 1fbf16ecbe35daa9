#include <abut/io/formats/gltf/draco_mesh.hpp>
#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/optional.hpp>

#if ABUT_HAS_DRACO
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#endif

namespace abut::detail::gltf {

#if ABUT_HAS_DRACO

namespace {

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

DracoMesh::DracoMesh(std::string_view bytes, UnpackingBudget& budget)
    : mesh_(decode_draco(bytes)), budget_(budget) {
  budget.spend(mesh_->num_faces(), sizeof(Corners));
}

Table DracoMesh::attribute(bool is_position, std::size_t id, std::size_t width) const {
  budget_.spend(mesh_->num_points(), width * sizeof(double));
  // An attribute that is left quantized loses its id in Draco 1.5.
  const draco::PointAttribute* found =
      is_position ? mesh_->GetNamedAttribute(draco::GeometryAttribute::POSITION) : nullptr;
  for (int k = mesh_->num_attributes() - 1; k >= 0 && found == nullptr; --k) {
    const draco::PointAttribute* const each = mesh_->attribute(k);
    if (each->unique_id() == id && each->attribute_type() != draco::GeometryAttribute::POSITION)
      found = each;
  }
  if (found == nullptr && is_position)
    found = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
  return draco_table(*mesh_, found, width);
}

std::vector<std::int32_t> DracoMesh::corners(std::size_t vertex_count) const {
  std::vector<std::int32_t> listed;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face))
      listed.push_back(checked_index(corner.value(), vertex_count));
  }
  return listed;
}

#else

namespace {

[[noreturn]] void refuse_draco() {
  refuse_without("Draco", "KHR_draco_mesh_compression", "libdraco-dev", "draco");
}

}  // namespace

DracoMesh::DracoMesh(std::string_view /*bytes*/, UnpackingBudget& budget) : budget_(budget) {
  static_cast<void>(budget_);
  refuse_draco();
}

Table DracoMesh::attribute(bool /*is_position*/, std::size_t /*id*/, std::size_t /*width*/) const {
  refuse_draco();
}

std::vector<std::int32_t> DracoMesh::corners(std::size_t /*vertex_count*/) const { refuse_draco(); }

#endif

}  // namespace abut::detail::gltf
