// The shapes that Python holds, and how a verb reads them.
#pragma once

#include "convert/arguments.hpp"

#include <abut/query/shape.hpp>

#include <unordered_map>

namespace abut::python {

/// The base of all shape classes. Its `shape` has no pose.
struct PyShape {
  Shape shape;
};

template <class S>
struct PyTyped : PyShape {
  explicit PyTyped(const S& value) : PyShape{value} {}
  const S& value() const { return *shape.template get_if<S>(); }
};

/// A shape at one pose, or at a batch of them.
struct PyPlaced {
  nb::object source;
  Shape shape;
  Poses poses;
  /// Null, or matrices that lie on a GPU. They then move the shape on from `poses`, which is one
  /// pose.
  nb::object on_gpu = {};

  /// All of its poses, fetched from the GPU if need be.
  Poses host_poses() const;
};

/// Refuses an object whose constructor never ran.
template <class T>
const T& contents(nb::handle value) {
  if (!nb::inst_ready(value)) throw nb::type_error("an object is used before its __init__ has run");
  return *nb::cast<const T*>(value);
}

/// An argument that is a shape, placed or not, or a mesh of another library.
class Operand {
 private:
  const PyPlaced* placed_;
  nb::object keep_;
  const Shape& shape_;
  const Poses& poses_;

 public:
  const Dims& dims;

  Operand(nb::handle value, const char* name);

  detail::ShapeRef operator[](std::size_t index) const {
    return {shape_.ref().shape, poses_[index]};
  }

  const Shape& bare() const { return shape_; }
  const Poses& poses() const { return poses_; }
  /// The Python shape, placed or not.
  const nb::object& object() const { return keep_; }
  /// Throws `Error` for a batch.
  Shape single(const char* name) const;
};

/// Makes Python shapes of C++ ones. Those that share their data become one object, so that a
/// pickle holds it once.
class Wrapper {
 public:
  nb::object operator()(const Shape& shape);
  /// The shape without its pose.
  nb::object bare(const Shape& shape);

 private:
  std::unordered_map<const void*, nb::object> made_;
};

/// Null unless `shape` is a primitive.
nb::object wrap_primitive(const Shape& shape);
nb::object wrap_composite(const Shape& shape, Wrapper& wrapper);

/// Reads a span of a shape as a read-only array. It keeps the shape's data alive as they are now.
template <class S, class T>
auto rows(std::span<const T> (S::*member)() const) {
  return [member](const PyTyped<S>& self) {
    return view_rows((self.value().*member)(), nb::cast(PyShape(self)));
  };
}

/// Whether `value` has `vertices` and `faces`, as a `trimesh.Trimesh` does.
bool is_foreign_mesh(nb::handle value);

/// Gives a class its `repr` and its pickle, from the attributes that its constructor takes by name.
void describe(nb::handle type, const std::vector<const char*>& fields);

}  // namespace abut::python
