#include "video/ffmpeg/nvdec.h"

#include <vector>

#include "core/fail.h"
#include "gpu/driver_library.h"
#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/frames.h"

// All that FFmpeg's header needs of CUDA's, which the build may lack.
#define CUDA_VERSION 12000
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
#include <libavutil/hwcontext_cuda.h>

namespace lockstep::ffmpeg {
namespace {

// FFmpeg would take the primary context itself, but only with flags of its own choosing.
class PrimaryContext {
 public:
  explicit PrimaryContext(int index) {
    const gpu::DriverLibrary driver("cuda", "libcuda.so.1", "install NVIDIA's driver");
    int (*get_device)(int*, int) = nullptr;
    int (*retain)(CUcontext*, int) = nullptr;
    driver.bind(get_device, "cuDeviceGet");
    driver.bind(retain, "cuDevicePrimaryCtxRetain");
    driver.bind(release_, "cuDevicePrimaryCtxRelease_v2");
    if (get_device(&device_, index) != 0 || retain(&context_, device_) != 0)
      fail("CUDA device {} has no context", index);
  }
  ~PrimaryContext() { release_(device_); }
  PrimaryContext(const PrimaryContext&) = delete;
  PrimaryContext& operator=(const PrimaryContext&) = delete;

  CUcontext get() const { return context_; }

 private:
  int (*release_)(int) = nullptr;
  int device_ = 0;
  CUcontext context_ = nullptr;
};

}  // namespace

std::string nvdec_obstacle(AVCodecID codec, const AVFrame& first) {
  if (codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC && codec != AV_CODEC_ID_VP9)
    return "it is not H.264, HEVC or VP9";
  const Format format = planar_format(first);
  if (format.chroma != Chroma::k420 || format.depth > (codec == AV_CODEC_ID_H264 ? 8 : 10))
    return fmt::format("it is {}", format.describe());
  return is_interlaced(first) ? "it is interlaced" : "";
}

// Given a device, FFmpeg prefers it, and falls back to software for what it cannot decode.
void use_nvdec(AVCodecContext& codec, int device) {
  OwnedBuffer buffer(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
  if (!buffer) fail("this FFmpeg was built without CUDA");
  auto& context = *reinterpret_cast<AVHWDeviceContext*>(buffer->data);
  auto* primary = new PrimaryContext(device);
  context.user_opaque = primary;
  context.free = [](AVHWDeviceContext* freed) { delete static_cast<PrimaryContext*>(freed->user_opaque); };
  static_cast<AVCUDADeviceContext*>(context.hwctx)->cuda_ctx = primary->get();
  check(av_hwdevice_ctx_init(buffer.get()), "FFmpeg cannot use CUDA");
  codec.hw_device_ctx = buffer.release();
  codec.export_side_data |= AV_CODEC_EXPORT_DATA_FILM_GRAIN;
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
