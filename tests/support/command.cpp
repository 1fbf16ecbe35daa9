#include "support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// A sanitizer reserves far more addresses than it uses, so it has to watch the memory itself.
#ifdef ABUT_SANITIZED
#define ABUT_CAPS "ulimit -t 120; export ASAN_OPTIONS=hard_rss_limit_mb=4000"
#else
#define ABUT_CAPS "ulimit -t 60; ulimit -v 2000000"
#endif

namespace abut::test {

Output run_abut(const std::vector<std::string>& arguments, Caps caps) {
  const Scratch scratch;
  posix_spawn_file_actions_t redirects;
  posix_spawn_file_actions_init(&redirects);
  posix_spawn_file_actions_addopen(&redirects, 1, scratch.path("out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&redirects, 2, scratch.path("err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), ABUT_COMMAND);
  const std::string script =
      std::string(caps == Caps::kOn ? ABUT_CAPS : ":") + "; exec " ABUT_EMULATOR " \"$@\"";
  words.insert(words.begin(), {"/bin/sh", "-c", script, "sh"});
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, argv[0], &redirects, nullptr, argv.data(), environ) == 0) {
    waitpid(child, &status, 0);
  }
  posix_spawn_file_actions_destroy(&redirects);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(scratch.path("out")),
          read_text(scratch.path("err"))};
}

}  // namespace abut::test
