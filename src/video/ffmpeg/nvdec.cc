#include "video/ffmpeg/nvdec.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/fail.h"
#include "gpu/driver_library.h"
#include "video/ffmpeg/decoder_log.h"

// These are all the declarations that FFmpeg's header needs from CUDA's, which the build may lack.
#define CUDA_VERSION 12000
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
using CUevent = struct CUevent_st*;
#include <libavutil/hwcontext_cuda.h>

namespace lockstep::ffmpeg {
namespace {

// This has the layout of CUVIDDECODECAPS in NVIDIA's Video Codec SDK.
struct Capabilities {
  int32_t codec = 0;
  // The value 1 stands for 4:2:0.
  int32_t chroma = 1;
  uint32_t depth_above_8 = 0;
  std::array<uint32_t, 3> reserved{};
  uint8_t supported = 0;
  // An old driver leaves the number of engines at 0.
  uint8_t engines = 0;
  uint16_t output_formats = 0;
  uint32_t most_width = 0;
  uint32_t most_height = 0;
  uint32_t most_macroblocks = 0;
  uint16_t least_width = 0;
  uint16_t least_height = 0;
  std::array<uint32_t, 11> rest{};
};

#ifdef _WIN32
constexpr const char* kDecoderLibrary = "nvcuvid.dll";
#else
constexpr const char* kDecoderLibrary = "libnvcuvid.so.1";
#endif

class Nvdec final : public Hardware {
 public:
  explicit Nvdec(std::shared_ptr<const cuda::SharedContext> context) : context_(std::move(context)) {
    gpu::DriverLibrary("cuda", kDecoderLibrary, "install the video libraries of NVIDIA's driver")
        .bind(get_capabilities_, "cuvidGetDecoderCaps");
  }

  int engines(const video::SourceInfo& video) const override {
    // The numbers are those of cudaVideoCodec in the same SDK.
    static const std::map<AVCodecID, int32_t> codecs{{AV_CODEC_ID_MPEG2VIDEO, 1},
                                                     {AV_CODEC_ID_H264, 4},
                                                     {AV_CODEC_ID_HEVC, 8},
                                                     {AV_CODEC_ID_VP9, 10},
                                                     {AV_CODEC_ID_AV1, 11}};
    if (!video.hardware_obstacle.empty()) return 0;
    const Format& format = video.format;
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = known_.try_emplace({codec_of(video), format.depth});
    Capabilities& found = known->second;
    if (is_new) {
      found = {.codec = codecs.at(codec_of(video)), .depth_above_8 = static_cast<uint32_t>(format.depth - 8)};
      // A failure leaves the video unsupported.
      context_->run([&] { get_capabilities_(&found); });
    }
    const bool fits = format.width >= found.least_width && format.height >= found.least_height &&
                      std::cmp_less_equal(format.width, found.most_width) &&
                      std::cmp_less_equal(format.height, found.most_height);
    return found.supported != 0 && fits ? std::max<int>(found.engines, 1) : 0;
  }

  uint64_t free_bytes() const override { return context_->free_bytes(); }

  AVHWDeviceType type() const override { return AV_HWDEVICE_TYPE_CUDA; }

  void attach(AVCodecContext& codec) const override {
    OwnedBuffer buffer(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    if (!buffer) fail("this FFmpeg was built without CUDA");
    auto& device = *reinterpret_cast<AVHWDeviceContext*>(buffer->data);
    // FFmpeg copies each frame out of the decoder on this stream. On the default stream, sessions would wait
    // for each other's frames, and every metric would wait for all of them.
    cuda::SharedStream* stream = context_->make_stream().release();
    device.user_opaque = stream;
    device.free = [](AVHWDeviceContext* freed) {
      delete static_cast<cuda::SharedStream*>(freed->user_opaque);
    };
    // FFmpeg would take the primary context itself, but only with flags of its own choosing.
    auto& handles = *static_cast<AVCUDADeviceContext*>(device.hwctx);
    handles.cuda_ctx = static_cast<CUcontext>(context_->handle());
    handles.stream = static_cast<CUstream>(stream->handle());
    check(av_hwdevice_ctx_init(buffer.get()), "FFmpeg cannot use CUDA");
    codec.hw_device_ctx = buffer.release();
  }

  void wait_for(const AVFrame& frame) const override {
    const auto& frames = *reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data);
    static_cast<const cuda::SharedStream*>(frames.device_ctx->user_opaque)->wait();
  }

  // NVIDIA documents a decoding status only for these codecs.
  bool report_errors(const video::SourceInfo& video) const override {
    return kPatched && (codec_of(video) == AV_CODEC_ID_H264 || codec_of(video) == AV_CODEC_ID_HEVC);
  }

 private:
  std::shared_ptr<const cuda::SharedContext> context_;
  int (*get_capabilities_)(Capabilities*) = nullptr;
  mutable std::mutex mutex_;
  // This caches the capabilities for each codec and bit depth.
  mutable std::map<std::pair<AVCodecID, int>, Capabilities> known_;
};

}  // namespace

std::shared_ptr<const Hardware> open_nvdec(std::shared_ptr<const cuda::SharedContext> context) {
  return std::make_shared<const Nvdec>(std::move(context));
}

}  // namespace lockstep::ffmpeg
