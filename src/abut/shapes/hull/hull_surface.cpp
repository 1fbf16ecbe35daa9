#include <abut/math/mat3.hpp>
#include <abut/math/predicates.hpp>
#include <abut/math/tolerances.hpp>
#include <abut/runtime/error.hpp>
#include <abut/shapes/hull/hull_surface.hpp>

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>

namespace abut::detail {
namespace {

/// The directions in which the points spread, widest first, and how far.
struct PointSpread {
  int dimension = 0;
  std::int32_t ends[2] = {0, 0};  // the two that are farthest apart along the first axis
  Mat3<double> axes;
  Point3 widths;
};

PointSpread find_spread(std::span<const Point3> points) {
  PointSpread spread;
  const auto across = [&](Point3 v) {
    // Twice, so that what is left of a nearly parallel vector is still perpendicular.
    for (int k = 0; k < 2 * spread.dimension; ++k) {
      v -= spread.axes[k % spread.dimension] * dot(v, spread.axes[k % spread.dimension]);
    }
    return v;
  };
  const auto farthest_from = [&](const Point3& origin) {
    const auto nearer = [&](const Point3& p, const Point3& q) {
      return squared_norm(across(p - origin)) < squared_norm(across(q - origin));
    };
    return static_cast<std::int32_t>(std::max_element(points.begin(), points.end(), nearer) -
                                     points.begin());
  };
  spread.ends[0] = farthest_from(points[0]);
  const Point3& origin = points[spread.ends[0]];
  spread.ends[1] = farthest_from(origin);
  for (; spread.dimension < 3; ++spread.dimension) {
    const Point3 rest = across(points[farthest_from(origin)] - origin);
    if (norm(rest) <= kFlatHull * spread.widths.x) break;
    spread.axes[spread.dimension] = normalized(rest);
    spread.widths[spread.dimension] = norm(rest);
  }
  spread.axes.z = cross(spread.axes.x, spread.axes.y);
  return spread;
}

/// Qhull has to be given a stream for its messages. Where this cannot be opened, it takes stderr.
std::FILE* nowhere() {
#ifdef _WIN32
  static std::FILE* const kStream = std::fopen("NUL", "w");
#else
  static std::FILE* const kStream = std::fopen("/dev/null", "we");
#endif
  return kStream;
}

/// One run of Qhull, whose messages go nowhere.
class Qhull {
 public:
  Qhull() { qh_zero(&state_, nowhere()); }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int blocks = 0;
    int bytes = 0;
    qh_freeqhull(&state_, False);
    qh_memfreeshort(&state_, &blocks, &bytes);
  }

  /// Empty if Qhull fails.
  std::vector<Corners> triangles(std::vector<double> coordinates, std::string options) {
    const int count = static_cast<int>(coordinates.size() / 3);
    std::vector<Corners> found;
    if (qh_new_qhull(&state_, 3, count, coordinates.data(), False, options.data(), nullptr,
                     nowhere()) != 0) {
      return found;
    }
    for (const facetT* facet = state_.facet_list; facet->next != nullptr; facet = facet->next) {
      Corners& corners = found.emplace_back();
      for (int k = 0; k < 3; ++k) {
        corners[k] = qh_pointid(&state_, static_cast<vertexT*>(facet->vertices->e[k].p)->point);
      }
      if (facet->toporient != 0) std::swap(corners[0], corners[1]);
    }
    return found;
  }

 private:
  qhT state_;
};

std::vector<Corners> solid_triangles(std::span<const Point3> points, const PointSpread& spread) {
  // The points are stretched to one width along each axis, so that a thin hull is as easy as any.
  std::vector<double> coordinates;
  for (const Point3& point : points) {
    const Point3 local = along(spread.axes, point - points[spread.ends[0]]);
    for (int k = 0; k < 3; ++k) coordinates.push_back(local[k] / spread.widths[k]);
  }
  // Where nearly equal points defeat the merging of facets, Qhull can joggle them instead.
  for (const char* options : {"qhull Qt Pp", "qhull QJ Pp"}) {
    std::vector<Corners> triangles = Qhull().triangles(coordinates, options);
    if (!triangles.empty()) return triangles;
  }
  throw Error("Qhull could not find the hull of these " + std::to_string(points.size()) +
              " points");
}

std::vector<Corners> flat_triangles(const std::vector<std::int32_t>& ring) {
  std::vector<Corners> triangles;
  for (std::size_t k = 2; k < ring.size(); ++k) {
    triangles.push_back({ring[0], ring[k - 1], ring[k]});
    triangles.push_back({ring[0], ring[k], ring[k - 1]});
  }
  return triangles;
}

}  // namespace

HullSurface hull_surface(std::span<const Point3> points) {
  const PointSpread spread = find_spread(points);
  HullSurface surface = {spread.dimension, {}, {}};
  std::vector<bool> is_corner(points.size());
  if (spread.dimension == 3) {
    surface.triangles = solid_triangles(points, spread);
  } else if (spread.dimension == 2) {
    std::vector<std::int32_t> all(points.size());
    std::iota(all.begin(), all.end(), 0);
    surface.triangles = flat_triangles(convex_hull_2d(points, std::move(all), spread.axes.z));
  } else {
    is_corner[spread.ends[0]] = is_corner[spread.ends[spread.dimension]] = true;
  }
  for (const Corners& corners : surface.triangles) {
    for (const std::int32_t corner : corners) is_corner[corner] = true;
  }

  std::vector<std::int32_t> renumbered(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    renumbered[i] = static_cast<std::int32_t>(surface.vertices.size());
    if (is_corner[i]) surface.vertices.push_back(points[i]);
  }
  for (Corners& corners : surface.triangles) {
    for (std::int32_t& corner : corners) corner = renumbered[corner];
  }
  return surface;
}

}  // namespace abut::detail
