#pragma once

#include <abut/query/composite/views.hpp>
#include <abut/query/dispatch/any_shape.hpp>
#include <abut/query/fields/views.hpp>
#include <abut/shapes/validity.hpp>

#include <typeinfo>

namespace abut {

namespace detail {

/// Throws an `Error` at the first fault.
struct LoudCheck {
  static bool length(const char* name, double value);
  static bool checked_point(const char* name, const Vec3<double>& value);
  static bool checked_pose(const Pose<double>& value);
  static bool holds(const char* fault, bool condition);

  template <class Real>
  static bool point(const char* name, const Vec3<Real>& value) {
    return checked_point(name, cast<double>(value));
  }
  template <class Real>
  static bool pose(const Pose<Real>& value) {
    return checked_pose(cast<double>(value));
  }
};

/// Checks `shape`, which must outlive the result.
template <Typed S>
AnyShape to_any(const S& shape) {
  inspect(shape, LoudCheck{});
  if constexpr (Unbounded<S>) {
    return to_proxy<double>(shape);
  } else {
    return AnyProxy<double>(to_proxy<double>(shape));
  }
}

inline AnyShape to_any(const Surface& surface) { return &surface; }
inline AnyShape to_any(const Composite& composite) { return &composite; }

/// Names a type, with or without RTTI.
class TypeId {
 public:
  template <class T>
  static TypeId of() {
#if defined(__cpp_rtti) || defined(_CPPRTTI)
    return {&tag<std::remove_cv_t<T>>, &typeid(T)};
#else
    return {&tag<std::remove_cv_t<T>>, nullptr};
#endif
  }

  bool operator==(const TypeId& other) const {
    return tag_ == other.tag_ ||
           (info_ != nullptr && other.info_ != nullptr && *info_ == *other.info_);
  }

 private:
  TypeId(const char* own_tag, const std::type_info* info) : tag_(own_tag), info_(info) {}

  /// Not constant, or a linker could fold those of two types into one.
  template <class T>
  static inline char tag = 0;

  const char* tag_;
  /// Each shared library may have tags of its own, and then only this tells.
  const std::type_info* info_;
};

/// Any shape, placed or not.
template <class S>
concept ShapeLike = std::is_same_v<Bare<S>, Shape> || CompositeShape<Bare<S>> || Typed<S>;

}  // namespace detail

/// A shape of any type, chosen at run time, with a pose. It never changes, and copies share their
/// data. Making one from a shape that is not valid throws `Error`.
class Shape {
 public:
  /// The point at the origin.
  Shape() : Shape(Point<double>{}) {}

  template <detail::ShapeLike S>
    requires(!std::is_same_v<S, Shape>)
  /// A copy of any shape, placed or not. Throws `Error` if the shape or its pose is not valid.
  Shape(const S& shape) {  // NOLINT(google-explicit-constructor)
    if constexpr (std::is_same_v<S, detail::Bare<S>>) {
      data_ = std::make_shared<Holder<S>>(shape);
    } else {
      detail::LoudCheck::pose(shape.pose);
      *this = Shape(shape.shape);
      pose_ = cast<double>(shape.pose) * pose_;
    }
  }

  /// A copy shares the data. A move copies too, so that no shape is ever left without data.
  Shape(const Shape&) = default;
  Shape& operator=(const Shape&) = default;
  ~Shape() = default;

  /// The shape that this was made from, before its pose, or null if that is not an `S`.
  template <class S>
  const S* get_if() const {
    if (data_->type != detail::TypeId::of<S>()) return nullptr;
    return &static_cast<const Holder<S>&>(*data_).value;
  }

  /// The map from the held shape's own frame to the world: the identity, unless it was placed.
  const Pose<double>& pose() const { return pose_; }

  /// For the library's own use.
  detail::ShapeRef ref() const { return {data_->any, pose_}; }

 private:
  struct Data {
    detail::TypeId type;
    detail::AnyShape any;
  };

  template <class S>
  struct Holder : Data {
    S value;
    typename detail::ViewOf<S>::Type view;

    explicit Holder(const S& shape)
        : Data{detail::TypeId::of<S>(), Line<double>{}}, value(shape), view(value) {
      any = detail::to_any(view);
    }
  };

  std::shared_ptr<const Data> data_;
  Pose<double> pose_;
};

namespace detail {

/// These throw `Error` unless the shape is convex and bounded.
double shape_convex_radius(const Shape& shape);
Vec3<double> shape_core(const Shape& shape, const Vec3<double>& direction);

template <>
struct Rounded<Shape> {
  static double radius(const Shape& shape) { return shape_convex_radius(shape); }
  static Vec3<double> core(const Shape& shape, const Vec3<double>& direction) {
    return shape_core(shape, direction);
  }
};

/// Calls `use` with a `ShapeRef` to any shape, without allocating.
template <class S, class Use>
auto with_ref(const S& shape, const Use& use) {
  if constexpr (std::is_same_v<S, Shape>) {
    return use(shape.ref());
  } else if constexpr (std::is_same_v<Bare<S>, Shape>) {
    LoudCheck::pose(shape.pose);
    return use(ShapeRef{shape.shape.ref().shape, cast<double>(shape.pose) * shape.shape.pose()});
  } else {
    const typename ViewOf<Bare<S>>::Type view(Unwrap<S>::shape(shape));
    return use(ShapeRef{to_any(view), pose_of<double>(shape)});
  }
}

template <class A, class B, class Use>
auto with_refs(const A& a, const B& b, const Use& use) {
  return with_ref(a, [&](const ShapeRef& first) {
    return with_ref(b, [&](const ShapeRef& second) { return use(first, second); });
  });
}

}  // namespace detail

/// The point of a `Shape` that is farthest along `direction`, which lets it be part of a Minkowski
/// sum. Throws `Error` unless the shape is convex and bounded.
template <std::same_as<Shape> S>  // a template, so that nothing converts to `Shape` to match it
Vec3<double> support(const S& shape, const Vec3<double>& direction) {
  return detail::shape_core(shape, direction) +
         normalized(direction) * detail::shape_convex_radius(shape);
}

/// Several shapes that move as one. They may overlap, and may be compounds themselves. It never
/// changes, and copies share their data.
class Compound {
 public:
  /// Builds a tree over `children`, whose poses are relative to the compound.
  explicit Compound(std::vector<Shape> children = {});

  Compound(const Compound&) = default;
  Compound& operator=(const Compound&) = default;
  ~Compound() = default;

  /// The children as they were given. Results name one as `child`, by its index here.
  std::span<const Shape> children() const;

  /// For the library's own use.
  const detail::CompoundData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::CompoundData> data_;
};

}  // namespace abut
