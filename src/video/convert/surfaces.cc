#include "video/convert/surfaces.h"

#include "gpu/repack.h"
#include "gpu/transfer.h"
#include "video/convert/device_thumbnails.h"

namespace lockstep::video {
namespace {

class Importer {
 public:
  Importer(const Destination& destination, const Format& format)
      : pictures_(
            gpu::picture_pool(destination.device, gpu::Memory::kDevice, format, destination.chroma ? 3 : 1)),
        repacker_(*destination.device, format),
        lane_(destination.device->make_lane()) {
    if (destination.thumbnails) thumbnails_.emplace(destination.device, format);
  }

  void import(const Surface& surface, Frame& frame) {
    const Format& format = pictures_.format();
    frame.picture = pictures_.take();
    const bool deep = surface.depth > 8;
    const gpu::SampleBits bits{.shift = deep ? 16 - format.depth : 0};
    std::array<gpu::Component, 3> components;
    gpu::Submission submission;
    for (int plane = 0; plane < 3; ++plane) {
      const Plane& stored = surface.planes.at(plane > 0 ? 1 : 0);
      const std::byte* first = stored.data + (plane == 2 ? (deep ? 2 : 1) : 0);
      components.at(plane) = {reinterpret_cast<Address>(first), static_cast<int>(stored.pitch),
                              plane > 0 ? 2 : 1, deep ? 0 : format.depth - 8};
      if (plane < pictures_.planes())
        submission.dispatches.push_back(repacker_.dispatch(components.at(plane), bits, frame.picture, plane));
    }
    if (thumbnails_) thumbnails_->gather(components, bits, submission);
    lane_->submit(submission);
    lane_->wait();
    if (thumbnails_) thumbnails_->give_to(frame);
  }

 private:
  PicturePool pictures_;
  gpu::Repacker repacker_;
  std::optional<DeviceThumbnails> thumbnails_;
  std::unique_ptr<gpu::Lane> lane_;  // last, so that it is waited for before anything is freed
};

class SurfaceImport final : public Stage {
 public:
  SurfaceImport(std::unique_ptr<Source> source, const Format& format)
      : Stage(std::move(source)), format_(format) {}

  void start(const Destination& destination) override {
    if (destination.decode_on_device) importer_.emplace(destination, format_);
    upstream().start(destination);
  }

  std::optional<Frame> next(const WarningSink& report) override {
    std::optional<Frame> frame = upstream().next(report);
    if (!frame || !frame->surface) return frame;
    importer_->import(*std::exchange(frame->surface, std::nullopt), *frame);
    frame->decoded.reset();  // the decoder has few surfaces
    return frame;
  }

 private:
  Format format_;
  std::optional<Importer> importer_;
};

}  // namespace

std::unique_ptr<Source> import_surfaces(std::unique_ptr<Source> source, const Format& format) {
  return std::make_unique<SurfaceImport>(std::move(source), format);
}

}  // namespace lockstep::video
