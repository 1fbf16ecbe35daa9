#pragma once

#include <abut/runtime/interrupt.hpp>

#include <algorithm>
#include <functional>

namespace abut::detail {

/// A comparison that now and then polls for an interrupt. `count` must outlive it.
template <class Less>
auto polling(std::uint64_t& count, const Less& less) {
  return [&count, &less](const auto& a, const auto& b) {
    poll_interrupt_at(count++);
    return less(a, b);
  };
}

/// `std::sort` by `key`, for a list so long that an interrupt must stop it. The list is then left
/// with no meaning.
template <class List, class Key = std::identity>
void sort_polling(List&& list,
                  const Key& key = {}) {  // NOLINT(cppcoreguidelines-missing-std-forward)
  constexpr std::size_t kLongSort = 100'000;
  const auto less = [&](const auto& a, const auto& b) {
    return std::invoke(key, a) < std::invoke(key, b);
  };
  if (std::size(list) < kLongSort || thread_interrupter() == nullptr)
    return std::sort(std::begin(list), std::end(list), less);
  std::uint64_t count = 0;
  std::sort(std::begin(list), std::end(list), polling(count, less));
}

}  // namespace abut::detail
