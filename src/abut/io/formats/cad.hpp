// STEP and IFC, which hold curved surfaces. The Python package tessellates them.
#pragma once

#include <abut/io/formats/readers.hpp>

namespace abut::detail {

enum class CadFormat : std::uint8_t { kStep, kIfc };

/// `deflection` is in the unit that the file is read in.
using CadReader = Model (*)(const std::filesystem::path& path, CadFormat format,
                            std::optional<double> deflection);

/// The Python package sets it as it is imported. Until then it says how to install that.
extern CadReader cad_reader;

/// The error for a format whose extra is not installed.
[[noreturn]] void refuse_without_extra(CadFormat format);

}  // namespace abut::detail
