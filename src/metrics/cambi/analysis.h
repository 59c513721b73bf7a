// How one picture is searched for banding, and the sizes and tables that follow from that.
#pragma once

#include <cstddef>
#include <vector>

#include "core/dialect.h"
#include "lockstep/picture.h"
#include "metrics/cambi/visibility.h"

namespace lockstep::cambi {

#include "metrics/cambi/rules.kernel"

// The counts of a column must fit a byte, three at a time, and banding values must stay below 2^14.
inline constexpr int kMaxWindow = 65;

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
  size_t samples() const { return static_cast<size_t>(width) * height; }
};

inline Size size_of(const Format& format) { return {format.width, format.height}; }

struct Analysis {
  bool of_reference = false;
  Size size;            // to which the picture is resampled
  bool halved = false;  // whether the first scale already has half of that size
  bool smoothed = false;
  int window = 1;  // odd; the same at every scale
  Visibility visibility;

  bool operator==(const Analysis&) const = default;

  Size scale(int index) const;

  // Of the scales below `index`, which may be kScales.
  size_t samples_before(int index) const;

  // A sample is flat if more than this many around it are level.
  int flatness_bound() const;

  // About the largest banding value.
  int full_scale() const { return step_gain(visibility.largest_step()) * window * window / 4; }

  // By count of samples in a window. They are 1 / count as libvmaf has it: written with nine digits.
  std::vector<float> reciprocals() const;
};

// For each sample of a resampled row or column, the one that it copies.
std::vector<int> picks(int from, int to);

// How many of a scale's largest values are pooled.
size_t pooled_count(double share, Size scale);

}  // namespace lockstep::cambi
