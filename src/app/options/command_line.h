// Turns the words of a command line into Arguments.
#pragma once

#include <string>
#include <vector>

#include "app/options/arguments.h"

namespace lockstep::options {

// Each function here throws a UsageError for a mistake in the words. Only one thread at a time may call them,
// since getopt keeps global state.
Arguments parse_command_line(int argc, char** argv);

// Parses the words that follow `vmaf search`, `vmaf ladder` or `vmaf compare`.
Arguments parse_search_subcommand(Action subcommand, std::vector<std::string> words);

// Accepts only the flags that say how to score. It serves a front end, such as Python, that names the videos
// and delivers the results in its own way.
Arguments parse_options(std::vector<std::string> words);

}  // namespace lockstep::options
