// A preset adds what the common test conditions of the Alliance for Open Media, or of Netflix, prescribe.
#pragma once

#include <string_view>

#include "app/options/arguments.h"

namespace lockstep::options {

// Each function appends the preset's models and features. An unknown version is a UsageError.
void apply_aom_ctc(Arguments& arguments, std::string_view version);
void apply_nflx_ctc(Arguments& arguments, std::string_view version);

}  // namespace lockstep::options
