// Describes a video once it is open.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "lockstep/format.h"

namespace lockstep::video {

inline constexpr uint64_t kMaxFrames = UINT32_MAX;

// Some containers round times to a millisecond, so a time may be this many seconds off.
inline constexpr double kTimeRounding = 0.6e-3;

enum class Kind { kRaw, kY4m, kDecoded };
enum class Origin { kFile, kHostMemory, kDeviceMemory };
enum class Scan { kUnknown, kProgressive, kInterlaced };
enum class Range { kUnknown, kLimited, kFull };

inline std::string_view name_of(Range range) { return range == Range::kFull ? "full" : "limited"; }

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

// A window is a rectangular part of a picture.
struct Window {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  Size size() const { return {width, height}; }

  // Returns the byte offset of the window's corner, in a plane of that format whose samples lie `step`
  // samples apart.
  ptrdiff_t offset_in(const Format& format, int plane, ptrdiff_t pitch, int step = 1) const {
    return (top >> format.shift_y(plane)) * pitch +
           ptrdiff_t{left >> format.shift_x(plane)} * step * format.sample_bytes();
  }

  std::string describe() const { return fmt::format("{}x{}+{}+{}", width, height, left, top); }
  bool operator==(const Window&) const = default;
};

// The matrix, primaries and transfer have FFmpeg's names, such as "bt709", "bt2020nc" and "smpte2084", and
// are empty if untagged.
struct Colour {
  Range range = Range::kUnknown;
  std::string matrix;
  std::string primaries;
  std::string transfer;

  bool pq() const { return transfer == "smpte2084"; }
  bool hdr() const { return pq() || transfer == "arib-std-b67"; }
  bool operator==(const Colour&) const = default;
};

struct Ratio {
  int64_t numerator = 1;
  int64_t denominator = 1;

  double value() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }
};

struct SourceInfo {
  std::string path;
  Kind kind = Kind::kY4m;
  // Frames in memory belong to the caller, who has already done any decoding.
  Origin origin = Origin::kFile;
  // Only a compressed video has a codec.
  std::string codec;
  // This is the video's number among the file's video streams.
  int stream = 0;
  // This is the nearest planar format that loses nothing, after turning the picture upright.
  Format format;
  Scan scan = Scan::kUnknown;
  bool bottom_field_first = false;
  Colour colour;
  bool rgb = false;
  // libswscale treats a palette's colours as BT.601, unless they are first converted to plain RGB.
  bool palette = false;
  // This is the rate that the file declares, which may be wrong.
  std::optional<double> frame_rate;
  std::optional<double> sample_aspect;
  // The time base is the seconds per tick, and is absent if the frames have no timestamps.
  std::optional<Ratio> time_base;

  // Returns a frame's time in seconds since the first frame. Without a time base, the ticks count frames.
  std::optional<double> seconds(int64_t ticks) const {
    if (time_base)
      return static_cast<double>(ticks) * static_cast<double>(time_base->numerator) /
             static_cast<double>(time_base->denominator);
    return frame_rate ? std::optional(static_cast<double>(ticks) / *frame_rate) : std::nullopt;
  }

  bool in_memory() const { return origin != Origin::kFile; }
  bool needs_decoder() const { return kind == Kind::kDecoded && !in_memory(); }

  bool seekable = false;

  // This says why a GPU's decoder might not give the same frames as software, and is empty if a GPU may be
  // used.
  std::string hardware_obstacle = "it is not compressed";
  // A GPU's decoder takes about the memory of this many frames.
  int frames_in_decoder = 0;

  // This is the number of whole frames that the file's size allows. Tags between the frames can make it too
  // high.
  std::optional<uint64_t> most_frames;
  // This is the number of frames that the header states.
  std::optional<uint64_t> promised_frames;

  // For raw files, these give the bytes after the last whole frame, and whether the samples confirm the
  // format.
  uint64_t extra_bytes = 0;
  bool format_confirmed = false;
};

}  // namespace lockstep::video
