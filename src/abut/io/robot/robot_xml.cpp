#include <abut/io/parse/file.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/io/robot/robot_xml.hpp>

namespace abut::detail {
namespace {

[[noreturn]] void refuse_xacro(const std::string& found) {
  throw Error(found + " is xacro that has not been expanded. Run `xacro robot.urdf.xacro > " +
              "robot.urdf`, and load that file");
}

bool is_xacro(pugi::xml_node element) {
  return std::string_view(element.name()).starts_with("xacro:");
}

}  // namespace

pugi::xml_document parse_robot_xml(std::string bytes) {
  pugi::xml_document document = parse_xml(valid_utf8(decode_text(std::move(bytes))));
  const pugi::xml_node root = document.document_element();
  if (std::string_view(root.name()) != "robot")
    throw Error("its root is <" + printable(root.name()) + ">, and must be <robot>");
  // What is left in other elements, such as <gazebo>, changes no link.
  for (const pugi::xml_node element : root.children()) {
    const std::string_view kind = element.name();
    const pugi::xml_node macro = is_xacro(element)                   ? element
                                 : kind == "link" || kind == "joint" ? element.find_node(is_xacro)
                                                                     : pugi::xml_node();
    if (!macro.empty()) refuse_xacro("<" + printable(macro.name()) + ">");
  }
  return document;
}

std::string text_of(pugi::xml_node element, const char* attribute) {
  if (element.attribute(attribute).empty())
    throw Error("<" + printable(element.name()) + "> has no " + attribute);
  std::string text = valid_utf8(element.attribute(attribute).value());
  if (text.find("${") != std::string::npos || text.find("$(") != std::string::npos)
    refuse_xacro(in_quotes(text));
  return text;
}

std::vector<double> numbers_of(pugi::xml_node element, const char* attribute, std::size_t count) {
  const std::string text = text_of(element, attribute);
  return naming_place(std::string(attribute) + " of <" + printable(element.name()) + ">", [&] {
    Tokenizer words(text);
    std::vector<double> numbers;
    for (std::string_view word; numbers.size() <= count && !(word = words.any_word()).empty();)
      numbers.push_back(parse_number(word));
    if (numbers.size() == count) return numbers;
    throw Error(in_quotes(text) + " must be " +
                (count == 1 ? "one number" : std::to_string(count) + " numbers"));
  });
}

double number_of(pugi::xml_node element, const char* attribute, std::optional<double> fallback) {
  if (fallback && element.attribute(attribute).empty()) return *fallback;
  return numbers_of(element, attribute, 1)[0];
}

Vec3<double> vector_of(pugi::xml_node element, const char* attribute,
                       const std::optional<Vec3<double>>& fallback) {
  if (fallback && element.attribute(attribute).empty()) return *fallback;
  const std::vector<double> numbers = numbers_of(element, attribute, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace abut::detail
