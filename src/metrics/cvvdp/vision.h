// What the eye makes of time and of spatial frequency: the temporal filters, the bands, and the sensitivity
// in each.
#pragma once

#include <array>
#include <vector>

#include "core/dialect.h"
#include "lockstep/format.h"

namespace lockstep::cvvdp {

#include "metrics/cvvdp/constants.kernel"

// Returns how many earlier frames the temporal filters read. They span a quarter of a second, and lag by half
// of that.
int earlier_frames(double frame_rate);

// Returns each frame's weight in each channel, from the present frame backward.
std::vector<std::array<float, kChannels>> temporal_taps(double frame_rate);

// One level of the pyramid. Every level is a frequency band except the last, which is the base.
struct Level {
  int width;
  int height;

  // The tables have the layout that `sensitivities` reads. A band's tables include its gains.
  std::array<float, size_t{2} * kChannels * kLuminances> tables;

  double pixels() const { return static_cast<double>(width) * height; }
};

std::vector<Level> pyramid_of(const Format& format, double ppd);

}  // namespace lockstep::cvvdp
