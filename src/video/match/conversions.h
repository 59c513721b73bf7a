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
  Colour colour;  // Of both, afterwards.
  std::vector<Diagnostic> notes;

  const Format& format() const { return reference.format; }
  bool operator==(const Conversions&) const = default;
};

struct ConversionGoal {
  int least_depth = 8;

  // The range and matrix that an RGB reference gets for all of a ladder. If absent, it gets the other
  // video's.
  std::optional<Colour> rgb_reference;
};

// The video with the tags that the interpretation gives it.
SourceInfo interpreted(SourceInfo video, const Interpretation& interpretation);

Deinterlacing deinterlacing_of(const SourceInfo& video, const Interpretation& interpretation,
                               const SourceInfo& other, const InputSettings& settings);

// Throws an Error that names the remedy if the two cannot be compared.
Conversions plan_conversions(const SourceInfo& reference, const SourceInfo& distorted, const Match& match,
                             const InputSettings& settings, const ConversionGoal& goal);

}  // namespace lockstep::video
