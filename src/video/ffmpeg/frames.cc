#include "video/ffmpeg/frames.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <string_view>

#include "core/fail.h"

namespace lockstep::ffmpeg {
namespace {

std::span<const uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* data =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return data != nullptr ? std::span(data->data, data->size) : std::span<uint8_t>();
#else
  size_t size = 0;
  const uint8_t* data = av_stream_get_side_data(&stream, type, &size);
  return {data, data != nullptr ? size : 0};
#endif
}

const AVPixFmtDescriptor& describe(AVPixelFormat format) {
  const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(format);
  if (descriptor == nullptr) fail("FFmpeg gave a frame without a pixel format");
  return *descriptor;
}

std::string tag(const char* name) {
  const std::string_view text = name != nullptr ? name : "";
  return text == "unknown" || text == "reserved" ? "" : std::string(text);
}

}  // namespace

Upright::Upright(const AVStream& stream, const AVFrame& first) {
  crop(stream);
  std::span<const uint8_t> bytes = side_data(stream, AV_PKT_DATA_DISPLAYMATRIX);
  if (const AVFrameSideData* own = av_frame_get_side_data(&first, AV_FRAME_DATA_DISPLAYMATRIX))
    bytes = {own->data, own->size};
  std::array<int32_t, 9> matrix{};
  if (bytes.size() < sizeof matrix) return;
  std::memcpy(matrix.data(), bytes.data(), sizeof matrix);
  turn(matrix.data());
}

// Versions of FFmpeg before 7.1 do not read a container's crop.
void Upright::crop([[maybe_unused]] const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
  const std::span<const uint8_t> bytes = side_data(stream, AV_PKT_DATA_FRAME_CROPPING);
  // The data is four little-endian 32-bit margins (top, bottom, left, right), of which only the low halves
  // matter.
  std::array<uint16_t, 8> halves{};
  if (bytes.size() < sizeof halves) return;
  std::memcpy(halves.data(), bytes.data(), sizeof halves);
  const int top = halves[0];
  const int left = halves[4];
  cropped_height_ = top + halves[2];
  cropped_width_ = left + halves[6];
  if (cropped_width_ + cropped_height_ == 0) return;
  filters_ += fmt::format("crop=iw-{}:ih-{}:{}:{}:exact=1,", cropped_width_, cropped_height_, left, top);
#endif
}

void Upright::turn(const int32_t* matrix) {
  const double anticlockwise = av_display_rotation_get(matrix);
  if (std::isnan(anticlockwise)) return;
  const int64_t degrees = (360 - std::lround(anticlockwise)) % 360;
  transposed_ = degrees == 90 || degrees == 270;
  if (degrees == 90) {
    filters_ += matrix[3] > 0 ? "transpose=cclock_flip," : "transpose=clock,";
  } else if (degrees == 270) {
    filters_ += matrix[3] < 0 ? "transpose=clock_flip," : "transpose=cclock,";
  } else if (degrees % 180 == 0) {
    if (matrix[0] < 0) filters_ += "hflip,";
    if (matrix[4] < 0) filters_ += "vflip,";
  } else {
    filters_ += fmt::format("rotate={}*PI/180,", degrees);
  }
}

Format Upright::apply(Format format) const {
  format.width -= cropped_width_;
  format.height -= cropped_height_;
  if (!transposed_) return format;
  std::swap(format.width, format.height);
  if (format.chroma == Chroma::k422) format.chroma = Chroma::k444;
  return format;
}

AVPixelFormat sample_format(const AVFrame& frame) {
  if (frame.hw_frames_ctx == nullptr) return static_cast<AVPixelFormat>(frame.format);
  return reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format;
}

bool is_rgb(AVPixelFormat format) {
  const AVPixFmtDescriptor& descriptor = describe(format);
  return (descriptor.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 ||
         std::string_view(descriptor.name).starts_with("xyz");
}

bool has_palette(AVPixelFormat format) {
  const AVPixFmtDescriptor& descriptor = describe(format);
  return is_rgb(format) && (descriptor.flags & AV_PIX_FMT_FLAG_BAYER) == 0 &&
         av_get_bits_per_pixel(&descriptor) <= 8;
}

Format planar_format(const AVFrame& frame) {
  const AVPixFmtDescriptor& descriptor = describe(sample_format(frame));
  Format format{frame.width, frame.height, std::clamp(descriptor.comp[0].depth, 8, 16), Chroma::k444};
  if (is_rgb(sample_format(frame))) return format;
  if (descriptor.nb_components < 3) {
    format.chroma = Chroma::k400;
  } else if (descriptor.log2_chroma_w > 0) {
    format.chroma = descriptor.log2_chroma_h > 0 ? Chroma::k420 : Chroma::k422;
  }
  return format;
}

bool is_planar(const AVFrame& frame) {
  const AVPixFmtDescriptor& descriptor = describe(sample_format(frame));
  const Format format = planar_format(frame);
  if (is_rgb(sample_format(frame)) ||
      (descriptor.flags & (AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_BITSTREAM)) != 0)
    return false;
  for (int plane = 0; plane < format.planes(); ++plane) {
    const AVComponentDescriptor& component = descriptor.comp[plane];
    if (component.plane != plane || component.step != format.sample_bytes() || component.shift != 0 ||
        component.depth != format.depth || (descriptor.flags & AV_PIX_FMT_FLAG_FLOAT) != 0) {
      return false;
    }
  }
  return format.planes() == 1 ||
         (descriptor.log2_chroma_w == format.shift_x(1) && descriptor.log2_chroma_h == format.shift_y(1));
}

namespace {

AVPixelFormat format_of_depth(const std::string& stem, int depth) {
  const AVPixelFormat format = av_get_pix_fmt((stem + (depth > 8 ? fmt::format("{}le", depth) : "")).c_str());
  if (format == AV_PIX_FMT_NONE)
    fail("FFmpeg cannot convert {}-bit video; make it 8, 9, 10, 12, 14 or 16 bits", depth);
  return format;
}

}  // namespace

AVPixelFormat pixel_format(Chroma chroma, int depth) {
  constexpr std::array kStems{"gray", "yuv420p", "yuv422p", "yuv444p"};
  return format_of_depth(kStems.at(static_cast<size_t>(chroma)), depth);
}

AVPixelFormat planar_rgb_format(int depth) { return format_of_depth("gbrp", depth); }

video::Colour colour_of(const AVFrame& frame) {
  video::Colour colour{.primaries = tag(av_color_primaries_name(frame.color_primaries)),
                       .transfer = tag(av_color_transfer_name(frame.color_trc))};
  if (is_rgb(sample_format(frame))) return colour;
  if (frame.colorspace != AVCOL_SPC_RGB) colour.matrix = tag(av_color_space_name(frame.colorspace));
  if (frame.color_range == AVCOL_RANGE_MPEG) colour.range = video::Range::kLimited;
  if (frame.color_range == AVCOL_RANGE_JPEG ||
      std::string_view(describe(sample_format(frame)).name).starts_with("yuvj"))
    colour.range = video::Range::kFull;
  return colour;
}

}  // namespace lockstep::ffmpeg
