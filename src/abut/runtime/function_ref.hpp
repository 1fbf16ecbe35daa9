#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace abut {

/// A reference to a callable of this `Signature`, which must outlive it. A lambda converts to it.
template <class Signature>
class FunctionRef;

/// A reference to a callable, which must outlive it. It never allocates.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
    requires std::is_invocable_r_v<Result, const Callable&, Arguments...>
  FunctionRef(const Callable& callable)  // NOLINT(google-explicit-constructor)
      : callable_(std::addressof(callable)),
        call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(callable_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace abut
