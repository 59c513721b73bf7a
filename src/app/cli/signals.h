// How signals end the command.
#pragma once

#include <string_view>

namespace lockstep::cli {

// An interruption then says so and leaves no unfinished file. A closed pipe or a limit on file sizes fails
// the write, with its reason.
void handle_signals();

// Ends the process by that signal, so that a shell's loop stops too. A signal handler may call it.
[[noreturn]] void die_by(int signal, std::string_view message);

}  // namespace lockstep::cli
