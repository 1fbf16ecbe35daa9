#include <abut/cuda/device/launch.hpp>
#include <abut/cuda/pairs/hull_image.hpp>
#include <abut/cuda/pairs/shape_table.hpp>

namespace abut::detail::gpu {
namespace {

template <class Real>
struct IsBody {
  BodyView<Real> bodies;
  std::size_t shape_count;

  ABUT_INLINE bool operator()(std::int32_t body) const {
    return QuietCheck{}.pose(bodies.poses[body]) &&
           (bodies.shapes == nullptr ||
            static_cast<std::size_t>(bodies.shapes[body]) < shape_count);
  }
};

struct JoinPoses {
  BodyView<double> bodies;
  Pose<double>* joined;

  ABUT_INLINE void operator()(std::int32_t body) const {
    joined[body] = bodies.poses[body] * bodies.shape(body).pose;
  }
};

struct RoundProxy {
  template <class Proxy>
  ABUT_INLINE AnyProxy<float> operator()(const Proxy& proxy) const {
    if constexpr (OneOf<Proxy, CustomProxy>) {
      return AnyProxy<float>(Sphere<float>{});  // no table holds one
    } else {
      return AnyProxy<float>(to_proxy<float>(proxy));
    }
  }
};

/// Rounds a shape at its own pose, and says whether the kernels can work on its size in `float`.
struct RoundShape {
  const DeviceShape<double>* shapes;
  DeviceShape<float>* rounded;

  ABUT_INLINE bool operator()(std::int32_t row) const {
    const DeviceShape<double>& shape = shapes[row];
    const auto& [point, direction] = shape.vectors;
    rounded[row] = {shape.kind,
                    transformed(shape.bounded, shape.pose).visit(RoundProxy{}),
                    {cast<float>(shape.pose * point),
                     cast<float>(normalized(shape.pose.rotation * direction, {}))}};
    const double size = bounding_radius(shape.bounded);
    return size == 0 || (size >= limits::kLeastFloatSize && size <= limits::kFloatSize);
  }
};

[[noreturn]] void refuse_shape(std::size_t row) {
  throw Error(in_row("shapes", row) +
              " is not a primitive or a ConvexHull, which are all that the GPU takes");
}

struct KindOf {
  template <class Proxy>
  ABUT_INLINE int operator()(const Proxy& /*proxy*/) const {
    return kKindOfProxy<Proxy>;
  }
};

/// Writes a shape's kind and proxy into its entry, which is in the given row.
struct TakeShape {
  DeviceShape<double>& entry;
  std::size_t row;

  template <class Proxy>
  void operator()(const Proxy& proxy) const {
    if constexpr (std::is_base_of_v<Composite, Proxy>) {
      refuse_shape(row);
    } else if constexpr (OneOf<Proxy, AnyProxy>) {
      entry.bounded = proxy;
      entry.kind = proxy.visit(KindOf{});
      if (entry.kind == kKinds) refuse_shape(row);
    } else {
      const auto& [point, direction] = proxy;
      entry.vectors[0] = point;
      entry.vectors[1] = direction;
      entry.kind = kKindOfProxy<Proxy>;
    }
  }
};

template <class Real, class Bodies>
BodyView<Real> inspect_bodies(Queue& queue, const Bodies& bodies,
                              const DeviceArray<DeviceShape<Real>>& table, unsigned kinds) {
  const std::size_t count = bodies.poses.size;
  const std::size_t shape_count = table.size();
  require_count(count, limits::kBodies, "bodies");
  require_same_size(count, "poses",
                    bodies.shapes.size > 0 || count == 0 ? bodies.shapes.size : shape_count,
                    "shapes");
  queue.require_on_device(bodies.poses, "poses");
  queue.require_on_device(bodies.shapes, "shapes");
  const BodyView<Real> view = {table.data(), bodies.shapes.size > 0 ? bodies.shapes.data : nullptr,
                               bodies.poses.data, count, kinds};
  inspect_rows(queue, count, IsBody<Real>{view, shape_count}, [=, &queue](std::size_t row) {
    require_rigid(cast<double>(queue.read(view.poses + row)), in_row("poses", row));
    const std::int32_t shape = view.shapes != nullptr ? queue.read(view.shapes + row) : 0;
    if (static_cast<std::size_t>(shape) < shape_count)
      throw Error(in_row("poses", row) + " is not rigid");
    throw Error(in_row("shapes", row) + " is " + std::to_string(shape) + ", and there are " +
                std::to_string(shape_count) + " shapes");
  });
  return view;
}

}  // namespace

void ShapeTable::assign(std::span<const Shape> shapes, Stream stream) {
  using Hull = HullProxy<double>;
  require_count(shapes.size(), limits::kBodies, "shapes");
  std::vector<DeviceShape<double>> table(shapes.size());
  HullImage hulls;
  for (std::size_t row = 0; row < shapes.size(); ++row) {
    DeviceShape<double>& entry = table[row];
    entry.pose = shapes[row].pose();
    shapes[row].ref().visit(TakeShape{entry, row});
    if (entry.kind == kKindOf<HullProxy>) hulls.add(*entry.proxy<Hull>().hull);
  }

  shapes_.reset(0);  // so that none points to a hull that is gone, should an upload fail
  kinds_ = 0;
  has_poses_ = has_float_shapes_ = false;
  hulls.upload(hulls_, stream);
  for (DeviceShape<double>& entry : table) {
    kinds_ |= 1U << entry.kind;
    has_poses_ |= !(entry.pose == Pose<double>{});
    if (entry.kind != kKindOf<HullProxy>) continue;
    const Hull own = entry.proxy<Hull>();
    entry.bounded = AnyProxy<double>(Hull{hulls.on_device(*own.hull), own.pose});
  }
  shapes_.upload(table, stream);
}

BodyView<double> ShapeTable::checked(Queue& queue, const cuda::Bodies& bodies) {
  BodyView<double> view = inspect_bodies(queue, bodies, shapes_, kinds_);
  if (!has_poses_) return view;
  joined_poses_.reset(view.count);
  launch(queue, view.count, JoinPoses{view, joined_poses_.data()});
  view.poses = joined_poses_.data();
  return view;
}

BodyView<float> ShapeTable::checked(Queue& queue, const cuda::FloatBodies& bodies) {
  if (!has_float_shapes_) {
    float_shapes_.reset(shapes_.size());
    inspect_rows(
        queue, shapes_.size(), RoundShape{shapes_.data(), float_shapes_.data()},
        [](std::size_t row) {
          throw Error(in_row("shapes", row) + " needs double: in float, sizes are 0 or from " +
                      to_text(limits::kLeastFloatSize) + " to " + to_text(limits::kFloatSize));
        });
    queue.wait();
    has_float_shapes_ = true;
  }
  return inspect_bodies(queue, bodies, float_shapes_, kinds_);
}

}  // namespace abut::detail::gpu
