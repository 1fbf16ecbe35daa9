#pragma once

#include <string>
#include <vector>

namespace abut::cli {

/// Rows of text in aligned columns, safe to print on a terminal.
class Table {
 public:
  explicit Table(std::vector<std::string> headings) { add(std::move(headings)); }

  void add(std::vector<std::string> row);

  /// The headings, the rows and a blank line; or nothing if there are no rows.
  std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

/// "1 part", "2 parts".
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace abut::cli
