#pragma once

#include <abut/cuda/broad_phase.hpp>
#include <abut/cuda/narrow_phase.hpp>

namespace abut::cuda {

/// Options for `Scene::contacts`.
struct SceneOptions {
  /// The distance within which bodies are in contact, with a positive `penetration`.
  double margin = 0;
  /// The most contacts in each manifold, from 1 to 8.
  int max_contacts = kMaxContacts;
  /// Whether to refit the broad phase's tree of the last call, and not build a new one. That is
  /// quicker while bodies have moved little, and changes no answer.
  bool refit = false;
};

/// The result of `Scene::contacts` in `double`, in device memory that the scene owns.
struct SceneContacts {
  /// The pairs of bodies that are within the margin, sorted and with `a < b`.
  DeviceSpan<const IndexPair> pairs;
  /// The manifold of each pair, with its normal from `a` to `b`.
  DeviceSpan<const Manifold<double>> manifolds;
};

/// The result of `Scene::contacts` in `float`, in device memory that the scene owns.
struct FloatSceneContacts {
  /// The pairs of bodies that are within the margin, sorted and with `a < b`.
  DeviceSpan<const IndexPair> pairs;
  /// The manifold of each pair, with its normal from `a` to `b`.
  DeviceSpan<const Manifold<float>> manifolds;
};

/// A broad and a narrow phase in one: it goes from the poses of convex bodies to their manifolds
/// without leaving the device.
class Scene {
 public:
  /// Copies the shapes, which are primitives or hulls, to the device.
  explicit Scene(std::span<const Shape> shapes, Stream stream = nullptr);
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  /// Sets the stream on which later calls queue their work.
  void set_stream(Stream stream);

  /// Every pair of bodies within the margin, with its manifold, valid until the next call. Pairs
  /// that have no manifold, such as two half-spaces, are left out.
  SceneContacts contacts(const Bodies& bodies, const SceneOptions& options = {});
  /// Every pair of bodies within the margin, with its manifold, computed in `float`.
  template <std::same_as<FloatBodies> Given = FloatBodies>
  FloatSceneContacts contacts(const Given& bodies, const SceneOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
