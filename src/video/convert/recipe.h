// How one video's frames are changed so that they can be compared with another's.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "video/read/source_info.h"

namespace lockstep::video {

enum class Deinterlacing { kNone, kFrames, kFields, kPulldown };

// How many frames come out for each that goes in.
inline double frame_yield(Deinterlacing deinterlacing) {
  if (deinterlacing == Deinterlacing::kPulldown) return 0.8;
  return deinterlacing == Deinterlacing::kFields ? 2 : 1;
}

// In the order of its members.
struct Recipe {
  // These replace the frames' tags, unless they are unknown or empty.
  Range source_range = Range::kUnknown;
  std::string source_matrix;

  Deinterlacing deinterlacing = Deinterlacing::kNone;
  std::optional<Window> crop;

  // One step gives all of these.
  Format format;
  Range range = Range::kLimited;  // never unknown
  std::string matrix;             // empty leaves it as it is
  std::string scaler;

  bool resampled = false;  // more than a crop, a greater depth or neutral chroma is needed
  bool filtered = false;   // it takes FFmpeg's filters
  bool repeat_top_bits = false;
  bool may_change = false;  // frames that differ from the first are converted, not refused

  bool operator==(const Recipe&) const = default;
};

// What a video is once it is converted. A deinterlacer's ticks are half as long, and after a pulldown is
// undone they count frames.
inline SourceInfo converted(SourceInfo info, const Recipe& recipe) {
  constexpr int64_t kTicksPerSecond = 120000;  // Every rate of film is a whole number of these.
  info.format = recipe.format;
  if (info.frame_rate) *info.frame_rate *= frame_yield(recipe.deinterlacing);
  if (recipe.deinterlacing == Deinterlacing::kPulldown && info.frame_rate) {
    info.time_base = {std::llround(kTicksPerSecond / *info.frame_rate), kTicksPerSecond};
  } else if (recipe.deinterlacing != Deinterlacing::kNone && info.time_base) {
    info.time_base->denominator *= 2;
  }
  return info;
}

// The name by which FFmpeg's scale filter knows a matrix; empty if it cannot convert it.
inline std::string matrix_family(const std::string& matrix) {
  if (matrix == "bt470bg" || matrix == "smpte170m") return "bt601";
  if (matrix == "bt2020nc") return "bt2020";
  return matrix == "bt709" || matrix == "fcc" || matrix == "smpte240m" ? matrix : "";
}

// A tag that has the family's matrix.
inline std::string matrix_tag(const std::string& family) {
  if (family == "bt601") return "smpte170m";
  return family == "bt2020" ? "bt2020nc" : family;
}

inline bool matrices_differ(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty() || one == other) return false;
  return matrix_family(one).empty() || matrix_family(one) != matrix_family(other);
}

}  // namespace lockstep::video
