// A look at shapes, a world or a robot, with their contacts. Link `abut::io`.
#pragma once

#include <abut/clash/check.hpp>
#include <abut/robot/robot.hpp>

#include <map>

namespace abut {

/// What `show` draws. Any of it may be left out.
struct Shown {
  /// Shapes with names. Each meets the others, and the world's bodies as a body in every layer
  /// would.
  std::vector<Part> parts = {};
  /// A world, all of whose bodies are drawn.
  const World* world = nullptr;
  /// Names for the world's bodies. One that has none is called by its place in `World::ids`.
  std::map<BodyId, std::string> names = {};
  /// A robot, which meets itself, the parts and the world's bodies.
  const Robot* robot = nullptr;
  /// One configuration of the robot, or several in a row, such as the waypoints of a path. By
  /// default each joint is at 0, or at the limit that is nearest to that.
  std::vector<double> q = {};
};

/// For `show`.
struct ShowOptions {
  /// The heading of the page.
  std::string title = "abut";
  /// Pairs this far apart are in contact too. By default it is the world's margin, or 0.
  std::optional<double> margin = {};
  /// The manifolds to draw, which may be none. By default `show` finds them itself.
  std::optional<std::vector<Manifold<double>>> contacts = {};
  Executor* executor = nullptr;
};

/// A web page that works offline, with a 3D view and a list of the pairs that are in contact. The
/// world needs no `update`, and is left as it is. Throws `Error` if the build has no three.js.
std::string show(const Shown& shown, const ShowOptions& options = {});

}  // namespace abut
