#pragma once

#include <abut/narrow/forms.hpp>

namespace abut::detail {

/// The bounded forms, as `Case(name, Form)`. Everything that is chosen at run time comes from here.
#define ABUT_BOUNDED_FORMS(Case)                                                      \
  Case(sphere, Sphere) Case(capsule, Capsule) Case(box, Box) Case(triangle, Triangle) \
      Case(tetrahedron, Tetrahedron) Case(hull, HullForm) Case(cylinder, Cylinder)    \
          Case(cone, Cone) Case(ellipsoid, Ellipsoid) Case(custom, CustomForm)

/// Any bounded form. The pairs that have no kernel of their own all run on this one type.
template <class Real>
class AnyForm {
 public:
#define ABUT_CASE(name, Form) \
  ABUT_INLINE explicit AnyForm(const Form<Real>& form) : kind_(Kind::name), name##_(form) {}
  ABUT_BOUNDED_FORMS(ABUT_CASE)
#undef ABUT_CASE

  template <class Visit>
  ABUT_INLINE auto visit(const Visit& visitor) const {
    switch (kind_) {
#define ABUT_CASE(name, Form) \
  case Kind::name: return visitor(name##_);
      ABUT_BOUNDED_FORMS(ABUT_CASE)
#undef ABUT_CASE
    }
    __builtin_unreachable();
  }

  template <class Wanted>
  ABUT_INLINE bool holds() const {
    return visit([]<class Form>(const Form& /*form*/) { return std::is_same_v<Form, Wanted>; });
  }

  /// It must hold a `Wanted`.
  template <class Wanted>
  ABUT_INLINE const Wanted& get() const {
#define ABUT_CASE(name, Form) \
  if constexpr (std::is_same_v<Wanted, decltype(name##_)>) return name##_;
    ABUT_BOUNDED_FORMS(ABUT_CASE)
#undef ABUT_CASE
  }

 private:
#define ABUT_CASE(name, Form) name,
  enum class Kind : std::uint8_t { ABUT_BOUNDED_FORMS(ABUT_CASE) };
#undef ABUT_CASE

  Kind kind_;
  union {
#define ABUT_CASE(name, Form) Form<Real> name##_;
    ABUT_BOUNDED_FORMS(ABUT_CASE)
#undef ABUT_CASE
  };
};

template <Scalar Real>
struct RealOfShape<AnyForm<Real>> {
  using Type = Real;
};

template <class Real>
ABUT_OUTLINE AnyForm<Real> transformed(const AnyForm<Real>& any, const Pose<Real>& pose) {
  return any.visit([&](const auto& form) { return AnyForm<Real>(transformed(form, pose)); });
}

template <class Real>
ABUT_OUTLINE Vec3<Real> anchor(const AnyForm<Real>& any) {
  return any.visit([](const auto& form) { return anchor(form); });
}

template <class Real>
ABUT_INLINE Real rounding(const AnyForm<Real>& any) {
  return any.visit([](const auto& form) { return rounding(form); });
}

template <class Real>
ABUT_OUTLINE Real reach(const AnyForm<Real>& any) {
  return any.visit([](const auto& form) { return reach(form); });
}

template <template <class, int> class L, class Real>
ABUT_OUTLINE Vec3<Real> farthest(const AnyForm<Real>& any, const Vec3<Real>& direction) {
  return any.visit([&](const auto& form) { return farthest<L>(form, direction); });
}

template <class Form>
ABUT_INLINE bool is_curved(const Form& /*form*/) {
  return Curved<Form>;
}

template <class Real>
ABUT_INLINE bool is_curved(const AnyForm<Real>& any) {
  return any.visit([](const auto& form) { return is_curved(form); });
}

}  // namespace abut::detail
