// One primitive of a glTF mesh, whether Draco has compressed it or not.
#pragma once

#include <abut/io/formats/gltf/draco_mesh.hpp>

#include <optional>

namespace abut::detail::gltf {

class Primitive {
 public:
  /// Both must outlive it.
  Primitive(Document& document, const json& primitive);

  /// Whether `primitive` has triangles, and not points or lines.
  static bool has_faces(const json& primitive);

  bool has(const std::string& attribute) const;
  /// A row of `width` numbers for each vertex.
  Table attribute(const std::string& name, std::size_t width) const;
  /// Three vertex indices for each triangle.
  std::vector<std::int32_t> corners(std::size_t vertex_count) const;

 private:
  Document& document_;
  const json& primitive_;
  const json& draco_;
  std::optional<DracoMesh> decoded_;
};

}  // namespace abut::detail::gltf
