#include "video/convert/memory_frames.h"

#include <optional>
#include <utility>

#include "gpu/transfer.h"
#include "video/convert/device_thumbnails.h"

namespace lockstep::video {
namespace {

class MemoryFrames final : public Stage {
 public:
  MemoryFrames(std::unique_ptr<Source> source, const Recipe& recipe)
      : Stage(std::move(source)), format_(info().format) {
    // FFmpeg's filters get the levels of RGB, and the scaler gets YUV before it is rounded.
    if (!info().rgb || recipe.filtered) return;
    matrix_ = scale::rgb_matrix(matrix_family(recipe.matrix));
    format_.depth = recipe.resampled ? scale::precise_depth(format_.depth) : recipe.format.depth;
  }

  void start(const Destination& destination) override {
    destination_ = destination;
    destination_.chroma |= destination.thumbnails;
    upstream().start(destination_);
  }

  std::optional<Frame> next(const WarningSink& report) override {
    std::optional<Frame> frame = upstream().next(report);
    if (!frame) return frame;
    const std::shared_ptr<const RgbFrame> rgb = std::exchange(frame->rgb, nullptr);
    if (rgb && !rgb->device) {
      convert_on_host(rgb, *frame);
    } else if (rgb || !frame->picture.on_host()) {
      adopt_on_device(rgb.get(), *frame);
    }
    return frame;
  }

 private:
  // The members are made when a frame first needs them.
  struct OnDevice {
    DeviceHandle device;
    std::optional<PicturePool> pictures;
    std::optional<scale::GpuRgbConverter> converter;
    std::optional<DeviceThumbnails> thumbnails;
    std::optional<gpu::Downloader> downloader;
    std::unique_ptr<gpu::Lane> lane;  // It comes last, so that it is waited for before anything is freed.
  };

  int planes() const { return destination_.chroma ? format_.planes() : 1; }

  void convert_on_host(const std::shared_ptr<const RgbFrame>& rgb, Frame& frame) {
    if (!host_pictures_) host_pictures_.emplace(destination_.pool(format_));
    frame.picture = host_pictures_->take().with_odd_chroma();
    frame.fill = [rgb, matrix = matrix_, picture = frame.picture,
                  target = simd::best_target(destination_.cpumask)] {
      const scale::RgbCensus census = scale::convert_rgb(rgb->samples, matrix, picture, target);
      if (rgb->judge) rgb->judge(census);
    };
  }

  // One submission converts the frame and samples its thumbnails.
  void adopt_on_device(const RgbFrame* rgb, Frame& frame) {
    OnDevice& own = on_device_;
    if (!own.device) {
      own.device = rgb != nullptr
                       ? rgb->device
                       : dynamic_cast<const gpu::Buffer&>(*frame.picture.block()).device().shared_from_this();
    }
    const bool stays = own.device == destination_.device;
    gpu::Submission submission;
    if (rgb != nullptr) {
      if (!own.converter) own.converter.emplace(*own.device, matrix_);
      if (!own.pictures)
        own.pictures = gpu::picture_pool(own.device, gpu::Memory::kDevice, format_, planes());
      frame.picture = own.pictures->take().with_odd_chroma();
      own.converter->encode(rgb->samples, frame.picture, submission);
    }
    if (stays && destination_.thumbnails) {
      if (!own.thumbnails) own.thumbnails.emplace(own.device, format_, DeviceThumbnails::Planes{0, 3});
      own.thumbnails->gather(gpu::components_of(frame.picture), {}, submission, /*stage=*/1);
    }
    if (!submission.dispatches.empty()) {
      if (!own.lane) own.lane = own.device->make_lane();
      own.lane->submit(submission);
      own.lane->wait();
    }
    if (own.converter && rgb->judge) rgb->judge(own.converter->census());
    if (own.thumbnails) own.thumbnails->give_to(frame);
    if (stays) return;
    if (!own.downloader) own.downloader.emplace(planes());
    frame.picture = own.downloader->on_host(frame.picture);
  }

  Format format_;
  std::optional<scale::RgbMatrix> matrix_;
  Destination destination_;
  std::optional<PicturePool> host_pictures_;
  OnDevice on_device_;
};

}  // namespace

std::unique_ptr<Source> adopt_memory_frames(std::unique_ptr<Source> source, const Recipe& recipe) {
  return std::make_unique<MemoryFrames>(std::move(source), recipe);
}

}  // namespace lockstep::video
