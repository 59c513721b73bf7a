// Gives models the colour spaces of their videos, and refuses videos that a model is not made for.
#pragma once

#include <array>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "video/match/conversions.h"

namespace lockstep::job {

// Returns the range and the matrix that the colour flags give a video.
video::Interpretation corrected_tags(const ColourSpace& flags);

// Returns the colour spaces of the reference and of the distorted video, from their tags and the flags, for a
// model that converts them.
std::array<ColourSpace, 2> source_colours(const Settings& settings, const video::SourceInfo& reference,
                                          const video::SourceInfo& distorted,
                                          const video::Conversions& conversions);

// Throws if an HDR model would be given video that is tagged as SDR.
void check_hdr_model(const Settings& settings, const video::SourceInfo& reference,
                     const Rendition& rendition);

void warn_of_sdr_models(const video::SourceInfo& reference, const Rendition& rendition,
                        const WarningSink& report);

}  // namespace lockstep::job
