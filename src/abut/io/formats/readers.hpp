// One reader for each format. Each takes the file's bytes, and throws an `Error` that names the
// place and the cause.
#pragma once

#include <abut/clash/check.hpp>
#include <abut/io/model.hpp>
#include <abut/io/parse/file.hpp>

namespace abut::detail {

/// With `groups`, `g` starts a part as `o` does.
Model read_obj(std::string bytes, bool groups = false);
Model read_stl(std::string bytes);
Model read_ply(std::string bytes);
PointFile read_ply_points(std::string bytes);
Model read_off(std::string bytes);
Model read_3mf(std::string bytes);

/// glTF or GLB. Its buffers are found relative to `folder`.
Model read_gltf(std::string bytes, const std::filesystem::path& folder);

/// COLLADA and FBX.
Model read_with_assimp(std::string bytes, bool is_collada);

/// Adds "#2", "#3" and so on to repeats.
void make_names_unique(std::vector<Part>& parts);

/// `index` as one of `vertex_count` vertices that are numbered from 0.
inline std::int32_t checked_index(std::int64_t index, std::size_t vertex_count) {
  if (index >= 0 && static_cast<std::size_t>(index) < vertex_count) {
    return static_cast<std::int32_t>(index);
  }
  throw Error("vertex index " + std::to_string(index) + " is out of range for " +
              std::to_string(vertex_count) + " vertices");
}

}  // namespace abut::detail
