#include "core/os/interruption.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

namespace lockstep::os {
namespace {

constexpr std::array kInterruptions{SIGHUP, SIGINT, SIGTERM};

}  // namespace

struct InterruptionHandler::Previous {
  std::array<struct sigaction, kInterruptions.size()> actions{};
};

InterruptionHandler::InterruptionHandler(void (*handler)(int)) : previous_(std::make_unique<Previous>()) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_NODEFER | SA_RESETHAND | SA_RESTART;
  for (size_t i = 0; i < kInterruptions.size(); ++i) {
    ::sigaction(kInterruptions[i], nullptr, &previous_->actions[i]);
    if (previous_->actions[i].sa_handler != SIG_IGN) ::sigaction(kInterruptions[i], &action, nullptr);
  }
}

InterruptionHandler::~InterruptionHandler() {
  for (size_t i = 0; i < kInterruptions.size(); ++i)
    ::sigaction(kInterruptions[i], &previous_->actions[i], nullptr);
}

void end_by_signal(int signal, std::string_view message) {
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
  std::_Exit(128 + signal);  // The first process of a container ignores its own signal.
}

}  // namespace lockstep::os
