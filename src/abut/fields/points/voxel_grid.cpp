#include <abut/bvh/volumes/box_path.hpp>
#include <abut/fields/points/voxel_grid.hpp>

namespace abut::detail {
namespace {

constexpr int kTrianglesPerHalf = VoxelGrid::kTrianglesPerCell / 2;

PointTree tree_over_boundary(const VoxelCells& cells, Executor* executor) {
  Buffer<Vec3<double>> centers = large_buffer<Vec3<double>>(cells.count());
  parallel_each(executor, centers.size(), PointSurvey::kPointsPerTask, [&](std::int32_t cell) {
    centers[cell] = cells.open_faces(cell) != 0 ? cells.center(cell) : uniform(kInfinity<double>);
  });
  return {centers, survey_points<double>(centers, {true, executor}), cells.size / 2, executor};
}

}  // namespace

VoxelGrid::VoxelGrid(VoxelCells occupied, Executor* executor)
    : cells(std::move(occupied)), tree(tree_over_boundary(cells, executor)), halves_{} {
  extent = tree.extent;
  for (int half = 0; half < 2; ++half) {
    halves_[half].radius = static_cast<float>(cells.size);
    for (int lane = 0; lane < kWidth; ++lane) {
      const Triangle<int>& steps =
          kCubeTriangles[half * kTrianglesPerHalf + lane % kTrianglesPerHalf];
      set_lane(halves_[half].triangles, lane, map_corners(steps, [&](const Vec3<int>& step) {
                 return vertex(uniform(-0.5), step);
               }));
    }
  }
}

Triangle<double> VoxelGrid::triangle(std::int32_t index) const {
  const Vec3<double> place = cells.place(index / kTrianglesPerCell);
  return map_corners(kCubeTriangles[index % kTrianglesPerCell],
                     [&](const Vec3<int>& step) ABUT_LAMBDA { return vertex(place, step); });
}

bool VoxelGrid::walk(const Aabb<float>& /*region*/, LeafSearch& search) const {
  std::uint64_t taken = 0;
  std::array<TriangleLeaf, 2> halves = halves_;
  const auto keys = [&](const Aabb<Floats>& boxes, unsigned lanes) {
    return search.keys(boxes, lanes);
  };
  const auto take = [&](std::int32_t cell) {
    poll_interrupt_at(taken++);
    const unsigned open = cells.open_faces(cell);
    for (int half = 0; half < 2 && search.limit != kStop; ++half) {
      const unsigned faces = open >> 3 * half;
      TriangleLeaf& leaf = halves[half];
      leaf.origin = cells.center(cell);
      leaf.used = 3 * ((faces & 1) | (faces & 2) << 1 | (faces & 4) << 2);
      if (leaf.used != 0)
        search.take(leaf, Ints::indices() + (cell * kTrianglesPerCell + half * kTrianglesPerHalf));
    }
  };
  tree.descend(search.limit, keys, [&](int leaf) {
    const auto [items, used] = tree.leaf_pieces(leaf);
    for_each_below<true>(keys(tree.piece_boxes(leaf), used), used, search.limit,
                         [&, &own = items](int lane) { take(own[lane]); });
  });
  return true;
}

void VoxelGrid::search_ray(const RoundedRay& region, const Collector& collector,
                           CandidateTest test) const {
  const BoxPath ray(region.ray, uniform(region.radius),
                    2 * (sum_norm(extent.center) + extent.radius));
  detail::search_ray(tree, region, collector, [&](std::int32_t cell) {
    const Vec3<double> place = cells.place(cell);
    const Aabb<double> cube = {vertex(place, {}), vertex(place, {1, 1, 1})};
    const TimeSpan within = ray.clip({}, cube);
    for (const int face : LanesOf(within ? cells.open_faces(cell) : 0)) {
      const double plane = (face < 3 ? cube.min : cube.max)[face % 3];
      const TimeSpan on_face = ray.clip(within, face % 3, plane, plane);
      for (int half = 0; half < 2 && on_face && on_face.enter <= collector.bound(); ++half)
        test(cell * kTrianglesPerCell + 2 * face + half);
    }
  });
}

}  // namespace abut::detail
