// A recipe says how one video's frames are changed so that they can be compared with another's.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "video/read/source_info.h"

namespace lockstep::video {

enum class Deinterlacing { kNone, kFrames, kFields, kPulldown };

// Returns how many frames come out of the deinterlacer for each that goes in.
inline double frame_yield(Deinterlacing deinterlacing) {
  if (deinterlacing == Deinterlacing::kPulldown) return 0.8;
  return deinterlacing == Deinterlacing::kFields ? 2 : 1;
}

// Returns the number of the stored frame from which a deinterlaced frame comes.
inline uint64_t stored_frame(uint64_t frame, Deinterlacing deinterlacing) {
  return static_cast<uint64_t>(static_cast<double>(frame) / frame_yield(deinterlacing));
}

// The steps are applied in the order of the members.
struct Recipe {
  // These replace the frames' tags, unless they are unknown or empty.
  Range source_range = Range::kUnknown;
  std::string source_matrix;

  Deinterlacing deinterlacing = Deinterlacing::kNone;
  std::optional<Window> crop;

  // One scaling step produces this format, range and matrix.
  Format format;
  // The range is never unknown.
  Range range = Range::kLimited;
  // An empty matrix leaves the video's own.
  std::string matrix;
  std::string scaler;

  // If true, more is needed than cropping, raising the depth or adding neutral chroma.
  bool resampled = false;
  // If true, the conversion needs FFmpeg's filters.
  bool filtered = false;
  bool repeat_top_bits = false;
  // If true, frames whose format differs from the first are converted rather than refused.
  bool may_change = false;

  bool operator==(const Recipe&) const = default;
};

// Describes a video after conversion. Deinterlacing halves the length of a tick, and after a pulldown is
// undone the ticks count frames.
inline SourceInfo converted(SourceInfo info, const Recipe& recipe) {
  // At every film rate, a frame lasts a whole number of these ticks.
  constexpr int64_t kTicksPerSecond = 120000;
  info.format = recipe.format;
  if (info.frame_rate) *info.frame_rate *= frame_yield(recipe.deinterlacing);
  if (recipe.deinterlacing == Deinterlacing::kPulldown && info.frame_rate) {
    info.time_base = {std::llround(kTicksPerSecond / *info.frame_rate), kTicksPerSecond};
  } else if (recipe.deinterlacing != Deinterlacing::kNone && info.time_base) {
    info.time_base->denominator *= 2;
  }
  return info;
}

// Returns the name by which FFmpeg's scale filter knows a matrix, or nothing if the filter cannot convert it.
inline std::string matrix_family(const std::string& matrix) {
  if (matrix == "bt470bg" || matrix == "smpte170m") return "bt601";
  if (matrix == "bt2020nc") return "bt2020";
  return matrix == "bt709" || matrix == "fcc" || matrix == "smpte240m" ? matrix : "";
}

// Returns a tag that stands for the family's matrix.
inline std::string matrix_tag(const std::string& family) {
  if (family == "bt601") return "smpte170m";
  return family == "bt2020" ? "bt2020nc" : family;
}

inline bool matrices_differ(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty() || one == other) return false;
  return matrix_family(one).empty() || matrix_family(one) != matrix_family(other);
}

}  // namespace lockstep::video
