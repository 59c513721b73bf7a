#include "app/cli/signals.h"

#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/os/output_file.h"

namespace lockstep::cli {

void handle_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { die_by(signal, "\nvmaf: interrupted\n"); };
  action.sa_flags = SA_NODEFER | SA_RESETHAND;
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction inherited {};
    ::sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void die_by(int signal, std::string_view message) {
  OutputFile::undo_unfinished();
  // Standard error may be a full pipe, and a write to that would never return.
  if (pollfd error{.fd = STDERR_FILENO, .events = POLLOUT}; ::poll(&error, 1, 0) > 0) {
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  }
  std::signal(signal, SIG_DFL);
  sigset_t signals{};
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);  // the first process of a container ignores its own signal
}

}  // namespace lockstep::cli
