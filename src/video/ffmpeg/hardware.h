// Declares what decoding on a GPU needs, whichever API reaches the GPU.
#pragma once

#include <string>

#include "video/ffmpeg/ffmpeg.h"
#include "video/read/hardware_decoders.h"

namespace lockstep::ffmpeg {

// Only an FFmpeg with ffmpeg/decoding.patch asks a GPU for errors, and gives each Vulkan session its own
// queue.
#ifdef AV_LOCKSTEP_DECODING_PATCH
inline constexpr bool kPatched = true;
#else
inline constexpr bool kPatched = false;
#endif

// Every video::HardwareDecoders that this module makes is a Hardware.
class Hardware : public video::HardwareDecoders {
 public:
  virtual AVHWDeviceType type() const = 0;

  // Call this before the codec is opened. FFmpeg then prefers the GPU, and falls back to software for streams
  // that the GPU refuses.
  virtual void attach(AVCodecContext& codec) const = 0;

  // Waits until the GPU has finished writing a frame that the codec has returned.
  virtual void wait_for(const AVFrame& frame) const = 0;
};

// Returns why a GPU might not give the same samples as software for this stream, or nothing if it will.
std::string hardware_obstacle(AVCodecID codec, const AVFrame& first);

// The video must have been opened by this module.
AVCodecID codec_of(const video::SourceInfo& video);

// True if the frame's film grain was exported as parameters and not applied, whereas software would apply it.
bool lacks_film_grain(const AVFrame& frame);

// The surface is valid for as long as the frame exists.
video::Surface surface_of(const AVFrame& frame);

// Copies a frame from the GPU to the host, as NV12 or P010.
OwnedFrame download(const AVFrame& frame);

// Compares a frame of a GPU with one of the software decoder.
bool same_samples(const AVFrame& on_device, const AVFrame& on_host);

}  // namespace lockstep::ffmpeg
