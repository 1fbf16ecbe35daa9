// The shapes that `show` is given as one list, and the contacts among them.
#pragma once

#include <abut/io/show.hpp>

namespace abut::detail {

/// The page gives each its colour.
enum class ShownRole : std::uint8_t { kStatic, kMoving, kLink };

struct ShownPart {
  std::string name;
  Shape shape;
  ShownRole role;
  /// What the page says of it beside its name.
  std::string note;
  /// For a link: its index, and the configuration that it is in.
  std::size_t link = 0;
  std::size_t configuration = 0;
};

struct ShownContact {
  /// The two parts, or none where they are not known.
  std::vector<std::int32_t> parts;
  std::vector<Manifold<double>> manifolds;
};

/// The world's bodies in the order of its ids, then the parts, then the links.
std::vector<ShownPart> list_parts(const Shown& shown);

/// Each has at least one contact point.
std::vector<ShownContact> find_contacts(const Shown& shown, std::span<const ShownPart> parts,
                                        double margin, Executor* executor);

}  // namespace abut::detail
