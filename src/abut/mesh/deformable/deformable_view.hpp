// A deformable without its trees, for code that is built without the SIMD library.
#pragma once

#include <abut/mesh/deformable/deformable_topology.hpp>

namespace abut::detail {

struct DeformableView {
  const DeformableTopology& topology;
  std::span<const Vec3<double>> vertices;
};

DeformableView view_of(const DeformableData& body);

}  // namespace abut::detail
