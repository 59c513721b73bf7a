// The colour spaces that a model with a conversion_target is told.
#pragma once

#include <array>

#include "input/match.h"
#include "job/settings.h"

namespace lockstep::job {

// Of the reference's and the distorted video's pictures: the streams' tags, unless the settings replace them.
std::array<ColourSpace, 2> source_colours(const Settings& settings, const input::SourceInfo& reference,
                                          const input::SourceInfo& distorted, const input::Match& match);

}  // namespace lockstep::job
