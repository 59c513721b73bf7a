// Lists the words that may follow `vmaf` in place of a flag, and the flags that each of them takes.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "app/options/flags.h"

namespace lockstep::options {

struct Subcommand {
  std::string_view name;
  Action action;
};

inline constexpr std::array<Subcommand, 6> kSubcommands{{{"search", Action::kSearch},
                                                         {"ladder", Action::kLadder},
                                                         {"compare", Action::kCompare},
                                                         {"merge", Action::kMerge},
                                                         {"parity", Action::kParity},
                                                         {"help", Action::kHelp}}};

// Returns Action::kScore if the word names no subcommand.
Action subcommand_named(std::string_view word);

// Returns the flags that the subcommand takes, and that its help lists.
std::vector<FlagGroup> flag_groups_of(Action subcommand);

}  // namespace lockstep::options
