// What every function of the C interface does: it checks its pointers, and turns errors into a
// status.
#pragma once

#include <abut/abut.h>
#include <abut/abut.hpp>

#include <algorithm>
#include <string>

namespace abut::c {

/// Null if this CPU can run the library.
extern const char* const kCpuRefusal;

/// Keeps `message` for `abut_last_error`.
AbutStatus fail(AbutStatus status, const char* message) noexcept;
/// The same for the exception that is being handled.
AbutStatus fail_with_exception() noexcept;

[[noreturn]] void refuse_null(const char* name);

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// Runs `work`, which returns nothing or a status.
template <class Work>
AbutStatus call(const Work& work) noexcept {
  if (kCpuRefusal != nullptr) return fail(ABUT_UNSUPPORTED_CPU, kCpuRefusal);
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return ABUT_OK;
    } else {
      return work();
    }
  } catch (...) {
    return fail_with_exception();
  }
}

/// Sets `*result` to `find()`.
template <class T, class Find>
AbutStatus answer(T* result, const Find& find) noexcept {
  return call([&] {
    T& place = required(result, "the pointer to the result");
    place = find();
  });
}

/// Sets `*handle` to `make()`, or to null if that fails.
template <class T, class Make>
AbutStatus make_handle(T** handle, const Make& make) noexcept {
  if (handle != nullptr) *handle = nullptr;
  return answer(handle, make);
}

/// The caller's array for a list.
template <class T>
struct Room {
  T* items;
  std::size_t capacity;
  std::size_t* count;
};

/// Writes `row(list, index)` for each index of `list = find()`, as far as there is room.
template <class T, class Find, class Row>
AbutStatus answer_rows(const Room<T>& room, const Find& find, const Row& row) noexcept {
  return call([&] {
    std::size_t& count = required(room.count, "count");
    if (room.capacity > 0) required(room.items, "the array for the results");
    const auto list = find();
    count = list.size();
    for (std::size_t i = 0; i < std::min(count, room.capacity); ++i) room.items[i] = row(list, i);
    if (count <= room.capacity) return ABUT_OK;
    const std::string message = "there are " + std::to_string(count) + " results, and room for " +
                                std::to_string(room.capacity);
    return fail(ABUT_NO_ROOM, message.c_str());
  });
}

}  // namespace abut::c
