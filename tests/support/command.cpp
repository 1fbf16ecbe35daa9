#include "support/command.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

// A sanitizer reserves far more addresses than it uses, so it has to watch the memory itself.
#ifdef ABUT_SANITIZED
#define ABUT_CAPS "ulimit -t 120; export ASAN_OPTIONS=hard_rss_limit_mb=4000"
#else
#define ABUT_CAPS "ulimit -t 60; ulimit -v 2000000"
#endif

namespace abut::test {
namespace {

#ifdef _WIN32

/// As the C library of Windows splits it again.
std::string as_argument(const std::string& word) {
  std::string text = "\"";
  std::size_t slashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(slashes + 1, '\\');
    slashes = letter == '\\' ? slashes + 1 : 0;
    text += letter;
  }
  return text.append(slashes, '\\') + "\" ";
}

int run_into(const Scratch& scratch, const std::vector<Word>& arguments, Caps caps) {
  std::string line = as_argument(ABUT_COMMAND);
  for (const Word& word : arguments) line += as_argument(word);
  std::wstring wide = detail::path_from(line).native();
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, nullptr, TRUE};
  const auto create = [&](const char* name) {
    return CreateFileW(scratch.path(name).c_str(), GENERIC_WRITE, 0, &inherited, CREATE_NEW, 0,
                       nullptr);
  };
  STARTUPINFOW start = {};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdOutput = create("out");
  start.hStdError = create("err");
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.ProcessMemoryLimit = 2'000'000'000;
  const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

  PROCESS_INFORMATION child = {};
  auto status = static_cast<DWORD>(-1);
  if (CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                     &child) != 0) {
    if (caps == Caps::kOn) AssignProcessToJobObject(job, child.hProcess);
    if (WaitForSingleObject(child.hProcess, caps == Caps::kOn ? 60'000 : INFINITE) == WAIT_OBJECT_0)
      GetExitCodeProcess(child.hProcess, &status);
    TerminateProcess(child.hProcess, status);
  }
  for (const HANDLE handle :
       {start.hStdOutput, start.hStdError, job, child.hProcess, child.hThread})
    CloseHandle(handle);
  return static_cast<int>(status);
}

#else

int run_into(const Scratch& scratch, const std::vector<Word>& arguments, Caps caps) {
  posix_spawn_file_actions_t redirects;
  posix_spawn_file_actions_init(&redirects);
  posix_spawn_file_actions_addopen(&redirects, 1, scratch.path("out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&redirects, 2, scratch.path("err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  std::vector<std::string> words(arguments.begin(), arguments.end());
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
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#endif

}  // namespace

Output run_abut(const std::vector<Word>& arguments, Caps caps) {
  const Scratch scratch;
  const int status = run_into(scratch, arguments, caps);
  return {status, read_text(scratch.path("out")), read_text(scratch.path("err"))};
}

}  // namespace abut::test
