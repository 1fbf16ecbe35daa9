#include "terminal.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <initializer_list>
#else
#include <unistd.h>
#endif

namespace abut::cli {

#ifdef _WIN32

Terminal::Terminal() : old_code_page_(GetConsoleOutputCP()) {
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* const stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

Terminal::~Terminal() { SetConsoleOutputCP(old_code_page_); }

bool Terminal::shows_errors() {
  const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(errors, &mode) != 0 &&
         SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

#else

Terminal::Terminal() = default;
Terminal::~Terminal() = default;

bool Terminal::shows_errors() { return isatty(STDERR_FILENO) != 0; }

#endif

}  // namespace abut::cli
