// Decoding on a GPU, whichever interface reaches it.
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

// Every video::HardwareDecoders of this module is one of these.
class Hardware : public video::HardwareDecoders {
 public:
  virtual AVHWDeviceType type() const = 0;

  // Before the codec is opened. FFmpeg then prefers the GPU, and falls back to software for what that
  // refuses.
  virtual void attach(AVCodecContext& codec) const = 0;

  // Until a frame that the codec has given out has its samples.
  virtual void wait_for(const AVFrame& frame) const = 0;
};

// Why a GPU may not give the samples that software gives for this stream; empty if it does.
std::string hardware_obstacle(AVCodecID codec, const AVFrame& first);

// The codec of a video that the module has described.
AVCodecID codec_of(const video::SourceInfo& video);

// Software adds film grain that a GPU is told to leave out.
bool lacks_film_grain(const AVFrame& frame);

// It is valid for as long as the frame.
video::Surface surface_of(const AVFrame& frame);

// NV12 or P010.
OwnedFrame download(const AVFrame& frame);

// Compares a frame of a GPU with one of the software decoder.
bool same_samples(const AVFrame& on_device, const AVFrame& on_host);

}  // namespace lockstep::ffmpeg
