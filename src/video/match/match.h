// Decides how a reference and a distorted video are brought to one format.
#pragma once

#include "video/convert/recipe.h"
#include "video/read/settings.h"
#include "video/read/source.h"

namespace lockstep::video {

struct Match {
  Recipe reference;
  Recipe distorted;
  Colour colour;  // of both, afterwards

  const Format& format() const { return reference.format; }
};

// Announces every conversion. Throws an Error that names the remedy if the two cannot be compared.
Match match_videos(const SourceInfo& reference, const SourceInfo& distorted, const InputSettings& settings,
                   int least_depth, const WarningSink& report);

}  // namespace lockstep::video
