// Which videos are compared, and how their frames are brought together.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "video/read/source_info.h"

namespace lockstep::video {

enum class Pairing { kAuto, kOrder, kTime };
enum class HardwareDecoding { kAuto, kOn, kOff };

// A length as the user gave it. A time counts in place of the frames.
struct Length {
  uint32_t frames = 0;
  std::optional<double> seconds;

  bool empty() const { return frames == 0 && !seconds; }
  bool operator==(const Length&) const = default;
};

struct Scaler {
  std::string flags = "bicubic+accurate_rnd+bitexact";  // of libswscale
};

struct InputSettings {
  // A path is "-" for standard input, and empty for a video that the caller supplies.
  std::string reference;
  std::vector<std::string> distorted;  // the renditions of a ladder, or one video
  std::optional<Format> raw_format;    // of inputs that have no signature
  std::string playlist_root;           // a folder that playlists may reach besides their own

  // Among a file's video streams, or a master playlist's variants.
  std::optional<int> stream_reference;
  std::optional<int> stream_distorted;

  Length skip_reference;  // leading frames to discard
  Length skip_distorted;
  Length limit;           // of the pairs; empty is all
  uint32_t pause_at = 0;  // where a chunk stops reading; 0 is nowhere
  Pairing pairing = Pairing::kAuto;
  bool align = false;
  bool shortest = false;

  std::optional<Scaler> scaler;  // the default one if absent
  std::optional<Size> display;
  bool crop = false;
  std::optional<int> crop_offset;  // from the top or the left; guessed if absent
  std::optional<Window> crop_reference;
  std::optional<Window> crop_distorted;
  bool deinterlace = false;
  bool widen_by_shift_only = false;  // even in full range, as the AOM test conditions do
  bool keep_colours = false;         // a model converts each video from its own colour space

  bool as_is = false;  // nothing is judged by what the samples look like
  bool no_film_grain = false;
  bool allow_decode_errors = false;
  HardwareDecoding hardware_decoding = HardwareDecoding::kAuto;
  std::optional<int> sessions;  // segments that are read at once; as the devices allow if absent
  std::string decoder_module;   // its path, if it does not lie where the program expects it
};

}  // namespace lockstep::video
