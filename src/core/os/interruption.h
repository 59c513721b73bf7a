// Ctrl-C, a closed terminal and a request to terminate.
#pragma once

#include <memory>
#include <string_view>

namespace lockstep::os {

// While this object lives, the first interruption calls the handler with its signal, and a second ends the
// process. The handler may run on any thread, and may do only what a signal handler may. Signals that the
// process was started to ignore stay ignored.
class InterruptionHandler {
 public:
  explicit InterruptionHandler(void (*handler)(int signal));
  ~InterruptionHandler();
  InterruptionHandler(const InterruptionHandler&) = delete;
  InterruptionHandler& operator=(const InterruptionHandler&) = delete;

 private:
  struct Previous;
  std::unique_ptr<Previous> previous_;
};

// Prints the message, unless standard error is stuck, and ends the process as that signal would, so that a
// shell's loop stops too. A handler may call it.
[[noreturn]] void end_by_signal(int signal, std::string_view message);

}  // namespace lockstep::os
