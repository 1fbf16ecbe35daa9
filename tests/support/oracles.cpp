#include "support/oracles.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <numbers>

namespace abut::test {
namespace {

using Exact = std::array<mpq_class, 3>;
using Long = Vec3<long double>;

Exact minus(const V& a, const V& b) {
  return {mpq_class(a.x) - b.x, mpq_class(a.y) - b.y, mpq_class(a.z) - b.z};
}

Exact exact_cross(const Exact& a, const Exact& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

mpq_class exact_dot(const Exact& a, const Exact& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Exact exact_normal(const T& t) { return exact_cross(minus(t.b, t.a), minus(t.c, t.a)); }

Long widen(const V& v) { return cast<long double>(v); }

long double length(const Long& v) { return std::sqrt(dot(v, v)); }

long double segment_distance(const Long& point, const Long& a, const Long& b) {
  const long double t = a == b ? 0 : dot(point - a, b - a) / dot(b - a, b - a);
  return length(a + (b - a) * std::clamp(t, 0.0L, 1.0L) - point);
}

}  // namespace

int exact_orient3d(const V& a, const V& b, const V& c, const V& d) {
  return sgn(exact_dot(exact_normal({a, b, c}), minus(d, a)));
}

int exact_orient2d(const V& a, const V& b, const V& c, int axis) {
  return sgn(exact_normal({a, b, c})[axis]);
}

// Separating axes. Growing one triangle by a vanishing cube makes the list complete even for
// degenerate triangles, and adds the coordinate axes to the edges.
bool exactly_meet(const T& s, const T& t) {
  for (int k = 0; k < 3; ++k) {
    if (std::min({s.a[k], s.b[k], s.c[k]}) > std::max({t.a[k], t.b[k], t.c[k]})) return false;
    if (std::min({t.a[k], t.b[k], t.c[k]}) > std::max({s.a[k], s.b[k], s.c[k]})) return false;
  }
  std::vector<Exact> edges;
  std::vector<Exact> differences;
  for (int i = 0; i < 3; ++i) {
    edges.push_back(minus(s[i], s[(i + 1) % 3]));
    edges.push_back(minus(t[i], t[(i + 1) % 3]));
    for (int j = 0; j < 3; ++j) differences.push_back(minus(s[i], t[j]));
  }
  edges.insert(edges.end(), {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Exact axis = exact_cross(edges[i], edges[j]);
      const int side = sgn(exact_dot(axis, differences[0]));
      const auto same_side = [&](const Exact& d) { return sgn(exact_dot(axis, d)) == side; };
      if (side != 0 && std::all_of(differences.begin(), differences.end(), same_side)) return false;
    }
  }
  return true;
}

bool exactly_self_intersect(const T& s, const T& t) {
  if (exact_normal(s) == Exact{} || exact_normal(t) == Exact{}) return false;
  const auto part = [](const T& own, const T& other, bool shared) {
    std::vector<V> corners;
    for (int k = 0; k < 3; ++k) {
      if ((own[k] == other.a || own[k] == other.b || own[k] == other.c) == shared) {
        corners.push_back(own[k]);
      }
    }
    return corners;
  };
  const std::vector<V> shared = part(s, t, true);
  const std::vector<V> p = part(s, t, false);
  const std::vector<V> q = part(t, s, false);
  if (shared.empty()) return exactly_meet(s, t);
  if (shared.size() == 1) {
    return exactly_meet({p[0], p[1], p[1]}, t) || exactly_meet({q[0], q[1], q[1]}, s);
  }
  if (shared.size() == 3) return true;
  return exact_orient3d(shared[0], shared[1], p[0], q[0]) == 0 &&
         exact_dot(exact_normal({shared[0], shared[1], p[0]}),
                   exact_normal({shared[0], shared[1], q[0]})) > 0;
}

double point_distance(const V& point, const T& t) {
  const Long p = widen(point);
  Long normal = cross(widen(t.b) - widen(t.a), widen(t.c) - widen(t.a));
  if (length(normal) < 1e-3 * norm(t.b - t.a) * norm(t.c - t.a)) {  // a sliver's is mostly rounding
    const Exact exact = exact_normal(t);
    normal = {exact[0].get_d(), exact[1].get_d(), exact[2].get_d()};
  }
  long double best = kInf;
  bool over_face = true;
  for (int k = 0; k < 3; ++k) {
    const Long from = widen(t[k]);
    const Long to = widen(t[(k + 1) % 3]);
    best = std::min(best, segment_distance(p, from, to));
    over_face &= dot(cross(to - from, p - from), normal) > 0;
  }
  if (over_face) best = std::abs(dot(p - widen(t.a), normal)) / length(normal);
  return static_cast<double>(best);
}

double triangle_distance(const T& s, const T& t) {
  double best = kInf;
  for (int i = 0; i < 3; ++i) {
    best = std::min({best, point_distance(s[i], t), point_distance(t[i], s)});
    for (int j = 0; j < 3; ++j) {
      const Long e = widen(s[(i + 1) % 3]) - widen(s[i]);
      const Long f = widen(t[(j + 1) % 3]) - widen(t[j]);
      const Long between = widen(t[j]) - widen(s[i]);
      const Long normal = cross(e, f);
      const long double u = dot(cross(between, f), normal) / dot(normal, normal);
      if (u >= 0 && u <= 1) {
        const long double gap = segment_distance(widen(s[i]) + e * u, widen(t[j]), widen(t[j]) + f);
        best = std::min(best, static_cast<double>(gap));
      }
    }
  }
  return best;
}

double ray_distance(const Ray<double>& ray, const T& t) {
  const Long e = widen(t.b) - widen(t.a);
  const Long f = widen(t.c) - widen(t.a);
  const Long offset = widen(ray.origin) - widen(t.a);
  const Long direction = widen(ray.direction);
  const long double volume = dot(cross(direction, f), e);
  const long double u = dot(cross(direction, f), offset) / volume;
  const long double v = dot(cross(offset, e), direction) / volume;
  const long double time = dot(cross(offset, e), f) / volume;
  return u >= 0 && v >= 0 && u + v <= 1 && time >= 0 ? static_cast<double>(time) : kInf;
}

double solid_angle_share(const V& point, const T& t) {
  const V a = normalized(t.a - point);
  const V b = normalized(t.b - point);
  const V c = normalized(t.c - point);
  return std::atan2(dot(cross(a, b), c), 1 + dot(a, b) + dot(b, c) + dot(c, a)) /
         (2 * std::numbers::pi);
}

}  // namespace abut::test
