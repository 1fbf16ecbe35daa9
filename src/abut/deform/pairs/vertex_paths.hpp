// A deformable's vertices over a step: as they were given, and in `float` for the filters.
#pragma once

#include <abut/deform/actor.hpp>

namespace abut::detail {

/// A vertex, measured from its body's centre, and then its thickness.
using RoundedVertex = Lanes<float, 4>;

/// Eight vertices.
struct VertexLanes {
  Vec3<Floats> points;
  Floats thickness;

  /// Lane `i` has the vertex `index(i)`.
  template <class Index>
  static ABUT_INLINE VertexLanes gather(const RoundedVertex* vertices, const Index& index) {
    Floats columns[4];
    Floats::transpose([&](int lane) ABUT_LAMBDA { return vertices[index(lane)]; }, columns);
    return {{columns[0], columns[1], columns[2]}, columns[3]};
  }
};

struct VertexPaths {
  /// Checks where the actor's vertices go.
  VertexPaths(const Actor& actor, Executor* executor);
  /// Vertices that stay within `extent`.
  VertexPaths(const DeformableTopology& connections, std::span<const Vec3<double>> points,
              const Aabb<double>& extent, Executor* executor);

  const DeformableTopology& topology;
  std::span<const Vec3<double>> start;
  std::span<const Vec3<double>> end;
  /// Around all vertices throughout the step, with no thickness.
  Aabb<double> swept;
  Vec3<double> center;
  /// How far from the centre the body reaches at the start, and throughout the step.
  double start_radius;
  double radius;
  /// The mean of the squared lengths of the paths.
  double travel2 = 0;

  bool moves() const { return !rounded_end_.empty(); }
  const RoundedVertex* rounded_start() const { return rounded_start_.data(); }
  const RoundedVertex* rounded_end() const {
    return moves() ? rounded_end_.data() : rounded_start();
  }

  Triangle<double> at_start(const Corners& c) const {
    return {start[c[0]], start[c[1]], start[c[2]]};
  }
  Triangle<double> at_end(const Corners& c) const { return {end[c[0]], end[c[1]], end[c[2]]}; }

 private:
  Buffer<RoundedVertex> rounded(std::span<const Vec3<double>> points, Executor* executor) const;
  double reach_of(const Aabb<double>& extent) const;

  Buffer<RoundedVertex> rounded_start_;
  Buffer<RoundedVertex> rounded_end_;
};

}  // namespace abut::detail
