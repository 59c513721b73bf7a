// Makes the command's help from the tables of flags, models and metrics.
#pragma once

#include <string>
#include <string_view>

#include "app/options/arguments.h"

namespace lockstep::cli {

// Returns the lines that follow the error message of a wrong command line.
std::string usage_text(options::Action subcommand);

// Returns what --help prints. For Action::kScore, that is the overview of the whole command.
std::string help_text(options::Action subcommand);

// Returns what `vmaf help TOPIC` prints. Throws a UsageError that names the nearest topic to an unknown one.
std::string topic_text(std::string_view topic);

}  // namespace lockstep::cli
