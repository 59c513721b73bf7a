#include "app/options/subcommands.h"

#include <algorithm>

#include "app/options/parity_flags.h"
#include "app/options/search_flags.h"

namespace lockstep::options {

Action subcommand_named(std::string_view word) {
  const auto* found = std::ranges::find(kSubcommands, word, &Subcommand::name);
  return found != kSubcommands.end() ? found->action : Action::kScore;
}

std::vector<FlagGroup> flag_groups_of(Action subcommand) {
  using enum Action;
  if (subcommand == kSearch || subcommand == kLadder || subcommand == kCompare)
    return search_flag_groups(subcommand);
  if (subcommand == kParity) return parity_flag_groups();
  std::vector<FlagGroup> groups = flag_groups();
  if (subcommand == kMerge) std::erase_if(groups, [](const FlagGroup& group) { return !group.for_merge; });
  return groups;
}

}  // namespace lockstep::options
