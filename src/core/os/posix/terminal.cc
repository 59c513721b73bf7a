#include "core/os/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>

namespace lockstep::os {

void prepare_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void print_to_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool shows_colours(std::FILE* stream) { return is_terminal(stream); }

std::optional<size_t> terminal_columns(std::FILE* stream) {
  winsize size{};
  if (::ioctl(::fileno(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

}  // namespace lockstep::os
