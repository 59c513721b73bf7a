#include "video/ffmpeg/nvdec.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "backends/cuda/driver_files.h"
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

struct Driver {
  Driver() {
    const gpu::DriverLibrary cuda("cuda", lockstep::cuda::kDriverFile, "install NVIDIA's driver");
    cuda.bind(get_device, "cuDeviceGet");
    cuda.bind(retain_context, "cuDevicePrimaryCtxRetain");
    cuda.bind(release_context, "cuDevicePrimaryCtxRelease_v2");
    cuda.bind(push_context, "cuCtxPushCurrent_v2");
    cuda.bind(pop_context, "cuCtxPopCurrent_v2");
    cuda.bind(get_memory, "cuMemGetInfo_v2");
    cuda.bind(create_stream, "cuStreamCreate");
    cuda.bind(destroy_stream, "cuStreamDestroy_v2");
    cuda.bind(create_event, "cuEventCreate");
    cuda.bind(destroy_event, "cuEventDestroy_v2");
    cuda.bind(record_event, "cuEventRecord");
    cuda.bind(wait_for_event, "cuEventSynchronize");
    gpu::DriverLibrary("cuda", lockstep::cuda::kVideoDecoderFile,
                       "install the video libraries of NVIDIA's driver")
        .bind(get_capabilities, "cuvidGetDecoderCaps");
  }

  int (*get_device)(int*, int) = nullptr;
  int (*retain_context)(CUcontext*, int) = nullptr;
  int (*release_context)(int) = nullptr;
  int (*push_context)(CUcontext) = nullptr;
  int (*pop_context)(CUcontext*) = nullptr;
  int (*get_memory)(size_t*, size_t*) = nullptr;
  int (*create_stream)(CUstream*, unsigned) = nullptr;
  int (*destroy_stream)(CUstream) = nullptr;
  int (*create_event)(CUevent*, unsigned) = nullptr;
  int (*destroy_event)(CUevent) = nullptr;
  int (*record_event)(CUevent, CUstream) = nullptr;
  int (*wait_for_event)(CUevent) = nullptr;
  int (*get_capabilities)(Capabilities*) = nullptr;
};

// FFmpeg would take the primary context itself, but only with flags of its own choosing.
class PrimaryContext : public Driver {
 public:
  explicit PrimaryContext(int index) {
    if (get_device(&device_, index) != 0 || retain_context(&context_, device_) != 0)
      fail("CUDA device {} has no context", index);
  }
  ~PrimaryContext() { release_context(device_); }
  PrimaryContext(const PrimaryContext&) = delete;
  PrimaryContext& operator=(const PrimaryContext&) = delete;

  CUcontext get() const { return context_; }

  // Makes the context current while `calls` runs, and returns true if that succeeded.
  template <class Calls>
  bool run(Calls calls) const {
    if (push_context(context_) != 0) return false;
    const bool succeeded = calls();
    pop_context(nullptr);
    return succeeded;
  }

 private:
  int device_ = 0;
  CUcontext context_ = nullptr;
};

// FFmpeg copies each frame out of the decoder on this stream. On the default stream, sessions would wait for
// each other's frames, and every metric would wait for all of them.
class SessionStream {
 public:
  explicit SessionStream(std::shared_ptr<const PrimaryContext> context) : context_(std::move(context)) {
    constexpr unsigned kNonBlocking = 1;
    constexpr unsigned kSleepingWithoutTiming = 3;
    if (!context_->run([&] {
          return context_->create_stream(&stream_, kNonBlocking) == 0 &&
                 context_->create_event(&copied_, kSleepingWithoutTiming) == 0;
        }))
      fail(std::errc::not_enough_memory, "cuda: could not make a stream for the decoder");
  }
  ~SessionStream() {
    context_->run(
        [&] { return context_->destroy_event(copied_) == 0 && context_->destroy_stream(stream_) == 0; });
  }
  SessionStream(const SessionStream&) = delete;
  SessionStream& operator=(const SessionStream&) = delete;

  CUstream get() const { return stream_; }

  void wait() const {
    if (!context_->run([&] {
          return context_->record_event(copied_, stream_) == 0 && context_->wait_for_event(copied_) == 0;
        }))
      fail(std::errc::io_error, "cuda: could not finish decoding a frame");
  }

 private:
  std::shared_ptr<const PrimaryContext> context_;
  CUstream stream_ = nullptr;
  CUevent copied_ = nullptr;
};

class Nvdec final : public Hardware {
 public:
  explicit Nvdec(int device) : context_(std::make_shared<const PrimaryContext>(device)) {}

  int engines(const video::SourceInfo& video) const override {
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
      context_->run([&] { return context_->get_capabilities(&found) == 0; });
    }
    const bool fits = format.width >= found.least_width && format.height >= found.least_height &&
                      std::cmp_less_equal(format.width, found.most_width) &&
                      std::cmp_less_equal(format.height, found.most_height);
    return found.supported != 0 && fits ? std::max<int>(found.engines, 1) : 0;
  }

  uint64_t free_bytes() const override {
    size_t free = 0;
    size_t total = 0;
    context_->run([&] { return context_->get_memory(&free, &total) == 0; });
    return free;
  }

  AVHWDeviceType type() const override { return AV_HWDEVICE_TYPE_CUDA; }

  void attach(AVCodecContext& codec) const override {
    OwnedBuffer buffer(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    if (!buffer) fail("this FFmpeg was built without CUDA");
    auto& device = *reinterpret_cast<AVHWDeviceContext*>(buffer->data);
    auto* stream = new SessionStream(context_);
    device.user_opaque = stream;
    device.free = [](AVHWDeviceContext* freed) { delete static_cast<SessionStream*>(freed->user_opaque); };
    auto& cuda = *static_cast<AVCUDADeviceContext*>(device.hwctx);
    cuda.cuda_ctx = context_->get();
    cuda.stream = stream->get();
    check(av_hwdevice_ctx_init(buffer.get()), "FFmpeg cannot use CUDA");
    codec.hw_device_ctx = buffer.release();
  }

  void wait_for(const AVFrame& frame) const override {
    const auto& frames = *reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data);
    static_cast<const SessionStream*>(frames.device_ctx->user_opaque)->wait();
  }

  // NVIDIA documents a decoding status only for these codecs.
  bool report_errors(const video::SourceInfo& video) const override {
    return kPatched && (codec_of(video) == AV_CODEC_ID_H264 || codec_of(video) == AV_CODEC_ID_HEVC);
  }

 private:
  std::shared_ptr<const PrimaryContext> context_;
  mutable std::mutex mutex_;
  // This caches the capabilities for each codec and bit depth.
  mutable std::map<std::pair<AVCodecID, int>, Capabilities> known_;
};

}  // namespace

std::shared_ptr<const Hardware> open_nvdec(int device) { return std::make_shared<const Nvdec>(device); }

}  // namespace lockstep::ffmpeg
