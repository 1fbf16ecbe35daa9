// The assembly check: which parts collide, touch or come too close.
#pragma once

#include <abut/query/shape.hpp>

#include <functional>
#include <string>
#include <tuple>

namespace abut {

/// A named shape of an assembly, as `load_parts` gives it and `check` takes it. A part unpacks as
/// `auto [name, shape]`.
struct Part {
  std::string name;
  /// The part's geometry, placed in the assembly's frame.
  Shape shape;
  /// The part's place in the file's hierarchy, with `/` between the levels. Empty if the file has
  /// none.
  std::string path = {};
  /// The part's IFC GlobalId, or empty.
  std::string id = {};
  /// The part's IFC class, or empty.
  std::string type = {};
  /// The unit of the part's coordinates: "um", "mm", "cm", "dm", "m", "km", "in", "ft", "yd", or a
  /// length in metres such as "0.5 m". Empty if that is not known.
  std::string unit = {};
  /// The distance by which the rounding of the file's numbers may have moved the part's surface.
  double rounding = 0;
  /// The distance by which the part's triangles may miss the curved surface that they stand for.
  double deflection = 0;

  /// The name for the index 0 and the shape for 1, so that structured bindings work.
  template <std::size_t kIndex>
  auto& get() {
    return std::get<kIndex>(std::tie(name, shape));
  }
  template <std::size_t kIndex>
  const auto& get() const {
    return std::get<kIndex>(std::tie(name, shape));
  }
};

/// The way in which `check` treats a part: as a solid or as a surface.
enum class Treatment : std::uint8_t {
  kSolid,           ///< a closed mesh, or a shape with volume
  kSolidByWinding,  ///< a mesh with cracks or holes that still encloses a region
  kSurface,         ///< a sheet, or a shape with no volume
};

/// What `check` found about a pair of parts, from worst to mildest. A pair has the first of inside,
/// penetrating, touching and close that fits. `touch` is the tolerance `CheckReport::touch`.
enum class Status : std::uint8_t {
  kInside,  ///< `a`, or a piece of it, lies in `b`, and their surfaces are more than `touch` apart
  kPenetrating,  ///< the overlap is above `touch`
  kSelf,         ///< the part `a`, which is also `b`, passes through itself
  kClose,        ///< the gap is above `touch`, and at most the clearance
  kTouching,     ///< the gap is at most `touch`
};

/// The name of a treatment in reports: "solid", "solid_by_winding" or "surface".
const char* to_string(Treatment treatment);
/// The name of a status in reports: "inside", "penetrating", "self", "close" or "touching".
const char* to_string(Status status);

/// How thickly two shapes overlap.
///
/// For two solids, it is the diameter of the largest ball inside both. For a surface and a solid,
/// it is how far the surface reaches inside. For two surfaces, it is about how far one must move to
/// come free. A compound gives the most of any one child.
struct Overlap {
  /// The overlap, as a length. It is at most 5% below the true value, unless both are at most the
  /// touch tolerance.
  double thickness = 0;
  /// The place of the overlap: for two solids, the centre of the largest ball inside both. It has a
  /// meaning only if the thickness is not 0.
  Vec3<double> center = {};
  /// False if the search was cut short, so that the true value may be larger.
  bool converged = true;
};

/// Options for `overlap`.
struct OverlapOptions {
  /// The touch tolerance: overlaps up to this are not measured closely. By default, about 1e-5 of
  /// the size of the shapes.
  std::optional<double> touch = {};
};

/// How thickly two shapes overlap, with a thickness of 0 if they are apart. A mesh counts as a
/// solid or a surface as it does in `check`; see `Treatment`.
Overlap overlap(const Shape& a, const Shape& b, const OverlapOptions& options = {});

/// A pair of parts that `check` reports, or one part that passes through itself.
struct Finding {
  /// The index of the first part. For `Status::kInside`, this is the inner one.
  std::int32_t a = 0;
  /// The index of the second part.
  std::int32_t b = 0;
  Status status = Status::kClose;
  /// The gap between the parts, or 0 if they meet.
  double distance = 0;
  /// The witness point on part `a`: the nearest to `b`; or, where the parts meet, the deepest or
  /// one that is in both.
  Vec3<double> point_a = {};
  /// The witness point on part `b`: the nearest to `a`; or, where the parts meet, the deepest or
  /// one that is in both.
  Vec3<double> point_b = {};
  /// How thickly the parts overlap. A search that has not converged counts as penetrating. With a
  /// thickness of 0, the centre is midway between the witness points.
  Overlap overlap = {};
  /// The number of pairs of triangles that meet, for `Status::kSelf`. Otherwise 0.
  std::size_t triangle_pairs = 0;
};

/// Options for `check`.
struct CheckOptions {
  /// The largest gap to report, as `Status::kClose`.
  double clearance = 0;
  /// The touch tolerance: gaps and overlaps up to this are touching. By default, about 1e-5 of the
  /// size of the model, or more where the parts' `rounding` or `deflection` needs it.
  std::optional<double> touch = {};
  /// Whether to check each mesh against itself too.
  bool self = false;
  /// A filter on the indices of two parts, which returns true to leave the pair out. With `self`,
  /// it is also asked about each part with itself. Any thread may call it.
  std::function<bool(std::int32_t, std::int32_t)> ignore = {};
  /// A callback that is told how many of the candidate pairs have been checked. Any thread may call
  /// it.
  std::function<void(std::size_t done, std::size_t total)> progress = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// Counters that the check adds its tests to, or null.
  QueryStats* stats = nullptr;
  /// A second list of parts. With it, only pairs with one part from each list are checked. Its
  /// indices follow those of the first list.
  std::optional<std::span<const Part>> against = {};
};

/// The result of `check`.
struct CheckReport {
  /// The clearance that was used.
  double clearance = 0;
  /// The touch tolerance that was used, whether it was given or chosen by default.
  double touch = 0;
  /// The treatment of each part, with those of `CheckOptions::against` last.
  std::vector<Treatment> treatments;
  /// The findings, sorted by status, then the thickest or nearest first, then by index.
  std::vector<Finding> findings;
  /// The unit of all lengths in the report, spelled as in `Part::unit`. It is that of the first
  /// part that has one.
  std::string unit = {};
  /// Sentences on why the findings may mislead.
  std::vector<std::string> warnings = {};
};

/// Finds the parts of an assembly that collide, touch or come too close. Parts in different units
/// are brought to the unit of the first that has one.
CheckReport check(std::span<const Part> parts, const CheckOptions& options = {});

}  // namespace abut

template <>
struct std::tuple_size<abut::Part> : std::integral_constant<std::size_t, 2> {};
template <std::size_t kIndex>
struct std::tuple_element<kIndex, abut::Part>
    : std::tuple_element<kIndex, std::tuple<std::string, abut::Shape>> {};
