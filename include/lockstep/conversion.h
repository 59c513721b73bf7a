// Colour spaces, and what an HDR model asks of its pictures.
#pragma once

#include <optional>
#include <string>

#include "lockstep/format.h"

namespace lockstep {

// With FFmpeg's names; what is not known is empty.
struct ColourSpace {
  std::string range;      // limited, full
  std::string primaries;  // bt709, bt2020, smpte432
  std::string transfer;   // bt709, smpte2084
  std::string matrix;     // bt709, bt2020nc, ictcp

  bool operator==(const ColourSpace&) const = default;
};

// What is absent stays as the reference has it.
struct ConversionTarget {
  ColourSpace colour;
  std::optional<Chroma> chroma;
  std::optional<int> depth;
  std::optional<int> display;                 // the short side
  std::optional<ColourSpace> assumed_colour;  // if no video has any tag

  bool operator==(const ConversionTarget&) const = default;
};

}  // namespace lockstep
