// The module that holds all use of FFmpeg. It is slow to load, so only a run that needs it does.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "video/read/byte_source.h"
#include "video/read/segments.h"
#include "video/read/settings.h"
#include "video/read/source.h"

namespace lockstep::video {

struct Recipe;

struct DecoderSettings {
  unsigned threads = 1;
  std::optional<int> stream;     // among the video streams; the one that the ffmpeg command takes if absent
  std::string_view stream_flag;  // that chooses it, for messages
  bool stream_may_be_variant = false;  // if so, a video with only one stream ignores the choice
  playlist::AbsentEnd absent_end;
  bool no_film_grain = false;
  bool allow_errors = false;
  bool require_hardware = false;  // if the destination asks for it
};

class Decoding {
 public:
  // It takes the digest of these headers that the caller was built with, and gives null for another than its
  // own.
  static constexpr const char* kEntry = "lockstep_decoding";
  using Entry = const Decoding* (*)(const char* interface);

  virtual ~Decoding() = default;

  // Its frames have no pictures until they are converted.
  virtual std::unique_ptr<Source> decode(Parts parts, const DecoderSettings& settings) const = 0;

  // Takes the index that the GPU's driver gives it. Throws an Error if FFmpeg cannot decode there.
  virtual std::shared_ptr<const HardwareDecoders> open_decoders(std::string_view backend,
                                                                int index) const = 0;

  // Gives planar pictures, or surfaces. It leaves to the caller all of the recipe that needs no FFmpeg.
  virtual std::unique_ptr<Source> convert(std::unique_ptr<Source> source, const Recipe& recipe,
                                          unsigned threads) const = 0;
};

// `need` starts the Error if the module cannot be loaded, as in: "a.mp4" must be decoded.
const Decoding& load_decoding(const InputSettings& settings, std::string_view need);

}  // namespace lockstep::video
