// Checks that the videos' colours suit the models, and tells a model with a conversion_target what they are.
#pragma once

#include <array>

#include "app/job/rendition.h"
#include "app/job/settings.h"
#include "video/match/match.h"

namespace lockstep::job {

// Of the reference's and the distorted video's pictures: the streams' tags, unless the settings replace them.
std::array<ColourSpace, 2> source_colours(const Settings& settings, const video::SourceInfo& reference,
                                          const video::SourceInfo& distorted, const video::Match& match);

// For a run with a model that converts: throws if the model is for HDR and a video is only tagged as SDR.
void check_hdr_model(const Settings& settings, const video::SourceInfo& reference,
                     const Rendition& rendition);

// For a run without one: warns of HDR video, and throws if the flags give colours that would not be followed.
void check_sdr_models(const Settings& settings, const video::SourceInfo& reference,
                      const Rendition& rendition, const WarningSink& report);

}  // namespace lockstep::job
