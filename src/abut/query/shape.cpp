#include <abut/query/shape.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

const AnyForm<double>& bounded_form(const Shape& shape) {
  const AnyForm<double>* const form = shape.ref().bounded();
  if (form == nullptr) throw Error("only a bounded convex shape has a support function");
  return *form;
}

}  // namespace

double shape_rounding(const Shape& shape) { return rounding(bounded_form(shape)); }

Vec3<double> shape_core(const Shape& shape, const Vec3<double>& direction) {
  return shape.pose() *
         compiled_farthest(bounded_form(shape), along(shape.pose().rotation, direction));
}

}  // namespace abut::detail
