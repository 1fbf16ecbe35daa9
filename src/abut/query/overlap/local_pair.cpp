#include <abut/query/composite/facets.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/composite/tree_pairs.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/overlap/local_pair.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

using V = Vec3<double>;
using PieceUser = FunctionRef<void(const Piece&)>;

ShapeRef translated(const ShapeRef& shape, const V& offset) {
  return {shape.shape, {shape.pose.position + offset, shape.pose.rotation}};
}

/// A shape on the way down from a side to its pieces.
struct Branch {
  ShapeRef shape;
  PieceName name;

  /// Null if it is convex.
  const Composite* composite =
      shape.visit([](const HeldConvex auto& /*convex*/) -> const Composite* { return nullptr; },
                  [](const Composite& own) { return &own; });
  /// Whether its pieces may be composites themselves.
  bool is_nested = shape.visit([](const HeldConvex auto& /*convex*/) { return false; },
                               [](const Surface& /*surface*/) { return false; },
                               [](const Composite& own) { return own.deformable() == nullptr; });

  /// The outermost composite that names a field keeps it.
  PieceName name_of(std::int32_t index) const {
    PieceName inner = {name.body, kNoIndex, kNoIndex, mixed_hash(name.path, index)};
    composite->name_piece(index, inner.child, inner.triangle);
    if (name.child != kNoIndex) inner.child = name.child;
    return inner;
  }

  /// A triangle of a surface, or an element of a deformable.
  Piece element(std::int32_t index) const {
    if (const DeformableData* const body = composite->deformable()) {
      const auto [triangle, thickness] = facet_of(*body, shape.pose, index);
      const AnyProxy<double> core = element_proxy(body->topology->elements[index], triangle);
      return {core, thickness, name_of(index), composite, nullptr, shape.pose};
    }
    const Surface& surface = shape.surface();
    const AnyProxy<double> core(transformed(surface.triangle(index), shape.pose));
    return {core, 0, name_of(index), composite, &surface, shape.pose};
  }

  /// A convex shape as one piece. `size` is that of the bounded shape at the origin.
  Piece whole(double size) const {
    const double radius =
        is_unbounded(shape) ? 4 * size + 2 * abs(shape_signed_distance(shape, {})) : 0;
    return {bounded_proxy_near(shape, {}, radius), 0, name};
  }

  /// Calls `visit` with each branch below it that may be within the collector's bound of `region`.
  template <class Visit>
  void open(const RoundedBox& region, const Collector& collector, const Visit& visit) const {
    for_pieces_near(
        *composite, shape.pose, region, collector,
        [&](std::int32_t index, const ShapeRef& piece) { visit(Branch{piece, name_of(index)}); });
  }

  /// As `open`, for those near another shape.
  template <class Visit>
  void open_near(const ShapeRef& other, const Collector& collector, const Visit& visit) const {
    for_pieces_near(shape, other, collector, [&](std::int32_t index, const ShapeRef& piece) {
      visit(Branch{piece, name_of(index)});
    });
  }

  void for_pieces(const RoundedBox& region, const Collector& collector, double size,
                  PieceUser visit) const {
    if (composite == nullptr) return visit(whole(size));
    if (is_nested) {
      return open(region, collector,
                  [&](const Branch& inner) { inner.for_pieces(region, collector, size, visit); });
    }
    search_near(*composite, shape.pose, region, collector,
                [&](std::int32_t index) { visit(element(index)); });
  }

  /// The region in which to look for its pieces near `other`.
  RoundedBox region_near(const ShapeRef& other) const {
    return composite == nullptr ? RoundedBox{} : region_of(other, *composite, shape.pose);
  }
};

/// The elements of a branch, of which the last few are kept. One tree against another asks for the
/// same ones again and again.
class RecentElements {
 public:
  explicit RecentElements(const Branch& branch) : branch_(branch) {}

  const Piece& operator[](std::int32_t index) {
    std::optional<Piece>& known = pieces_[mixed_hash(0, index) % pieces_.size()];
    if (!known || known->name.triangle != index) known.emplace(branch_.element(index));
    return *known;
  }

 private:
  const Branch& branch_;
  std::array<std::optional<Piece>, 32> pieces_;
};

Branch root_of(std::span<const ShapeRef> side, std::int32_t body) {
  return {side[body], {.body = body, .path = static_cast<std::uint64_t>(body) << 32}};
}

/// A search for the pairs that are within a collector's bound after a move.
struct PairSearch {
  const LocalPair& pair;
  V move;
  const Collector& collector;

  /// Calls `visit(a, b)` with the branches that are not nested.
  void for_leaves(FunctionRef<void(const Branch&, const Branch&)> visit) const {
    const std::span<const ShapeRef> bodies = pair.shapes(Side::kFirst);
    for (std::int32_t body = 0; body < std::ssize(bodies) && !collector.is_done(); ++body)
      descend(root_of(bodies, body), root_of(pair.shapes(Side::kSecond), 0), visit);
  }

  void descend(const Branch& a, const Branch& b,
               FunctionRef<void(const Branch&, const Branch&)> visit) const {
    const auto descend_both = [&](IndexPair found) {
      with_pieces(a.shape, b.shape, found, [&](const ShapeRef& x, const ShapeRef& y) {
        descend({x, a.name_of(found.a)}, {y, b.name_of(found.b)}, visit);
      });
    };
    if (a.is_nested &&
        search_piece_pairs(a.shape, translated(b.shape, move), collector, descend_both))
      return;
    if (a.is_nested) {
      a.open_near(translated(b.shape, move), collector,
                  [&](const Branch& inner) { descend(inner, b, visit); });
    } else if (b.is_nested) {
      b.open_near(translated(a.shape, -move), collector,
                  [&](const Branch& inner) { descend(a, inner, visit); });
    } else {
      visit(a, b);
    }
  }

  /// Takes each piece of `outer`, which is at `offset` as `inner` sees it, to those of `inner`.
  void piece_by_piece(const Branch& outer, const Branch& inner, const V& offset,
                      PiecePairVisit visit) const {
    const auto take = [&](const Piece& piece) {
      RoundedBox region = box_around({piece.shape, {offset}});
      region.radius += piece.thickness + pair.rounding;
      inner.for_pieces(region, collector, pair.size,
                       [&](const Piece& other) { visit(piece, other); });
    };
    outer.for_pieces(outer.region_near(translated(inner.shape, -offset)), collector, pair.size,
                     take);
  }

  void for_pieces(const Branch& a, const Branch& b, PiecePairVisit visit) const {
    if (mesh_of(a.shape) != nullptr && mesh_of(b.shape) != nullptr) {
      const ShapeRef moved = translated(b.shape, move);
      RecentElements first(a);
      RecentElements second(b);
      const auto take = [&](IndexPair found) { visit(first[found.a], second[found.b]); };
      if (collector.bound() > 0) {
        search_triangle_pairs(mesh_view(a.shape), mesh_view(moved), collector, take);
      } else {
        std::ranges::for_each(mesh_pairs(mesh_view(a.shape), mesh_view(moved), {}), take);
      }
    } else if (a.composite == nullptr && b.composite == nullptr) {
      visit(a.whole(pair.size), b.whole(pair.size));
    } else if (b.composite == nullptr) {
      piece_by_piece(b, a, move, [&](const Piece& y, const Piece& x) { visit(x, y); });
    } else {
      piece_by_piece(a, b, -move, visit);
    }
  }
};

/// The size of a shape's own box, which is infinite if it is unbounded.
double size_of(const ShapeRef& shape) {
  const RoundedBox around = box_around(shape, {}, kInfinity<double>);
  return norm(around.box.half_extents) + around.radius;
}

/// The size of an unbounded shape's `finite_bounds`, which is infinite if it has none.
double finite_size_of(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return kInfinity<double>; },
                     [](const Composite& own) { return norm(half_extents(own.finite_bounds())); });
}

}  // namespace

LocalPair::LocalPair(std::span<const ShapeRef> a, const ShapeRef& b) {
  const ShapeRef* smallest = &b;
  const double size_b = size_of(b);
  size = size_b;
  double size_a = 0;
  for (const ShapeRef& body : a) size_a = max(size_a, size_of(body));
  if (size_a < size_b) {
    smallest = a.data();
    size = size_a;
    larger = Side::kSecond;
  }
  origin = middle_of(*smallest);

  shapes_.reserve(a.size() + 1);
  for (const ShapeRef& body : a) shapes_.push_back(translated(body, -origin));
  shapes_.push_back(translated(b, -origin));
  for (const ShapeRef& shape : shapes_) {
    const double own = &shape == &shapes_.back() ? size_b : a.size() == 1 ? size_a : size_of(shape);
    const double finite = is_finite(own) ? own : finite_size_of(shape);
    const double far = is_finite(finite) ? norm(middle_of(shape)) + finite : 0;
    span += 2 * far;
    rounding = max(rounding, kDoubleSlack * (sum_norm(shape.pose.position) + far));
  }
  world_rounding = rounding + 4 * DBL_EPSILON * sum_norm(origin);
  // A point takes its scale from whatever else there is.
  if (size == 0) size = span > 0 ? span : 1;
  span = is_finite(size_a + size_b) ? span + size : kInfinity<double>;
}

ShapeRef LocalPair::moved(const V& move) const { return translated(shapes_.back(), move); }

V LocalPair::way_up() const {
  for (const ShapeRef& body : shapes(Side::kFirst)) {
    const V up = ground_up(body, shapes_.back()) - ground_up(shapes_.back(), body);
    if (up != V{}) return up;
  }
  return {};
}

Piece LocalPair::convex_piece(Side side) const { return root_of(shapes(side), 0).whole(size); }

Piece LocalPair::element(Side side, std::int32_t index) const {
  return root_of(shapes(side), 0).element(index);
}

void LocalPair::for_pieces_at(Side side, const V& point, double reach, PieceUser visit) const {
  for (std::int32_t body = 0; body < std::ssize(shapes(side)); ++body)
    root_of(shapes(side), body).for_pieces({{point}}, Collector(reach), size, visit);
}

void LocalPair::for_pairs_near(const V& move, const Collector& collector,
                               PiecePairVisit visit) const {
  const PairSearch search = {*this, move, collector};
  search.for_leaves([&](const Branch& a, const Branch& b) { search.for_pieces(a, b, visit); });
}

bool LocalPair::find_meeting_pair(const V& move, double margin, PiecePairVisit visit,
                                  double least_margin) const {
  Collector looking(margin);
  const auto finish = [&](const Piece& a, const Piece& b) {
    visit(a, b);
    looking.stop();
  };
  const PairSearch search = {*this, move, looking};
  search.for_leaves([&](const Branch& a, const Branch& b) {
    const TreePair trees(a.shape, translated(b.shape, move));
    if (trees.kernels != nullptr) {
      IndexPair found;
      if (!trees.kernels->within(trees.first, trees.second, least_margin, {.last = &found})) return;
      if (trees.is_swapped) std::swap(found.a, found.b);
      finish(a.element(found.a), b.element(found.b));
      return;
    }
    search.for_pieces(a, b, [&](const Piece& x, const Piece& y) {
      const double reach = margin + x.thickness + y.thickness;
      if (table_intersects({x.shape, {}}, {y.shape, {move}}, reach, nullptr)) finish(x, y);
    });
  });
  return looking.is_done();
}

std::optional<LocalPair::Enclosure> LocalPair::find_enclosure(const V& move) const {
  if (std::ranges::none_of(shapes_, may_enclose)) return {};
  AnyCollector<Enclosure> found(0);
  const auto test = [&](const ShapeRef& inner, const ShapeRef& outer, double sense) {
    if (found.is_done()) return;
    if (const auto seed = enclosed_seed(inner, outer))
      found.add({outer.shape, outer.pose, *seed, sense});
  };
  PairSearch{*this, move, found}.for_leaves([&](const Branch& a, const Branch& b) {
    if (a.composite != nullptr) test(translated(b.shape, move), a.shape, 1);
    if (b.composite != nullptr) test(a.shape, translated(b.shape, move), -1);
  });
  return found.hit;
}

}  // namespace abut::detail
