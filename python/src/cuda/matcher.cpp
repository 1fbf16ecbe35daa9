#include "cuda/matcher.hpp"

#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::python {
namespace {

/// It is never destroyed, since CUDA may be gone by then.
std::list<Matcher>& idle_matchers() {
  static auto& idle = *new std::list<Matcher>;
  return idle;
}

bool is_same_shape(const Shape& a, const Shape& b) {
  return a.pose() == b.pose() && detail::identity_of(a.ref()) == detail::identity_of(b.ref());
}

}  // namespace

void naming_operands(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    const std::string text = error.what();
    for (const auto& [row, name] :
         {std::pair(detail::in_row("shapes", 0), "a"), std::pair(detail::in_row("shapes", 1), "b"),
          std::pair(detail::in_row("pairs", 0), "a and b")}) {
      if (text.starts_with(row)) throw Error(name + text.substr(row.size()));
    }
    throw;
  }
}

void Matcher::begin(const Shape& a, const Shape& b, std::uintptr_t stream) {
  if (!a.ref().is_convex() || !b.ref().is_convex())
    throw Error("device=\"cuda\" takes only primitives and hulls");
  stage.begin(narrow, stream);
  if (!shapes.empty() && is_same_shape(shapes[0], a) && is_same_shape(shapes[1], b)) return;
  shapes.clear();
  naming_operands([&] { narrow.set_shapes(std::array{a, b}); });
  shapes = {a, b};
}

BorrowedMatcher::BorrowedMatcher() {
  std::list<Matcher>& idle = idle_matchers();
  const auto found = std::ranges::find(idle, gpu::current_device(), &Matcher::device);
  if (found != idle.end()) {
    own_.splice(own_.end(), idle, found);
  } else {
    own_.emplace_back();
  }
}

BorrowedMatcher::~BorrowedMatcher() { idle_matchers().splice(idle_matchers().begin(), own_); }

void BorrowedMatcher::release_idle() { idle_matchers().clear(); }

}  // namespace abut::python
