#include "support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace abut::test {

Output run_abut(const std::vector<std::string>& arguments) {
  const Scratch scratch;
  posix_spawn_file_actions_t redirects;
  posix_spawn_file_actions_init(&redirects);
  posix_spawn_file_actions_addopen(&redirects, 1, scratch.path("out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&redirects, 2, scratch.path("err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), ABUT_COMMAND);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, ABUT_COMMAND, &redirects, nullptr, argv.data(), environ) == 0) {
    waitpid(child, &status, 0);
  }
  posix_spawn_file_actions_destroy(&redirects);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(scratch.path("out")),
          read_text(scratch.path("err"))};
}

}  // namespace abut::test
