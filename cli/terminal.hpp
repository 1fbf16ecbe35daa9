#pragma once

namespace abut::cli {

/// While one lives, output is UTF-8 with plain line feeds, on Windows as it is elsewhere.
class Terminal {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();  // NOLINT(performance-trivially-destructible): not on Windows

  /// Whether standard error goes to a terminal that can redraw a line.
  static bool shows_errors();

 private:
  [[maybe_unused]] unsigned old_code_page_ = 0;
};

}  // namespace abut::cli
