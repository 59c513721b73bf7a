// Ends the command after an interruption.
#pragma once

#include <string_view>

#include "core/os/interruption.h"
#include "core/os/output_file.h"

namespace lockstep::cli {

// Prints the message, and leaves no unfinished file behind. It is safe to call from a signal handler.
[[noreturn]] inline void exit_by_signal(int signal, std::string_view message) {
  OutputFile::undo_unfinished();
  os::end_by_signal(signal, message);
}

}  // namespace lockstep::cli
