#include "video/ffmpeg/decoding.h"

#include "video/ffmpeg/converter.h"
#include "video/ffmpeg/decoded_source.h"
#include "video/ffmpeg/decoder_log.h"
#include "video/ffmpeg/nvdec.h"
#include "video/ffmpeg/vulkan_video.h"

namespace lockstep::ffmpeg {
namespace {

class FfmpegDecoding final : public video::Decoding {
 public:
  std::unique_ptr<video::Source> decode(video::Parts parts,
                                        const video::DecoderSettings& settings) const override {
    return open_decoded(std::move(parts), settings);
  }

  std::shared_ptr<const video::HardwareDecoders> open_cuda_decoders(
      std::shared_ptr<const cuda::SharedContext> context) const override {
    return open_nvdec(std::move(context));
  }

  std::shared_ptr<const video::HardwareDecoders> open_vulkan_decoders(int index) const override {
    const LogScope scope;
    return open_vulkan_video(index);
  }

  std::unique_ptr<video::Source> convert(std::unique_ptr<video::Source> source, const video::Recipe& recipe,
                                         unsigned threads) const override {
    return ffmpeg::convert(std::move(source), recipe, threads);
  }
};

}  // namespace

const video::Decoding& decoding() {
  static const FfmpegDecoding instance;
  return instance;
}

}  // namespace lockstep::ffmpeg
