// What is known of a video once it is open.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lockstep/format.h"

namespace lockstep::input {

enum class Kind { kRaw, kY4m, kDecoded };
enum class Scan { kUnknown, kProgressive, kInterlaced };
enum class Range { kUnknown, kLimited, kFull };

// The matrix, primaries and transfer have FFmpeg's names, such as "bt709", "bt2020nc" and "smpte2084", and
// are empty if untagged.
struct Colour {
  Range range = Range::kUnknown;
  std::string matrix;
  std::string primaries;
  std::string transfer;

  bool hdr() const { return transfer == "smpte2084" || transfer == "arib-std-b67"; }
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
  std::string codec;  // of a decoded video
  Format format;      // upright, and as the nearest planar format that loses nothing
  Scan scan = Scan::kUnknown;
  bool bottom_field_first = false;
  Colour colour;
  bool rgb = false;
  std::optional<double> frame_rate;  // as declared
  std::optional<double> sample_aspect;
  std::optional<Ratio> time_base;  // seconds per tick, if the frames have times

  bool seekable = false;

  // Whole frames, if the size of the file tells. Tags between the frames can make it too high.
  std::optional<uint64_t> most_frames;
  std::optional<uint64_t> promised_frames;  // what the header says
  std::string size_problem;                 // set if a part of a frame is known to follow the whole ones
};

}  // namespace lockstep::input
