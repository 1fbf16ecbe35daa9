#include "progress.hpp"

#include "terminal.hpp"

#include <fmt/format.h>

#include <iostream>

namespace abut::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";
constexpr std::size_t kBarWidth = 30;

}  // namespace

Progress::Progress(std::string label)
    : label_(std::move(label)), is_terminal_(Terminal::shows_errors()) {}

Progress::~Progress() {
  if (is_shown_) std::cerr << kEraseLine << std::flush;
}

void Progress::show(std::size_t done, std::size_t total) {
  if (!is_terminal_ || total == 0) return;
  const std::scoped_lock lock(drawing_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  is_shown_ = true;
  std::cerr << fmt::format("{}{} [{:<{}}] {}/{}", kEraseLine, label_,
                           std::string(kBarWidth * done / total, '#'), kBarWidth, done, total)
            << std::flush;
}

}  // namespace abut::cli
