#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace abut::cli {

/// A bar on standard error, if that is a terminal. It is erased at the end.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Any thread may call it.
  void show(std::size_t done, std::size_t total);

 private:
  std::string label_;
  bool is_terminal_;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point next_;
  std::mutex drawing_;
};

}  // namespace abut::cli
