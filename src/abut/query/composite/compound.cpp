#include <abut/bvh/piece_tree.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/shape.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {
namespace {

std::vector<Aabb<double>> boxes_of(std::span<const Shape> shapes) {
  std::vector<Aabb<double>> boxes;
  boxes.reserve(shapes.size());
  for (const Shape& shape : shapes) boxes.push_back(loose_bounds(shape.ref()));
  return boxes;
}

int nesting_of(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return 0; },
                     [](const Composite& composite) { return composite.nesting(); });
}

}  // namespace

struct CompoundData {
  std::vector<Shape> children;
  PieceTree tree;
  Aabb<double> bounds = Aabb<double>::empty();
  int nesting = 1;
  bool has_line = false;
  bool has_inside = false;

  CompoundData(std::vector<Shape>&& shapes, std::span<const Aabb<double>> boxes)
      : children(std::move(shapes)), tree(boxes) {
    for (const Aabb<double>& box : boxes) bounds = merge(bounds, box);
    for (const Shape& child : children) {
      nesting = max(nesting, nesting_of(child.ref()) + 1);
      has_line = has_line || holds_line(child.ref());
      has_inside = has_inside || may_enclose(child.ref());
    }
    if (nesting > limits::kNesting) {
      throw Error("compounds nest beyond the limit of " + std::to_string(limits::kNesting) +
                  " levels");
    }
  }
};

CompoundComposite::CompoundComposite(const Compound& shape) : data_(shape.data()) {}

std::int32_t CompoundComposite::piece_count() const {
  return static_cast<std::int32_t>(data_.children.size());
}

void CompoundComposite::with_piece(std::int32_t index, const Pose<double>& pose,
                                   PieceUse use) const {
  poll_interrupt();  // compounds within compounds multiply, though each search is short
  const Shape& child = data_.children[index];
  use({child.ref().shape, pose * child.pose()});
}

Aabb<double> CompoundComposite::local_bounds() const { return data_.bounds; }

void CompoundComposite::search_near(const RoundedBox& region, const Collector& collector,
                                    CandidateTest test) const {
  data_.tree.search(region, collector, test);
}

void CompoundComposite::search_ray(const RoundedRay& region, const Collector& collector,
                                   CandidateTest test) const {
  data_.tree.search(region, collector, test);
}

void CompoundComposite::search_sweep(const SweptBox& region, const Collector& collector,
                                     CandidateTest test) const {
  data_.tree.search(region, collector, test);
}

RayHit<double> CompoundComposite::raycast(const Pose<double>& pose, const Ray<double>& ray,
                                          double max_t) const {
  return Composite::raycast(pose, ray, max_t);
}

bool CompoundComposite::holds_line() const { return data_.has_line; }

bool CompoundComposite::may_enclose() const { return data_.has_inside; }

int CompoundComposite::nesting() const { return data_.nesting; }

}  // namespace detail

Compound::Compound(std::vector<Shape> children) {
  const std::vector<Aabb<double>> boxes = detail::boxes_of(children);
  data_ = std::make_shared<detail::CompoundData>(std::move(children), boxes);
}

std::span<const Shape> Compound::children() const { return data_->children; }

}  // namespace abut
