// The command's flags. One table drives parsing and help.
#pragma once

#include <functional>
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
  std::string_view value;  // its name in the help; empty if it takes none, [bracketed] if it may
  std::string help;
  std::function<void(Arguments&, const char* value)> apply;
  Origin origin = Origin::kLibvmaf;
};

struct FlagGroup {
  std::string_view title;
  std::vector<Flag> flags;
  bool for_merge = false;  // vmaf merge takes them too
};

std::vector<FlagGroup> flag_groups();

}  // namespace lockstep::options
