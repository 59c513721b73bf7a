// `vmaf parity`.
#pragma once

namespace lockstep::parity {

// argv[0] is the word "parity". Returns the exit status: 0 if every check passed.
int run_command(int argc, char** argv);

}  // namespace lockstep::parity
