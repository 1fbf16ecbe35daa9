// Finishes a scene workload with Jolt, so that no pose depends on abut: slides a shape up to a mesh
// or a compound, or drops bodies until they settle. It also notes how Jolt rounds a height field.
// It leaves any other workload as it is.
#include "jolt.hpp"

namespace jolt {
namespace {

void find_touch(const Run& run) {
  constexpr double kFar = 10;
  bench::Approach work(run);
  if (work.a.is_convex()) return;
  const Model a(work.a), b(work.b);
  JPH::ShapeCastSettings settings;
  settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
  for (size_t i = 0; i < work.aims.size(); ++i) {
    const Mat44 start = b.at(bench::shifted(work.aims[i].b, work.slides[i], kFar));
    const Result first =
        cast_shape(b, start, -kFar * vec(work.slides[i]), a, a.at(work.aims[i].a), settings);
    work.touch[i] = first.hit ? kFar * (1 - first.value) : 0;
  }
  run.overwrite("touch", work.touch);
}

// A rotation that is rigid to the last place of a double, which Jolt's matrices are not.
bench::Pose from_jolt(const Mat44& pose) {
  const JPH::Quat q = pose.GetQuaternion();
  const double x = q.GetX(), y = q.GetY(), z = q.GetZ(), w = q.GetW();
  const double s = 2 / (x * x + y * y + z * z + w * w);
  const Vec3 p = pose.GetTranslation();
  return {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), p.GetX()},
           {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), p.GetY()},
           {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), p.GetZ()}}};
}

void settle(const Run& run) {
  constexpr int kFrames = 300;
  bench::StepScene scene(run);
  if (!scene.settles) return;
  Engine engine(scene, 1);
  JPH::PhysicsSettings settings;
  settings.mPenetrationSlop = 0.002f;
  engine.system.SetPhysicsSettings(settings);
  engine.system.SetGravity({0, 0, -9.81f});
  engine.wake_all();
  for (int frame = 0; frame < kFrames; ++frame) engine.step();
  for (size_t i = 1; i < scene.poses.size(); ++i) {
    const Mat44 back = upright(scene.shapes[scene.shape_of[i]]).Transposed3x3();
    scene.poses[i] = from_jolt(engine.bodies().GetWorldTransform(engine.ids[i]) * back);
  }
  run.overwrite("poses", scene.poses);
}

void round_heights(const Run& run) {
  bench::Shape field(run, "a_");
  const ShapeRef shape = make_field(field);
  for (size_t i = 0; i < field.rounded.size(); ++i) {
    field.rounded[i] = static_cast<const JPH::HeightFieldShape&>(*shape)
                           .GetPosition(i / field.side, i % field.side)
                           .GetY();
  }
  run.overwrite("a_rounded", field.rounded);
}

void arrange(const Run& run) {
  const std::string& name = run.workload();
  if (name.find("_field") != std::string::npos) round_heights(run);
  if (name.starts_with("scene_pair_") || name.starts_with("scene_cast_")) find_touch(run);
  if (name.starts_with("scene_step_")) settle(run);
}

}  // namespace
}  // namespace jolt

int main(int argc, char** argv) {
  jolt::start();
  return bench::run_driver(argc, argv, "jolt", {{"scene", jolt::arrange}});
}
