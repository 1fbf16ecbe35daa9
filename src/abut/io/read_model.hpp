// From a file's name to its reader.
#pragma once

#include <abut/io/load.hpp>
#include <abut/io/model.hpp>

namespace abut::detail {

/// Any file but a scene file.
Model read_model(const std::filesystem::path& path, const ReadOptions& options,
                 Polygons polygons = Polygons::kMended);

/// All its triangles.
Geometry read_geometry(const std::filesystem::path& path, const ReadOptions& options = {},
                       Polygons polygons = Polygons::kMended);

PointFile read_points(const std::filesystem::path& path);

/// Whether its extension is that of a file that a reader might open.
bool may_be_input(const std::filesystem::path& path);

}  // namespace abut::detail
