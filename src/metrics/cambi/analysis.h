// How one picture is searched for banding, and the sizes and tables that follow from that.
#pragma once

#include <cstddef>
#include <vector>

#include "core/dialect.h"
#include "lockstep/picture.h"
#include "metrics/cambi/visibility.h"

namespace lockstep::cambi {

#include "metrics/cambi/rules.kernel"

// The window is limited because three counts of a column must together fit a byte, and banding values must
// stay below 2^14.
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
  // The picture is resampled to this size.
  Size size;
  // If this is set, even the first scale has only half of `size`.
  bool halved = false;
  bool smoothed = false;
  // The window's side is odd, and the same at every scale.
  int window = 1;
  Visibility visibility;

  bool operator==(const Analysis&) const = default;

  Size scale(int index) const;

  // Counts the samples of the scales below `index`, which may be kScales.
  size_t samples_before(int index) const;

  // A sample is flat if more than this many samples around it are level, that is, equal to their right and
  // lower neighbours.
  int flatness_bound() const;

  // Returns roughly the largest banding value that can occur.
  int full_scale() const { return step_gain(visibility.largest_step()) * window * window / 4; }

  // Returns 1 / count for each count of samples in a window, rounded to nine digits as in libvmaf's table.
  std::vector<float> reciprocals() const;
};

// Returns, for each sample of a resampled row or column, the index of the source sample that it copies.
std::vector<int> picks(int from, int to);

// Returns how many of a scale's largest values are pooled.
size_t pooled_count(double share, Size scale);

}  // namespace lockstep::cambi
