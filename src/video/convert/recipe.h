// How one video's frames are changed so that they can be compared with another's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "video/read/source_info.h"

namespace lockstep::video {

enum class Deinterlacing { kNone, kFrames, kFields };

struct Window {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
  bool operator==(const Window&) const = default;
};

// In the order of its members.
struct Recipe {
  Deinterlacing deinterlacing = Deinterlacing::kNone;
  std::optional<Window> crop;

  // One step gives all of these.
  Format format;
  Range range = Range::kLimited;  // never unknown
  std::string matrix;             // empty leaves it as it is
  std::string scaler;

  bool filtered = false;  // more than a greater depth or neutral chroma is needed
  bool repeat_top_bits = false;
  bool may_change = false;  // frames that differ from the first are converted, not refused

  bool operator==(const Recipe&) const = default;
};

// What a video is once it is converted. A deinterlacer's ticks are half as long.
inline SourceInfo converted(SourceInfo info, const Recipe& recipe) {
  info.format = recipe.format;
  if (recipe.deinterlacing != Deinterlacing::kNone && info.time_base) info.time_base->denominator *= 2;
  return info;
}

inline std::vector<int64_t> deinterlaced_times(const std::vector<int64_t>& times,
                                               Deinterlacing deinterlacing) {
  std::vector<int64_t> result;
  for (size_t i = 0; i < times.size(); ++i) {
    result.push_back(2 * times[i]);
    if (deinterlacing != Deinterlacing::kFields) continue;
    result.push_back(i + 1 < times.size() ? times[i] + times[i + 1]
                                          : 3 * times[i] - times[i > 0 ? i - 1 : 0]);
  }
  return result;
}

// The name by which FFmpeg's scale filter knows a matrix; empty if it cannot convert it.
inline std::string matrix_family(const std::string& matrix) {
  if (matrix == "bt470bg" || matrix == "smpte170m") return "bt601";
  if (matrix == "bt2020nc") return "bt2020";
  return matrix == "bt709" || matrix == "fcc" || matrix == "smpte240m" ? matrix : "";
}

inline bool matrices_differ(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty() || one == other) return false;
  return matrix_family(one).empty() || matrix_family(one) != matrix_family(other);
}

}  // namespace lockstep::video
