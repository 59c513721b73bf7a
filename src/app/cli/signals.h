// How an interruption ends the command.
#pragma once

#include <string_view>

#include "core/os/interruption.h"
#include "core/os/output_file.h"

namespace lockstep::cli {

// Says so, and leaves no unfinished file. A signal handler may call it.
[[noreturn]] inline void die_by(int signal, std::string_view message) {
  OutputFile::undo_unfinished();
  os::end_by_signal(signal, message);
}

}  // namespace lockstep::cli
