#pragma once

#include "workloads.hpp"

namespace bench {

// For peers that leave the triangle test to the user. Plain doubles; coplanar pairs miss.
using Triangle = std::array<Point, 3>;

inline Triangle triangle(const Point* v, const Face& f) { return {v[f[0]], v[f[1]], v[f[2]]}; }

inline bool triangles_cross(const Triangle& s, const Triangle& t) {
  const auto above = [](const Point& a, const Point& b, const Point& c, const Point& d) {
    double u[3], v[3], w[3];
    for (int k = 0; k < 3; ++k)
      u[k] = double(b[k]) - a[k], v[k] = double(c[k]) - a[k], w[k] = double(d[k]) - a[k];
    return (u[1] * v[2] - u[2] * v[1]) * w[0] + (u[2] * v[0] - u[0] * v[2]) * w[1] +
               (u[0] * v[1] - u[1] * v[0]) * w[2] >
           0;
  };
  const auto sides = [&](const Triangle& plane, const Triangle& p) {
    int mask = 0;
    for (int k = 0; k < 3; ++k) mask |= above(plane[0], plane[1], plane[2], p[k]) << k;
    return mask;
  };
  const auto pierces = [&](const Triangle& p, int mask, const Triangle& q) {
    for (int i = 0, j = 2; i < 3; j = i++) {
      if ((mask >> i & 1) == (mask >> j & 1)) continue;
      const bool side = above(p[i], p[j], q[0], q[1]);
      if (side == above(p[i], p[j], q[1], q[2]) && side == above(p[i], p[j], q[2], q[0]))
        return true;
    }
    return false;
  };
  const int s_sides = sides(t, s);
  if (s_sides % 7 == 0) return false;
  const int t_sides = sides(s, t);
  return t_sides % 7 != 0 && (pierces(s, s_sides, t) || pierces(t, t_sides, s));
}

}  // namespace bench
