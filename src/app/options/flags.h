// One table of flags drives both parsing and help, so the two cannot disagree.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "app/job/input_flags.h"
#include "app/options/arguments.h"

namespace lockstep::options {

struct Flag {
  using Origin = job::FlagOrigin;

  std::string name;
  char letter = 0;
  // The help calls the flag's value by this name. It is empty for a switch, and in brackets if it is
  // optional.
  std::string_view value;
  std::string help;
  std::function<void(Arguments&, const char* value)> apply;
  Origin origin = Origin::kLibvmaf;
};

struct FlagGroup {
  std::string_view title;
  std::vector<Flag> flags;
  std::string_view help_topic;  // `vmaf help TOPIC` prints this group.
  bool for_merge = false;       // `vmaf merge` takes these flags too.
};

// Returns the flags of scoring, which is what the command does without a subcommand.
std::vector<FlagGroup> flag_groups();

// Returns those flags of scoring that have these names, in the order of the names.
std::vector<Flag> flags_named(std::initializer_list<std::string_view> names);

}  // namespace lockstep::options
