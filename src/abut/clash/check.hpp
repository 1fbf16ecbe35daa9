// The assembly check: which parts collide, touch or come too close.
#pragma once

#include <abut/query/shape.hpp>

#include <functional>
#include <string>
#include <tuple>

namespace abut {

struct Part {
  std::string name;
  Shape shape;
  /// Its place in the file's hierarchy, with "/" between the levels; its IFC GlobalId; and its IFC
  /// class. Each is empty where the file has none.
  std::string path = {};
  std::string id = {};
  std::string type = {};
  /// What its numbers measure: "um", "mm", "cm", "dm", "m", "km", "in", "ft", "yd", or a length in
  /// metres such as "0.5 m". Empty if that is not known.
  std::string unit = {};
  /// How far the rounding of its file's numbers may have moved its surface.
  double rounding = 0;
  /// How far its triangles may lie from the curved surface that they stand for.
  double deflection = 0;

  /// A part unpacks as `[name, shape]`.
  template <std::size_t kIndex>
  auto& get() {
    return std::get<kIndex>(std::tie(name, shape));
  }
  template <std::size_t kIndex>
  const auto& get() const {
    return std::get<kIndex>(std::tie(name, shape));
  }
};

/// How the check sees a part.
enum class Treatment : std::uint8_t {
  kSolid,           ///< a closed mesh, or a shape with volume
  kSolidByWinding,  ///< a mesh with cracks or holes that still encloses a region
  kSurface,         ///< a sheet, or a shape with no volume
};

/// From worst to mildest. A pair has the first of inside, penetrating, touching and close that
/// fits.
enum class Status : std::uint8_t {
  kInside,  ///< `a`, or a piece of it, lies in `b`, and their surfaces are more than `touch` apart
  kPenetrating,  ///< the overlap is above `touch`
  kSelf,         ///< the part `a`, which is also `b`, passes through itself
  kClose,        ///< the gap is above `touch`, and at most the clearance
  kTouching,     ///< the gap is at most `touch`
};

/// "solid", "solid_by_winding" or "surface".
const char* to_string(Treatment treatment);
/// "inside", "penetrating", "self", "close" or "touching".
const char* to_string(Status status);

/// How thickly two shapes overlap.
///
/// For two solids, it is the diameter of the largest ball inside both. For a surface and a solid,
/// it is how far the surface reaches inside. For two surfaces, it is about how far one must move to
/// come free. A compound gives the most of any one child.
struct Overlap {
  /// At most 5% below the true value, unless both are at most `touch`.
  double thickness = 0;
  /// Of that ball. It has a meaning only if the thickness is not 0.
  Vec3<double> center = {};
  /// False if the search was cut short, so that the true value may be larger.
  bool converged = true;
};

struct OverlapOptions {
  /// Overlaps up to this are not measured closely. By default, 1e-5 of the size of the shapes.
  std::optional<double> touch = {};
};

/// Meshes are treated as `check` treats them.
Overlap overlap(const Shape& a, const Shape& b, const OverlapOptions& options = {});

struct Finding {
  /// Indices of the two parts.
  std::int32_t a = 0;
  std::int32_t b = 0;
  Status status = Status::kClose;
  /// The gap, or 0.
  double distance = 0;
  /// The nearest points; or, where the parts meet, the deepest ones or one that is in both.
  Vec3<double> point_a = {};
  Vec3<double> point_b = {};
  /// If it has not converged, the pair is penetrating. If it is 0, its centre is between the
  /// points.
  Overlap overlap = {};
  /// For `kSelf`: how many pairs of triangles meet.
  std::size_t triangle_pairs = 0;
};

struct CheckOptions {
  double clearance = 0;
  /// Gaps and overlaps up to this are touching. By default, about 1e-5 of the size of the model.
  std::optional<double> touch = {};
  /// Whether to check each mesh against itself too.
  bool self = false;
  /// Pairs of indices for which it is true are left out. Any thread may call these two.
  std::function<bool(std::int32_t, std::int32_t)> ignore = {};
  std::function<void(std::size_t done, std::size_t total)> progress = {};
  Executor* executor = nullptr;
  QueryStats* stats = nullptr;
  /// Further parts. With them, only pairs with one part from each side are checked. Their indices
  /// follow those of the other parts.
  std::optional<std::span<const Part>> against = {};
};

struct CheckReport {
  double clearance = 0;
  double touch = 0;
  /// One for each part.
  std::vector<Treatment> treatments;
  /// By status, then the thickest or nearest first, then by index.
  std::vector<Finding> findings;
  /// Of all its lengths, as `Part::unit` has it: that of the first part that has one.
  std::string unit = {};
  /// Sentences on why the findings may mislead.
  std::vector<std::string> warnings = {};
};

/// Parts in different units are brought to that of the first.
CheckReport check(std::span<const Part> parts, const CheckOptions& options = {});

}  // namespace abut

template <>
struct std::tuple_size<abut::Part> : std::integral_constant<std::size_t, 2> {};
template <std::size_t kIndex>
struct std::tuple_element<kIndex, abut::Part>
    : std::tuple_element<kIndex, std::tuple<std::string, abut::Shape>> {};
