#pragma once

#include <abut/cuda/broad_phase.hpp>
#include <abut/cuda/narrow_phase.hpp>

namespace abut::cuda {

struct SceneOptions {
  double margin = 0;
  int max_contacts = kMaxContacts;
  /// As in `TreeOptions`.
  bool refit = false;
};

/// The pairs of bodies that are within the margin, sorted and with `a < b`, and a manifold for
/// each.
struct SceneContacts {
  DeviceSpan<const IndexPair> pairs;
  DeviceSpan<const Manifold<double>> manifolds;
};

struct FloatSceneContacts {
  DeviceSpan<const IndexPair> pairs;
  DeviceSpan<const Manifold<float>> manifolds;
};

/// From the poses of convex bodies to their manifolds, without leaving the device.
class Scene {
 public:
  /// Copies the shapes, which are primitives or hulls, to the device.
  explicit Scene(std::span<const Shape> shapes, Stream stream = nullptr);
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  void set_stream(Stream stream);

  /// Valid until the next call. Pairs that have no manifold, such as two half-spaces, are left out.
  SceneContacts contacts(const Bodies& bodies, const SceneOptions& options = {});
  template <std::same_as<FloatBodies> Given = FloatBodies>
  FloatSceneContacts contacts(const Given& bodies, const SceneOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
