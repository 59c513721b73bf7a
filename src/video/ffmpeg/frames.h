// What FFmpeg's frames are, in this project's terms.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "video/ffmpeg/ffmpeg.h"
#include "video/read/source_info.h"

namespace lockstep::ffmpeg {

// A stream's own crop and display matrix, applied as the ffmpeg command does.
class Upright {
 public:
  Upright() = default;
  Upright(const AVStream& stream, const AVFrame& first);

  // Each ends in a comma.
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

// What Frame::decoded points to.
struct Decoded {
  OwnedFrame frame;
  uint64_t number = 0;
  std::shared_ptr<const Upright> upright;
};

// Of the samples, also where they lie on a GPU.
AVPixelFormat sample_format(const AVFrame& frame);

bool is_rgb(AVPixelFormat format);

// RGB of a byte a pixel or less counts too, since libswscale reads it through a palette.
bool has_palette(AVPixelFormat format);

// The least planar format that holds all of the frame but its alpha.
Format planar_format(const AVFrame& frame);

// Whether the frame's planes are those of its planar format.
bool is_planar(const AVFrame& frame);

// Throws if FFmpeg has none.
AVPixelFormat pixel_format(Chroma chroma, int depth);
AVPixelFormat planar_rgb_format(int depth);

video::Colour colour_of(const AVFrame& frame);

}  // namespace lockstep::ffmpeg
