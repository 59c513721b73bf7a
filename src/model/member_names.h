// Finds the members of a model file that are misspelt or misplaced, and so would be silently ignored.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "lockstep/error.h"

namespace lockstep {

// `file` is a single model, or one member of a collection. Members that resemble no known one are left alone,
// since training tools store their own records there.
void check_member_names(const nlohmann::json& file, const WarningSink& warn);

}  // namespace lockstep
