// Height fields, point clouds and voxels.
#include "common.hpp"

#include <array>

namespace user {
namespace {

TEST(Terrain, HeightFields) {
  const HeightField flat(std::vector(6, 1.0), 2, 3, {.spacing = {1, 2}});
  EXPECT_EQ(std::pair(flat.rows(), flat.columns()), (std::pair<std::size_t, std::size_t>(2, 3)));
  EXPECT_EQ(flat.spacing(), (std::array{1.0, 2.0}));
  EXPECT_FALSE(flat.has_holes());
  EXPECT_GT(flat.memory(), 0U);
  EXPECT_CLOSE(raycast(flat, kDownward).t, 4);

  const GridRectangle one = {.row = 0, .column = 1, .rows = 1, .columns = 1};
  const std::vector<std::uint8_t> holes = {1, 0};
  EXPECT_EQ(flat.with_heights(one, std::vector{3.0}).height(0, 1), 3);
  EXPECT_TRUE(flat.with_holes(one, std::span(holes).first(1)).is_hole(0, 1));
  EXPECT_FALSE(raycast(HeightField(std::vector(6, 1.0F), 2, 3, {.holes = holes}), kDownward).hit);
}

TEST(Terrain, CloudsAndVoxels) {
  const std::vector<Vector> points = {{kEndless, 0, 0}, {0.5, 0.25, -0.5}};
  const std::vector<Vec3<float>> floats = {{0.5F, 0.25F, -0.5F}};
  const PointCloud cloud(points, 0.5, {.drop_nan = true});
  EXPECT_EQ(listed(cloud.points()), points);
  EXPECT_EQ(cloud.radius(), 0.5);
  EXPECT_EQ(cloud.dropped(), 1U);
  EXPECT_GT(cloud.memory(), 0U);
  EXPECT_EQ(raycast(cloud, kDownward).child, 1);
  EXPECT_CLOSE(raycast(PointCloud(floats, 0.5), kDownward).t, 5);

  const Voxels voxels(points, 2, {.drop_nan = true});
  EXPECT_EQ(voxels.size(), 2);
  EXPECT_EQ(voxels.cell_count(), 1U);
  EXPECT_EQ(voxels.cell(0), (std::array<std::int64_t, 3>{0, 0, -1}));
  EXPECT_GT(voxels.memory(), 0U);
  EXPECT_CLOSE(raycast(Voxels(floats, 2), kDownward).t, 5);
}

}  // namespace
}  // namespace user
