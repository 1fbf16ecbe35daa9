// A mesh that Draco has compressed.
#pragma once

#include <abut/io/formats/gltf/document.hpp>

#include <memory>

namespace draco {
class Mesh;
}

namespace abut::detail::gltf {

class DracoMesh {
 public:
  /// `budget` must outlive it. It throws `Error` in a build without Draco.
  DracoMesh(std::string_view bytes, UnpackingBudget& budget);

  /// A row of `width` numbers for each vertex.
  Table attribute(bool is_position, std::size_t id, std::size_t width) const;
  /// Three vertex indices for each triangle.
  std::vector<std::int32_t> corners(std::size_t vertex_count) const;

 private:
  std::shared_ptr<const draco::Mesh> mesh_;
  UnpackingBudget& budget_;
};

}  // namespace abut::detail::gltf
