// Describes FFmpeg's frames in Lockstep's terms.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "video/ffmpeg/ffmpeg.h"
#include "video/read/source_info.h"

namespace lockstep::ffmpeg {

// Applies a stream's own crop and display matrix, as the ffmpeg command does.
class Upright {
 public:
  Upright() = default;
  Upright(const AVStream& stream, const AVFrame& first);

  // Returns the FFmpeg filters that do so, each followed by a comma.
  const std::string& filters() const { return filters_; }
  bool transposed() const { return transposed_; }
  Format apply(Format format) const;

 private:
  void crop(const AVStream& stream);
  void turn(const int32_t* matrix);

  std::string filters_;
  int cropped_width_ = 0;
  int cropped_height_ = 0;
  bool transposed_ = false;
};

// Frame::decoded points to one of these.
struct Decoded {
  OwnedFrame frame;
  uint64_t number = 0;
  std::shared_ptr<const Upright> upright;
};

// Returns the pixel format of the samples, even if the frame is on a GPU.
AVPixelFormat sample_format(const AVFrame& frame);

bool is_rgb(AVPixelFormat format);

// RGB of a byte a pixel or less counts too, since libswscale reads it through a palette.
bool has_palette(AVPixelFormat format);

// Returns the smallest planar format that holds everything in the frame except its alpha.
Format planar_format(const AVFrame& frame);

// True if the frame's planes are already laid out as planar_format() says.
bool is_planar(const AVFrame& frame);

// These throw if FFmpeg has no such pixel format.
AVPixelFormat pixel_format(Chroma chroma, int depth);
AVPixelFormat planar_rgb_format(int depth);

video::Colour colour_of(const AVFrame& frame);

}  // namespace lockstep::ffmpeg
