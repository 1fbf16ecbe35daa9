// The bounding volumes: `Aabb`, `Sphere`, `Box` and `Kdop`, in double. Each has `fit`, `merge`,
// `overlaps`, `distance_bound` and `volume`.
#pragma once

#include <abut/shapes/kdop.hpp>
#include <abut/shapes/measures.hpp>

#include <optional>
#include <string_view>

namespace abut {

/// The kind of bounding volume in a mesh's or a deformable's tree. It changes only the speed.
enum class VolumeKind : std::uint8_t {
  kAabb,    ///< axis-aligned boxes
  kSphere,  ///< spheres
  kBox,     ///< oriented boxes
  kKdop,    ///< k-DOPs of 18 planes
};

/// The name of a kind of volume: "aabb", "sphere", "box" or "kdop".
constexpr const char* to_string(VolumeKind kind) {
  return std::array{"aabb", "sphere", "box", "kdop"}[static_cast<int>(kind)];
}

/// For the library's own use.
#define ABUT_VOLUMES(Case)                                                                \
  Case(Aabb<double>) Case(Sphere<double>) Case(Box<double>) Case(Kdop<14>) Case(Kdop<18>) \
      Case(Kdop<26>)

namespace detail {
template <class T, class... Others>
inline constexpr bool kIsAmong = (std::is_same_v<T, Others> || ...);
}

#define ABUT_CASE(V) , V
/// A type that `fit`, `overlaps`, `distance_bound` and `Bvh` take: `Aabb<double>`,
/// `Sphere<double>`, `Box<double>`, `Kdop<14>`, `Kdop<18>` or `Kdop<26>`.
template <class T>
concept BoundingVolume = detail::kIsAmong<T ABUT_VOLUMES(ABUT_CASE)>;
#undef ABUT_CASE

/// A bounding volume around `points`. It is the smallest, except for a `Box`: that follows the
/// principal axes of the surface of their hull, or its largest face, so it does not matter how
/// densely each part is sampled. Throws `Error` if there is no point, or one is not finite.
template <BoundingVolume Volume>
Volume fit(std::span<const Vec3<double>> points);

/// The smallest sphere around two others.
Sphere<double> merge(const Sphere<double>& a, const Sphere<double>& b);
/// An oriented box around two others, which need not be the smallest.
Box<double> merge(const Box<double>& a, const Box<double>& b);

/// Whether two volumes touch or overlap. Two k-DOPs count as doing so unless one of their
/// directions parts them.
template <BoundingVolume Volume>
bool overlaps(const Volume& a, const Volume& b);

/// A lower bound on the distance between two volumes, which is never negative.
template <BoundingVolume Volume>
double distance_bound(const Volume& a, const Volume& b);

/// The volume between a k-DOP's planes.
template <int K>
double volume(const Kdop<K>& dop);

namespace detail {

inline std::optional<VolumeKind> volume_kind_called(std::string_view name) {
  for (const VolumeKind kind :
       {VolumeKind::kAabb, VolumeKind::kSphere, VolumeKind::kBox, VolumeKind::kKdop}) {
    if (name == to_string(kind)) return kind;
  }
  return {};
}

/// The smallest box along `axes` around `points`.
Box<double> box_along(const Mat3<double>& axes, std::span<const Vec3<double>> points);

inline Vec3<double> box_corner(const Box<double>& box, int corner) {
  const Vec3<double> signs = {(corner & 1) * 2.0 - 1, (corner & 2) - 1.0, (corner & 4) / 2.0 - 1};
  return box.center + box.axes * times(box.half_extents, signs);
}

}  // namespace detail
}  // namespace abut
