// Turns the words of a command line into Arguments.
#pragma once

#include <string>
#include <vector>

#include "app/options/arguments.h"

namespace lockstep::options {

// All throw a UsageError. One thread at a time may call them, since getopt keeps state.
Arguments parse_command_line(int argc, char** argv);

// The words follow `vmaf search`, `vmaf ladder` or `vmaf compare`.
Arguments parse_search_subcommand(Action subcommand, std::vector<std::string> words);

// For a front end that names the videos and delivers the results in its own way: only the flags that say how
// to score.
Arguments parse_options(std::vector<std::string> words);

}  // namespace lockstep::options
