// Scene files, and shapes written as they are there. docs/files.md describes them.
#pragma once

#include <abut/io/load.hpp>

namespace abut::detail {

/// Mesh files are found relative to `folder`.
std::vector<Part> read_scene(std::string bytes, const std::filesystem::path& folder,
                             const MeshOptions& options, const ReadOptions& reading = {});

}  // namespace abut::detail
