// This is the interface of the module that holds all use of FFmpeg. The module is slow to load, so it is
// loaded only when a run needs it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "backends/cuda/shared_context.h"
#include "video/read/byte_source.h"
#include "video/read/segments.h"
#include "video/read/settings.h"
#include "video/read/source.h"

namespace lockstep::video {

struct Recipe;

struct DecoderSettings {
  unsigned threads = 1;
  // This selects one of the video streams. If it is absent, the stream is chosen as the ffmpeg command would.
  std::optional<int> stream;
  // Messages name this flag as the way to choose a stream.
  std::string_view stream_flag;
  // If true, `stream` may have chosen a playlist's variant, so a video with only one stream ignores it.
  bool stream_may_be_variant = false;
  playlist::AbsentEnd absent_end;
  bool no_film_grain = false;
  bool allow_errors = false;
  // If true, it is an error when the destination's hardware decoders cannot take the video.
  bool require_hardware = false;
};

class Decoding {
 public:
  // The module's entry point takes the digest of these headers that the caller was built with. It returns
  // null if the module was built with different ones.
  static constexpr const char* kEntry = "lockstep_decoding";
  using Entry = const Decoding* (*)(const char* interface);

  virtual ~Decoding() = default;

  // The source's frames have no pictures until they have passed through convert().
  virtual std::unique_ptr<Source> decode(Parts parts, const DecoderSettings& settings) const = 0;

  // Both throw an Error if FFmpeg cannot decode on that GPU. `index` is its number as Vulkan's loader counts.
  virtual std::shared_ptr<const HardwareDecoders> open_cuda_decoders(
      std::shared_ptr<const cuda::SharedContext> context) const = 0;
  virtual std::shared_ptr<const HardwareDecoders> open_vulkan_decoders(int index) const = 0;

  // Returns a source of planar pictures or of surfaces. The steps of the recipe that need no FFmpeg are left
  // to the caller.
  virtual std::unique_ptr<Source> convert(std::unique_ptr<Source> source, const Recipe& recipe,
                                          unsigned threads) const = 0;
};

// If the module cannot be loaded, the Error begins with `need`, a text such as: "a.mp4" must be decoded.
const Decoding& load_decoding(const InputSettings& settings, std::string_view need);

}  // namespace lockstep::video
