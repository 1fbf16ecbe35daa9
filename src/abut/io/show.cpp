#include <abut/io/parse/text.hpp>
#include <abut/io/report/html_report.hpp>
#include <abut/io/report/page_data.hpp>
#include <abut/io/report/scene_contacts.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/validate.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace abut {
namespace detail {
namespace {

/// As shares of the scene's diagonal: the length that a normal is drawn with, and the distance that
/// is listed as 0.
constexpr double kDrawnNormal = 0.03;
constexpr double kListedAsTouching = 1e-9;

std::vector<ShownContact> given_contacts(std::span<const Manifold<double>> manifolds) {
  require_count(manifolds.size(), limits::kShown, "manifolds to show");
  std::vector<ShownContact> contacts;
  for (std::size_t row = 0; row < manifolds.size(); ++row) {
    const Manifold<double>& manifold = manifolds[row];
    const std::string what = in_row("contacts", row);
    if (manifold.count < 0 || manifold.count > kMaxContacts)
      throw Error(fmt::format("{} has a count of {}", what, manifold.count));
    for (const Contact<double>& point : manifold) {
      require_coordinates(point.position, what);
      require_coordinates(manifold.normal * point.penetration, what);
    }
    if (manifold.count > 0) contacts.push_back({{}, {manifold}});
  }
  return contacts;
}

Contact<double> deepest_of(const ShownContact& contact) {
  Contact<double> deepest = contact.manifolds[0].contacts[0];
  for (const Manifold<double>& manifold : contact.manifolds) {
    for (const Contact<double>& point : manifold) {
      if (point.penetration < deepest.penetration) deepest = point;
    }
  }
  return deepest;
}

/// Each contact is drawn as a dot, a line to its point on the first shape, and its normal.
void add_row(PageData& page, const ShownContact& contact, std::span<const ShownPart> parts) {
  const double size = page.fields["size"];
  std::vector<Vec3<double>> dots;
  std::vector<Vec3<double>> lines;
  for (const Manifold<double>& manifold : contact.manifolds) {
    for (const Contact<double>& point : manifold) {
      const Vec3<double> on_first = point.position - manifold.normal * point.penetration;
      dots.push_back(point.position);
      lines.insert(lines.end(), {point.position, on_first, on_first,
                                 on_first + manifold.normal * (kDrawnNormal * size)});
    }
  }
  const Contact<double> deepest = deepest_of(contact);
  const double gap = abs(deepest.penetration) <= kListedAsTouching * size ? 0 : deepest.penetration;
  PageData::Json cells = {gap == 0                ? "touching"
                          : gap < 0               ? "penetrating"
                          : contact.parts.empty() ? "apart"
                                                  : "close"};
  for (const std::int32_t part : contact.parts) cells.push_back(valid_utf8(parts[part].name));
  cells.insert(cells.end(), {gap, dots.size()});
  PageData::Json& row = page.add_finding(cells, contact.parts, deepest.position, lines);
  row["dots"] = page.encoded(dots);
  row["fails"] = true;
  for (const std::int32_t part : contact.parts) row["notes"].push_back(parts[part].note);
}

}  // namespace
}  // namespace detail

std::string show(const Shown& shown, const ShowOptions& options) {
  using namespace detail;
  require_viewer();
  const double margin =
      options.margin.value_or(shown.world != nullptr ? shown.world->options().margin : 0);
  require_length(margin, "margin");
  const std::vector<ShownPart> parts = list_parts(shown);
  std::vector<ShownContact> contacts = options.contacts
                                           ? given_contacts(*options.contacts)
                                           : find_contacts(shown, parts, margin, options.executor);
  std::ranges::stable_sort(contacts, {},
                           [](const auto& each) { return deepest_of(each).penetration; });

  auto scene = Aabb<double>::empty();
  for (const ShownPart& part : parts) scene = merge(scene, finite_bounds(part.shape.ref()));
  // A lone point has no size to fit the view to.
  if (scene.min == scene.max) scene = grown(scene, 1.0);
  std::vector<std::string> columns = {"status", "distance", "points"};
  if (!options.contacts) columns.insert(columns.begin() + 1, {"a", "b"});
  PageData page(options.title, scene,
                options.contacts
                    ? fmt::format("Shapes: {}. Given contacts: {}.", parts.size(), contacts.size())
                    : fmt::format("Shapes: {}. Pairs in contact: {}. Margin: {:g}.", parts.size(),
                                  contacts.size(), margin),
                columns);
  page.fields["scene"] = true;
  page.most_bytes = limits::kShownBytes;
  for (const ShownPart& part : parts) {
    page.add_part(part.shape)["role"] = static_cast<int>(part.role);
    if (!options.contacts) page.fields["names"].push_back(valid_utf8(part.name));
    poll_interrupt();
  }
  for (const ShownContact& contact : contacts) {
    add_row(page, contact, parts);
    poll_interrupt();
  }
  return page.html();
}

}  // namespace abut
