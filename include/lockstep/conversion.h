// Colour spaces, and what an HDR model asks of its pictures.
#pragma once

#include <optional>
#include <string>

#include "lockstep/format.h"

namespace lockstep {

// Describes a video's colours with FFmpeg's names. An empty string means that the property is unknown.
struct ColourSpace {
  std::string range;      // limited, full
  std::string primaries;  // bt709, bt2020, smpte432
  std::string transfer;   // bt709, smpte2084
  std::string matrix;     // bt709, bt2020nc, ictcp

  bool operator==(const ColourSpace&) const = default;
};

// The pictures that a model wants to see. A property that is left unset stays as it is in the reference.
struct ConversionTarget {
  ColourSpace colour;
  std::optional<Chroma> chroma;
  std::optional<int> depth;
  // The pictures are scaled for a display whose shorter side has this many pixels.
  std::optional<int> display;
  // The videos are taken to have these colours if none of them has any colour tag.
  std::optional<ColourSpace> assumed_colour;

  bool operator==(const ConversionTarget&) const = default;
};

}  // namespace lockstep
