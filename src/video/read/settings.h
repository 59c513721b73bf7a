// Says which videos are compared, and how their frames are paired and converted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "video/read/source_info.h"

namespace lockstep::video {

enum class Pairing { kAuto, kOrder, kTime };
enum class HardwareDecoding { kAuto, kOn, kOff };

// A length is a number of frames or, if `seconds` is set, a time.
struct Length {
  uint32_t frames = 0;
  std::optional<double> seconds;

  bool empty() const { return frames == 0 && !seconds; }
  bool operator==(const Length&) const = default;
};

struct Scaler {
  // These are libswscale's flags.
  std::string flags = "bicubic+accurate_rnd+bitexact";
};

struct InputSettings {
  // A path is "-" for standard input, and empty for a video that the caller supplies.
  std::string reference;
  // There are several distorted videos if they are the renditions of a ladder.
  std::vector<std::string> distorted;
  // This is the format of any input that has no header.
  std::optional<Format> raw_format;
  // Playlists may name files in this folder as well as in their own.
  std::string playlist_root;

  // These choose among a file's video streams, or among a master playlist's variants.
  std::optional<int> stream_reference;
  std::optional<int> stream_distorted;

  // These lengths are discarded from the start of each video.
  Length skip_reference;
  Length skip_distorted;
  // At most this many pairs are scored. An empty length means all.
  Length limit;
  // A chunk stops reading at this pair. The value 0 means no stop.
  uint32_t pause_at = 0;
  Pairing pairing = Pairing::kAuto;
  bool align = false;
  bool shortest = false;

  // The default Scaler is used if this is absent.
  std::optional<Scaler> scaler;
  std::optional<Size> display;
  bool crop = false;
  // The offset counts from the top or the left, and is guessed if absent.
  std::optional<int> crop_offset;
  std::optional<Window> crop_reference;
  std::optional<Window> crop_distorted;
  bool deinterlace = false;
  // If true, the bit depth is raised by a plain shift even in full range, as the AOM test conditions do.
  bool widen_by_shift_only = false;
  // If true, colours are not matched, because a model converts each video from its own colour space.
  bool keep_colours = false;

  // If true, nothing is decided or checked from the content of the pictures.
  bool as_is = false;
  bool no_film_grain = false;
  bool allow_decode_errors = false;
  HardwareDecoding hardware_decoding = HardwareDecoding::kAuto;
  // This many segments are read at once. If it is absent, the devices decide.
  std::optional<int> sessions;
  // This is the path of the decoding module, if it is not in its usual place relative to the program.
  std::string decoder_module;
};

}  // namespace lockstep::video
