#include "support/common.hpp"

#include <cstdlib>

namespace abut::test {

int trial_count(int usual) {
  const char* const setting = std::getenv("ABUT_TRIALS");
  return setting != nullptr ? std::stoi(setting) : usual;
}

testing::AssertionResult refuses(FunctionRef<void()> action,
                                 std::initializer_list<std::string_view> words) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    for (const std::string_view word : words) {
      if (message.find(word) == std::string_view::npos) {
        return testing::AssertionFailure() << "\"" << word << "\" is not in: " << message;
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was refused";
}

}  // namespace abut::test
