// Turns the words of a command line into Arguments.
#pragma once

#include "cli/arguments.h"

namespace lockstep::cli {

// Throws a UsageError. Call it once, since getopt keeps state.
Arguments parse_command_line(int argc, char** argv);

}  // namespace lockstep::cli
