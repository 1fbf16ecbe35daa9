#include "common.hpp"

#include <atomic>
#include <string>

namespace user {
namespace {

class OwnExecutor : public Executor {
 public:
  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    for (std::size_t i = 0; i < count; ++i) task(i);
    tasks += count;
  }
  std::size_t tasks = 0;
};

TEST(Runtime, Executors) {
  std::atomic<std::size_t> sum = 0;
  const auto add = [&](std::size_t i) { sum += i; };
  ThreadPool all_cores;
  ThreadPool two(2);
  all_cores.run(5, add);
  static_cast<Executor&>(two).run(5, add);
  EXPECT_EQ(sum, 20U);

  OwnExecutor own;
  const std::vector<Vector> points(20'000, {0, 0, 3});
  EXPECT_CLOSE(signed_distance(crate_mesh(), points, {.executor = &own}).back(), 2);
  EXPECT_GT(own.tasks, 0U);
}

TEST(Runtime, Errors) {
  static_assert(std::is_base_of_v<std::runtime_error, Error> &&
                std::is_base_of_v<Error, FileError>);
  EXPECT_STREQ(FileError("cause").what(), Error("cause").what());
  EXPECT_THROW(Shape(Sphere<double>{.radius = -1}), Error);
  EXPECT_THROW(Mesh({{0, 0, 0}}, {{0, 1, 2}}), Error);
}

TEST(Runtime, Version) {
  EXPECT_GE(std::string(version()), "0.1.0");
  const SimdTarget target = simd_target();
  EXPECT_STRNE(target.name, "");
  EXPECT_GE(target.lanes, 1);
  EXPECT_EQ(cpu_refusal(), nullptr);
}

// A limit may rise. One that fell would refuse input that was accepted.
static_assert(limits::kCoordinate >= 1e15);
static_assert(limits::kTriangles >= 500'000'000);
static_assert(limits::kContacts >= 8 && kMaxContacts >= 8);
static_assert(limits::kPairs >= 100'000'000);
static_assert(limits::kBodies >= 100'000'000);
static_assert(limits::kBodyPairs >= 20'000'000);
static_assert(limits::kFeaturePairs >= 20'000'000);
static_assert(limits::kBspPolygons >= 2'000'000);
static_assert(limits::kBspTests >= 100'000'000);
static_assert(limits::kFileBytes >= std::size_t{32} << 30);
static_assert(limits::kExpansion >= 200);
static_assert(limits::kParts >= 2'000'000);
static_assert(limits::kNesting >= 256);
static_assert(limits::kConcaveCorners >= 20'000);
static_assert(limits::kLeastFloatSize <= 1e-4 && limits::kFloatSize >= 1e8);
static_assert(limits::kDeviceAxes >= 32);
static_assert(limits::kSamples >= 100'000'000);
static_assert(limits::kGridSide >= 2'000'000);
static_assert(limits::kVoxelIndex >= 1e12 && limits::kLeastCellSize <= 1e-15);
static_assert(limits::kLinks >= 2'000);
static_assert(limits::kLinkShapes >= 100'000);
static_assert(limits::kJointAngle >= 1e6);
static_assert(limits::kRobotResults >= 2'000'000'000);
static_assert(limits::kShown >= 100'000);
static_assert(limits::kShownBytes >= std::size_t{256} << 20);
static_assert(kNoIndex == -1 && kAllLayers == ~std::uint64_t{0});

template <class... Enum>
constexpr bool count_from_zero(Enum... values) {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

static_assert(count_from_zero(VolumeKind::kAabb, VolumeKind::kSphere, VolumeKind::kBox,
                              VolumeKind::kKdop));
static_assert(count_from_zero(Treatment::kSolid, Treatment::kSolidByWinding, Treatment::kSurface));
static_assert(count_from_zero(Status::kInside, Status::kPenetrating, Status::kSelf, Status::kClose,
                              Status::kTouching));
static_assert(count_from_zero(Refit::kEager, Refit::kLazy));
static_assert(count_from_zero(FeatureKind::kVertexFace, FeatureKind::kEdgeEdge,
                              FeatureKind::kRigid));
static_assert(count_from_zero(Verdict::kUndecided, Verdict::kHit, Verdict::kClear));
static_assert(count_from_zero(Question::kIntersects, Question::kIntersectingTriangles,
                              Question::kDistance));
static_assert(count_from_zero(FeatureType::kVertex, FeatureType::kEdge, FeatureType::kFace,
                              FeatureType::kRigid));
static_assert(count_from_zero(JointType::kFixed, JointType::kRevolute, JointType::kContinuous,
                              JointType::kPrismatic, JointType::kPlanar, JointType::kFloating));

template <class... T>
constexpr bool kCopyable = (std::copyable<T> && ...);
template <class... T>
constexpr bool kMovable =
    ((std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T>) && ...);

static_assert(kCopyable<Shape, Compound, ConvexHull, Mesh, TetMesh, Deformable, BspTree,
                        Bvh<Box<double>>, Cache, Manifold<double>>);
static_assert(kCopyable<HeightField, PointCloud, Voxels, Robot, Candidates, BodyCandidates>);
static_assert(kMovable<BroadPhase, World, Front, BudgetedQuery>);

}  // namespace
}  // namespace user
