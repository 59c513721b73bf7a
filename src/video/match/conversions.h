// Plans how a reference and a distorted video are brought to one format.
#pragma once

#include <optional>
#include <vector>

#include "video/convert/recipe.h"
#include "video/match/match.h"
#include "video/read/settings.h"

namespace lockstep::video {

struct Conversions {
  Recipe reference;
  Recipe distorted;
  // Both videos have these colours after conversion.
  Colour colour;
  std::vector<Diagnostic> notes;

  const Format& format() const { return reference.format; }
  bool operator==(const Conversions&) const = default;
};

struct ConversionGoal {
  int least_depth = 8;

  // An RGB reference gets this range and matrix for all renditions of a ladder. If it is absent, the
  // reference gets those of the distorted video.
  std::optional<Colour> rgb_reference;
};

// Returns the video with its tags replaced by those of the interpretation.
SourceInfo interpreted(SourceInfo video, const Interpretation& interpretation);

Deinterlacing deinterlacing_of(const SourceInfo& video, const Interpretation& interpretation,
                               const SourceInfo& other, const InputSettings& settings);

// Throws an Error that names the remedy if the two cannot be compared.
Conversions plan_conversions(const SourceInfo& reference, const SourceInfo& distorted, const Match& match,
                             const InputSettings& settings, const ConversionGoal& goal);

}  // namespace lockstep::video
