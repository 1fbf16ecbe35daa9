#pragma once

#include <abut/mesh/rigid/triangle_bvh.hpp>
#include <abut/mesh/solid/convexity.hpp>
#include <abut/mesh/solid/creases.hpp>
#include <abut/mesh/solid/shells.hpp>
#include <abut/mesh/solid/solid.hpp>
#include <abut/runtime/lazy.hpp>

namespace abut::detail {

/// What a `Mesh` shares among its copies. Whatever only solids need is worked out on first use.
class MeshData : public TriangleBvh {
 public:
  MeshData(std::vector<Vec3<double>> points, std::vector<Corners> corners,
           const MeshOptions& options)
      : TriangleBvh(std::move(points), std::move(corners), options.volume, options.executor),
        one_sided(options.one_sided),
        solid_(options.solid) {}

  bool one_sided;

  const Shells& shells() const {
    return shells_.get([&] { return find_shells(vertices, triangles); });
  }

  const Solid& solid() const {
    return inside_.get([&] { return Solid(*this, shells(), solid_ == true); });
  }

  const Adjacency& adjacency() const {
    return adjacency_.get([&] { return Adjacency(*this, is_solid() ? &solid() : nullptr); });
  }

  const Creases& creases() const {
    return creases_.get([&] { return Creases(*this, adjacency(), is_solid()); });
  }

  /// The hull that it fills, if it is a convex solid.
  const std::optional<ConvexHull>& convex_equal() const {
    return hull_.get(
        [&] { return is_solid() && shells().closed ? filled_hull(*this) : std::nullopt; });
  }

  std::optional<bool> requested_solid() const { return solid_; }
  bool may_be_solid() const { return solid_.value_or(true); }
  bool is_solid() const { return solid_ ? *solid_ : shells().closed; }

  std::size_t memory() const {
    const auto of = [](const auto& lazy) {
      return lazy.peek() != nullptr ? lazy.peek()->memory() : 0;
    };
    return TriangleBvh::memory() + of(shells_) + of(adjacency_) + of(creases_);
  }

 private:
  std::optional<bool> solid_;
  Lazy<Shells> shells_;
  Lazy<Solid> inside_;
  Lazy<Adjacency> adjacency_;
  Lazy<Creases> creases_;
  Lazy<std::optional<ConvexHull>> hull_;
};

}  // namespace abut::detail
