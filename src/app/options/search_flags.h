// Defines and checks the flags of `vmaf search`, `vmaf ladder` and `vmaf compare`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/options/flags.h"

namespace lockstep::options {

// Returns nothing unless the word is "search", "ladder" or "compare".
std::optional<Action> search_subcommand(std::string_view word);

std::vector<FlagGroup> search_flag_groups(Action subcommand);

// Throws a UsageError if the flags lack something, or do not go together.
void check_search_flags(const Arguments& arguments);

// Runs the subcommand that the arguments name.
search::Answer run_search_subcommand(const Arguments& arguments, const search::FrontEnd& front_end);

}  // namespace lockstep::options
