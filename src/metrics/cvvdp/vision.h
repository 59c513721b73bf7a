// What the eye makes of time and of spatial frequency: the temporal filters, the bands, and the sensitivity
// in each.
#pragma once

#include <array>
#include <vector>

#include "core/dialect.h"
#include "lockstep/format.h"

namespace lockstep::cvvdp {

#include "metrics/cvvdp/constants.kernel"

// The filters span a quarter of a second, and lag by half of that.
int earlier_frames(double frame_rate);

// For each frame from the present one back, its weight in each channel.
std::vector<std::array<float, kChannels>> temporal_taps(double frame_rate);

// One level of the pyramid. Each is a band, but for the last, which is the base.
struct Level {
  int width;
  int height;

  // As `sensitivities` reads them. A band's include its gains.
  std::array<float, size_t{2} * kChannels * kLuminances> tables;

  double pixels() const { return static_cast<double>(width) * height; }
};

std::vector<Level> pyramid_of(const Format& format, double ppd);

}  // namespace lockstep::cvvdp
