#include "support/small_stack.hpp"

#include <gtest/gtest.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace abut::test {

void on_a_small_stack(std::function<void()> work) {
  constexpr std::size_t kBytes = 512 << 10;
#ifdef _WIN32
  const auto start = [](void* call) -> DWORD {
    (*static_cast<std::function<void()>*>(call))();
    return 0;
  };
  const HANDLE thread =
      CreateThread(nullptr, kBytes, start, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  ASSERT_NE(thread, nullptr);
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
#else
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kBytes);
  const auto start = [](void* call) -> void* {
    (*static_cast<std::function<void()>*>(call))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
#endif
}

}  // namespace abut::test
