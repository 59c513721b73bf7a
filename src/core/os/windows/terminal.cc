#include "core/os/terminal.h"

#include <fcntl.h>

#include <cstdlib>

#include "core/os/windows/native.h"

// Windows' shells leave patterns such as *.mp4 to the program, and this makes MinGW's start-up code expand
// them.
extern "C" {
int _dowildcard = -1;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
}

namespace lockstep::os {
namespace {

UINT earlier_code_page = 0;

std::optional<DWORD> console_mode(std::FILE* stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handle_of(stream), &mode) != 0 ? std::optional(mode) : std::nullopt;
}

}  // namespace

void prepare_standard_streams() {
  for (std::FILE* stream : {stdout, stderr}) {
    if (::_fileno(stream) >= 0) ::_setmode(::_fileno(stream), _O_BINARY);
  }
  // The code page belongs to the console, which the other programs of a pipeline share.
  if (!is_terminal(stdout) && !is_terminal(stderr)) return;
  earlier_code_page = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_console);
}

void restore_console() {
  if (earlier_code_page != 0) ::SetConsoleOutputCP(earlier_code_page);
}

void print_to_standard_error(std::string_view text) {
  DWORD written = 0;
  ::WriteFile(handle_of(stderr), text.data(), text.size(), &written, nullptr);
}

bool is_terminal(std::FILE* stream) { return console_mode(stream).has_value(); }

bool shows_colours(std::FILE* stream) {
  return (console_mode(stream).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::optional<size_t> terminal_columns(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (::GetConsoleScreenBufferInfo(handle_of(stream), &screen) == 0) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace lockstep::os
