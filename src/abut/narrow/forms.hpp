// Every shape enters the narrow phase as one of a few forms. A bounded form is a core with a
// `rounding` around it, and lies within `reach` of its `anchor`.
#pragma once

#include <abut/shapes/measures.hpp>
#include <abut/shapes/minkowski_sum.hpp>

namespace abut::detail {

template <class Real>
struct HullForm {
  const HullView* hull;
  Pose<Real> pose;
};

/// A shape known only by its support function. It borrows the shape.
template <class Real>
struct CustomForm {
  const void* shape;
  Vec3<Real> (*core)(const void* shape, const Vec3<Real>& direction);
  Real radius;
  Aabb<Real> box;  // around the core, before the pose
  Pose<Real> pose;
};

template <class S>
struct RealOfShape {
  using Type = SupportReal<S>;
};
template <template <class> class Shape, Scalar Real>
  requires OneOf<Shape<Real>, Line, Ray, Plane, HalfSpace, HullForm, CustomForm>
struct RealOfShape<Shape<Real>> {
  using Type = Real;
};
template <class S>
using RealOf = typename RealOfShape<S>::Type;

template <class S>
concept Linear = OneOf<S, Line, Ray>;
template <class S>
concept Flat = OneOf<S, Plane, HalfSpace>;
template <class S>
concept Unbounded = Linear<S> || Flat<S>;
template <class S>
concept Curved = OneOf<S, Cylinder, Cone, Ellipsoid, CustomForm>;
template <class S>
concept Simplicial = OneOf<S, Triangle, Tetrahedron>;

template <class Real, class S>
ABUT_HOST_DEVICE Vec3<Real> custom_core(const void* shape, const Vec3<Real>& direction) {
  return Rounded<S>::core(*static_cast<const S*>(shape), normalized(direction));
}

template <class Real, class S>
ABUT_HOST_DEVICE CustomForm<Real> custom_form(const S& shape) {
  CustomForm<Real> form = {
      &shape, custom_core<Real, S>, static_cast<Real>(Rounded<S>::radius(shape)), {}, {}};
  for (int k = 0; k < 3; ++k) {
    form.box.min[k] = custom_core<Real, S>(&shape, -form.pose.rotation[k])[k];
    form.box.max[k] = custom_core<Real, S>(&shape, form.pose.rotation[k])[k];
  }
  return form;
}

/// The form of `s`, in the precision `Real`.
ABUT_CALLS_HOST
template <class Real, class S>
ABUT_INLINE auto to_form(const S& s) {
  const auto v = [](const auto& value) ABUT_LAMBDA { return cast<Real>(value); };
  if constexpr (OneOf<S, Point>) {
    return Sphere<Real>{v(s.position), 0};
  } else if constexpr (OneOf<S, Sphere>) {
    return Sphere<Real>{v(s.center), s.radius};
  } else if constexpr (OneOf<S, Segment>) {
    return Capsule<Real>{v(s.start), v(s.end), 0};
  } else if constexpr (OneOf<S, Capsule>) {
    return Capsule<Real>{v(s.start), v(s.end), s.radius};
  } else if constexpr (OneOf<S, Aabb>) {
    const Aabb<Real> box = {v(s.min), v(s.max)};
    return Box<Real>{centroid(box), half_extents(box)};
  } else if constexpr (OneOf<S, Rectangle>) {
    return Box<Real>{v(s.center), {s.half_extents[0], s.half_extents[1], 0}, v(s.axes)};
  } else if constexpr (OneOf<S, Box>) {
    return Box<Real>{v(s.center), v(s.half_extents), v(s.axes)};
  } else if constexpr (OneOf<S, Triangle>) {
    return Triangle<Real>{v(s.a), v(s.b), v(s.c)};
  } else if constexpr (OneOf<S, Tetrahedron>) {
    return Tetrahedron<Real>{v(s.a), v(s.b), v(s.c), v(s.d)};
  } else if constexpr (OneOf<S, Disk>) {
    return Cylinder<Real>{v(s.center), s.radius, 0, v(s.axes)};
  } else if constexpr (OneOf<S, Cylinder>) {
    return Cylinder<Real>{v(s.center), s.radius, s.half_height, v(s.axes)};
  } else if constexpr (OneOf<S, Cone>) {
    return Cone<Real>{v(s.center), s.radius, s.half_height, v(s.axes)};
  } else if constexpr (OneOf<S, Ellipsoid>) {
    return Ellipsoid<Real>{v(s.center), v(s.radii), v(s.axes)};
  } else if constexpr (OneOf<S, Line>) {
    return Line<Real>{v(s.origin), v(s.direction)};
  } else if constexpr (OneOf<S, Ray>) {
    return Ray<Real>{v(s.origin), v(s.direction)};
  } else if constexpr (OneOf<S, Plane>) {
    return Plane<Real>{v(s.point), normalized(v(s.normal))};
  } else if constexpr (OneOf<S, HalfSpace>) {
    return HalfSpace<Real>{v(s.point), normalized(v(s.normal))};
  } else if constexpr (OneOf<S, HullForm, CustomForm>) {
    return s;
  } else if constexpr (std::is_same_v<S, ConvexHull>) {
    return HullForm<Real>{&s.view(), {}};
  } else {
    return custom_form<Real>(s);
  }
}

/// `form`, moved by `pose`.
template <class Form, class Real>
ABUT_INLINE Form transformed(Form form, const Pose<Real>& pose) {
  if constexpr (OneOf<Form, HullForm, CustomForm>) {
    form.pose = pose * form.pose;
  } else if constexpr (OneOf<Form, Capsule>) {
    form = {pose * form.start, pose * form.end, form.radius};
  } else if constexpr (OneOf<Form, Triangle>) {
    form = {pose * form.a, pose * form.b, pose * form.c};
  } else if constexpr (OneOf<Form, Tetrahedron>) {
    form = {pose * form.a, pose * form.b, pose * form.c, pose * form.d};
  } else if constexpr (Linear<Form>) {
    form = {pose * form.origin, pose.rotation * form.direction};
  } else if constexpr (Flat<Form>) {
    form = {pose * form.point, normalized(pose.rotation * form.normal)};
  } else {
    form.center = pose * form.center;
    if constexpr (!OneOf<Form, Sphere>) form.axes = pose.rotation * form.axes;
  }
  return form;
}

/// A point of the form, in the middle of it if it is bounded.
template <class Form>
ABUT_INLINE auto anchor(const Form& form) {
  if constexpr (OneOf<Form, HullForm>) {
    return form.pose * cast<RealOf<Form>>(form.hull->center);
  } else if constexpr (OneOf<Form, CustomForm>) {
    return form.pose * centroid(form.box);
  } else if constexpr (Linear<Form>) {
    return form.origin;
  } else if constexpr (Flat<Form>) {
    return form.point;
  } else if constexpr (OneOf<Form, Cone>) {
    return form.center;
  } else {
    return centroid(form);
  }
}

template <class Form>
ABUT_INLINE RealOf<Form> rounding(const Form& form) {
  if constexpr (OneOf<Form, Sphere, Capsule, CustomForm>) {
    return form.radius;
  } else {
    return 0;
  }
}

/// At least the distance from the anchor to any point of the form. It takes no root.
template <class Form>
ABUT_INLINE RealOf<Form> reach(const Form& form) {
  if constexpr (OneOf<Form, Sphere>) {
    return form.radius;
  } else if constexpr (OneOf<Form, Capsule>) {
    return sum_norm(form.end - form.start) / 2 + form.radius;
  } else if constexpr (OneOf<Form, Box>) {
    return sum_norm(form.half_extents);
  } else if constexpr (OneOf<Form, Triangle>) {
    return sum_norm(half_extents(bounds(form))) * 2;
  } else if constexpr (OneOf<Form, Tetrahedron>) {
    return sum_norm(max(max(form.a, form.b), max(form.c, form.d)) -
                    min(min(form.a, form.b), min(form.c, form.d)));
  } else if constexpr (OneOf<Form, Cylinder, Cone>) {
    return form.radius + form.half_height;
  } else if constexpr (OneOf<Form, Ellipsoid>) {
    return max_component(form.radii);
  } else if constexpr (OneOf<Form, HullForm>) {
    return static_cast<RealOf<Form>>(sum_norm(form.hull->reach));
  } else {
    return sum_norm(half_extents(form.box)) + form.radius;
  }
}

/// The point of the core that is farthest along `direction`. `L` is the template of lanes.
template <template <class, int> class L, class Form, class Real>
ABUT_INLINE Vec3<Real> farthest(const Form& form, const Vec3<Real>& direction) {
  if constexpr (OneOf<Form, HullForm>) {
    const Vec3<double> local = cast<double>(along(form.pose.rotation, direction));
    return form.pose * cast<Real>(farthest_vertex<L<double, 4>>(*form.hull, local).point);
  } else if constexpr (OneOf<Form, CustomForm>) {
    return form.pose * form.core(form.shape, along(form.pose.rotation, direction));
  } else {
    return Rounded<Form>::core(form, direction);
  }
}

}  // namespace abut::detail
