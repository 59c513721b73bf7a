// Which videos are compared, and how their frames are brought together.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/format.h"

namespace lockstep::video {

enum class Pairing { kAuto, kOrder, kTime };
enum class HardwareDecoding { kAuto, kOn, kOff };

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

struct InputSettings {
  std::string reference;               // "-" is standard input
  std::vector<std::string> distorted;  // the renditions of a ladder, or one video
  std::optional<Format> raw_format;    // of inputs that have no signature
  std::string playlist_root;           // a folder that playlists may reach besides their own

  // Among a file's video streams, or a master playlist's variants.
  std::optional<int> stream_reference;
  std::optional<int> stream_distorted;

  uint32_t skip_reference = 0;  // leading frames to discard
  uint32_t skip_distorted = 0;
  uint32_t max_pairs = 0;  // 0 is all
  uint32_t pause_at = 0;   // where a chunk stops reading; 0 is nowhere
  Pairing pairing = Pairing::kAuto;
  bool align = false;
  bool shortest = false;

  std::optional<std::string> scaler;  // libswscale's flags; bicubic if absent
  std::optional<Size> display;
  bool crop = false;
  std::optional<int> crop_offset;  // from the top or the left; guessed if absent
  bool deinterlace = false;
  bool widen_by_shift_only = false;  // even in full range, as the AOM test conditions do
  bool keep_colours = false;         // a model converts each video from its own colour space

  bool as_is = false;  // nothing is refused for what its samples look like
  bool no_film_grain = false;
  bool allow_decode_errors = false;
  HardwareDecoding hardware_decoding = HardwareDecoding::kAuto;
  std::string decoder_module;  // its path, if it does not lie where the program expects it
};

}  // namespace lockstep::video
