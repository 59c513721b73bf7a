#include "core/os/interruption.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <future>

#include "core/os/terminal.h"
#include "core/os/windows/native.h"

namespace lockstep::os {
namespace {

std::atomic<void (*)(int)> current_handler;

// Windows calls this on a new thread, and ends the process unless it returns TRUE.
BOOL WINAPI on_console_event(DWORD event) {
  const auto handler = current_handler.exchange(nullptr);
  if (handler == nullptr) {
    restore_console();
    return FALSE;
  }
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  handler(is_key ? SIGINT : SIGTERM);
  // When its console closes, a process lives only while this waits, and for a few seconds at most.
  if (!is_key) ::Sleep(INFINITE);
  return TRUE;
}

}  // namespace

struct InterruptionHandler::Previous {
  void (*handler)(int) = nullptr;
};

InterruptionHandler::InterruptionHandler(void (*handler)(int)) : previous_(std::make_unique<Previous>()) {
  previous_->handler = current_handler.exchange(handler);
  [[maybe_unused]] static const BOOL registered = ::SetConsoleCtrlHandler(on_console_event, TRUE);
}

InterruptionHandler::~InterruptionHandler() { current_handler = previous_->handler; }

void end_by_signal(int /*signal*/, std::string_view message) {
  // Standard error may be a full pipe, and a write to that would never return.
  const std::future<void> printed = std::async(std::launch::async, print_to_standard_error, message);
  printed.wait_for(std::chrono::milliseconds(200));
  restore_console();
  ::TerminateProcess(::GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
  std::abort();
}

}  // namespace lockstep::os
