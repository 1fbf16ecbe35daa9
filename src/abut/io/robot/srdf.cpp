#include <abut/io/robot/robot_xml.hpp>
#include <abut/io/robot/urdf.hpp>

#include <set>

namespace abut::detail {

std::vector<LinkPair> read_srdf(std::string bytes, std::span<const Link> links) {
  const pugi::xml_document document = parse_robot_xml(std::move(bytes));
  const pugi::xml_node robot = document.document_element();
  if (!robot.child("link").empty()) throw Error("it has links of its own, so it is not an SRDF");
  std::set<std::string> names;
  for (const Link& link : links) names.insert(link.name);
  const auto pair_of = [](pugi::xml_node element) -> LinkPair {
    return std::minmax({text_of(element, "link1"), text_of(element, "link2")});
  };

  std::set<std::string> disabled_links;
  for (const pugi::xml_node element : robot.children("disable_default_collisions"))
    disabled_links.insert(text_of(element, "link"));
  std::set<LinkPair> disabled;
  for (const std::string& link : disabled_links) {
    if (!names.contains(link)) continue;
    for (const std::string& other : names) disabled.insert(std::minmax(link, other));
  }
  for (const pugi::xml_node element : robot.children("enable_collisions"))
    disabled.erase(pair_of(element));
  // One SRDF often serves a robot with and without its gripper, so a name that is unknown is no
  // error. Leaving its pair out hides no collision.
  for (const pugi::xml_node element : robot.children("disable_collisions")) {
    const LinkPair pair = pair_of(element);
    if (names.contains(pair.first) && names.contains(pair.second)) disabled.insert(pair);
  }
  if (disabled.empty() && !robot.child("disable_collisions").empty())
    throw Error("none of its pairs is of this robot's links");
  return {disabled.begin(), disabled.end()};
}

}  // namespace abut::detail
