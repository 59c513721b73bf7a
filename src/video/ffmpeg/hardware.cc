#include "video/ffmpeg/hardware.h"

#include <algorithm>
#include <vector>

#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/frames.h"
#include "video/ffmpeg/vulkan_video.h"

namespace lockstep::ffmpeg {
namespace {

// True if more than a quarter of the luma samples differ from their left neighbours.
bool has_detail(const AVFrame& frame) {
  int64_t steps = 0;
  for (int y = 0; y < frame.height; ++y) {
    const uint8_t* row = frame.data[0] + ptrdiff_t{y} * frame.linesize[0];
    for (int x = 1; x < frame.width; ++x) steps += row[x] != row[x - 1] ? 1 : 0;
  }
  return 4 * steps > int64_t{frame.width} * frame.height;
}

}  // namespace

std::string hardware_obstacle(AVCodecID codec, const AVFrame& first) {
  const auto deep = {AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1};
  const bool may_be_deep = std::ranges::count(deep, codec) > 0;
  if (!may_be_deep && codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_MPEG2VIDEO)
    return "it is not H.264, HEVC, VP9, AV1 or MPEG-2";
  const Format format = planar_format(first);
  if (format.chroma != Chroma::k420 || format.depth > (may_be_deep ? 10 : 8))
    return fmt::format("it is {}", format.describe());
  // MPEG-2 leaves the rounding of its transform to the decoder, and a flat first frame would not reveal a
  // difference.
  if (codec == AV_CODEC_ID_MPEG2VIDEO && !has_detail(first))
    return "its first frame is too flat to show that the GPU rounds as software does";
  return is_interlaced(first) ? "it is interlaced" : "";
}

AVCodecID codec_of(const video::SourceInfo& video) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(video.codec.c_str());
  return codec != nullptr ? codec->id : AV_CODEC_ID_NONE;
}

video::Surface surface_of(const AVFrame& frame) {
  if (frame.format == AV_PIX_FMT_VULKAN) return vulkan_surface(frame);
  return {.format = planar_format(frame),
          .planes = {Plane{reinterpret_cast<std::byte*>(frame.data[0]), frame.linesize[0]},
                     Plane{reinterpret_cast<std::byte*>(frame.data[1]), frame.linesize[1]}}};
}

bool lacks_film_grain(const AVFrame& frame) {
  return av_frame_get_side_data(&frame, AV_FRAME_DATA_FILM_GRAIN_PARAMS) != nullptr;
}

OwnedFrame download(const AVFrame& frame) {
  OwnedFrame copy = make_frame();
  check(av_hwframe_transfer_data(copy.get(), &frame, 0), "cannot copy a frame from the GPU");
  check(av_frame_copy_props(copy.get(), &frame), "cannot copy a frame's tags");
  return copy;
}

bool same_samples(const AVFrame& on_device, const AVFrame& on_host) {
  const Format format = planar_format(on_host);
  if (planar_format(on_device) != format) return false;
  const OwnedFrame copy = download(on_device);
  const auto row = [&](const AVFrame& frame, int plane, int y) {
    std::vector<uint16_t> samples(format.plane_width(plane));
    std::array<const uint8_t*, 4> data{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    av_read_image_line(samples.data(), data.data(), frame.linesize, av_pix_fmt_desc_get(sample_format(frame)),
                       0, y, plane, format.plane_width(plane), 0);
    return samples;
  };
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      if (row(*copy, plane, y) != row(on_host, plane, y)) return false;
    }
  }
  return true;
}

}  // namespace lockstep::ffmpeg
