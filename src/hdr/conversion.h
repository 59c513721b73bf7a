// Decides how each video of a run reaches a model's conversion_target.
#pragma once

#include <span>
#include <vector>

#include "hdr/converter.h"
#include "lockstep/error.h"

namespace lockstep {

Format converted(Format format, const ConversionTarget& target);

class Conversion {
 public:
  // `formats` and `colours` have one entry for each video, the reference first, but `colours` may be empty.
  // Throws an Error that names the video and the remedy.
  Conversion(const ConversionTarget& target, std::span<const Format> formats,
             std::vector<ColourSpace> colours, const WarningSink& warn);

  // All converted pictures have this format.
  const Format& format() const { return format_; }
  const ColourConverter& converter(size_t video) const { return converters_.at(video); }

 private:
  Format format_;
  std::vector<ColourConverter> converters_;
};

}  // namespace lockstep
