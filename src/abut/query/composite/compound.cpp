#include <abut/bvh/piece_pair_tree.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/shape.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/lazy.hpp>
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

/// How far a core reaches from the centre of its `box_around`, where that is less than the box
/// does.
template <class Proxy>
double core_reach(const Proxy& proxy) {
  if constexpr (OneOf<Proxy, HullProxy>) {
    return proxy.hull->radius;
  } else if constexpr (OneOf<Proxy, Cylinder, Cone>) {
    return std::hypot(proxy.radius, proxy.half_height);
  } else if constexpr (OneOf<Proxy, Ellipsoid>) {
    return max_component(proxy.radii);
  } else {
    return kInfinity<double>;
  }
}

PieceVolume volume_of(const ShapeRef& shape) {
  const auto [box, radius] = box_around(shape);
  const double reach = shape.visit(
      [](const AnyProxy<double>& any) {
        return any.visit([](const auto& proxy) { return core_reach(proxy); });
      },
      [](const Unbounded auto& /*convex*/) { return kInfinity<double>; },
      [](const Composite& /*composite*/) { return kInfinity<double>; });
  return {{box.center, box.half_extents + uniform(radius), box.axes},
          min(reach, norm(box.half_extents)) + radius};
}

int nesting_of(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return 0; },
                     [](const Composite& composite) { return composite.nesting(); });
}

}  // namespace

struct CompoundData {
  std::vector<Shape> children;
  PieceTree tree;
  Lazy<PiecePairTree> pair_tree;
  Aabb<double> bounds = Aabb<double>::empty();
  int nesting = 1;
  bool has_line = false;
  bool has_inside = false;
  bool has_holed_child = false;

  CompoundData(std::vector<Shape>&& shapes, std::span<const Aabb<double>> boxes)
      : children(std::move(shapes)), tree(boxes) {
    for (const Aabb<double>& box : boxes) bounds = merge(bounds, box);
    for (const Shape& child : children) {
      nesting = max(nesting, nesting_of(child.ref()) + 1);
      has_line = has_line || holds_line(child.ref());
      has_inside = has_inside || may_enclose(child.ref());
      has_holed_child = has_holed_child || has_holes(child.ref());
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

const PiecePairTree* CompoundComposite::pair_tree() const {
  if (data_.tree.has_unbounded()) return nullptr;
  return &data_.pair_tree.get([&] {
    return PiecePairTree(data_.tree, [&](std::int32_t index) {
      poll_interrupt_at(index);
      return volume_of(data_.children[index].ref());
    });
  });
}

bool CompoundComposite::holds_line() const { return data_.has_line; }

bool CompoundComposite::may_enclose() const { return data_.has_inside; }
bool CompoundComposite::has_holes() const { return data_.has_holed_child; }

int CompoundComposite::nesting() const { return data_.nesting; }

}  // namespace detail

Compound::Compound(std::vector<Shape> children) {
  const std::vector<Aabb<double>> boxes = detail::boxes_of(children);
  data_ = std::make_shared<detail::CompoundData>(std::move(children), boxes);
}

std::span<const Shape> Compound::children() const { return data_->children; }

}  // namespace abut
