#include "command.hpp"

#ifdef _WIN32

#include <abut/io/parse/paths.hpp>

#include <vector>

#ifdef __MINGW32__
// No shell of Windows expands *.stl, so the C library is asked to. MSVC links wsetargv.obj instead.
extern "C" {
int _dowildcard = -1;
}
#endif

// Only wide arguments hold every script.
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> words(argc);
  std::vector<const char*> pointers(argc);
  for (int i = 0; i < argc; ++i) {
    words[i] = abut::detail::path_text(argv[i]);
    pointers[i] = words[i].c_str();
  }
  return abut::cli::run(argc, pointers.data());
}

#else

int main(int argc, char** argv) { return abut::cli::run(argc, argv); }

#endif
