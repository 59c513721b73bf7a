#include "video/convert/surfaces.h"

#include "gpu/repack.h"
#include "gpu/transfer.h"

namespace lockstep::video {
namespace {

class Importer {
 public:
  Importer(const DeviceHandle& device, const Format& format, int planes)
      : pictures_(gpu::picture_pool(device, gpu::Memory::kDevice, format, planes)),
        repacker_(*device, format),
        rows_(device->allocate(kThumbnailRows * row_bytes(), gpu::Memory::kPinned)),
        lane_(device->make_lane()) {}

  void import(const Surface& surface, Frame& frame) {
    const Format& format = pictures_.format();
    frame.picture = pictures_.take();
    const bool deep = surface.depth > 8;
    gpu::Submission submission;
    for (int plane = 0; plane < pictures_.planes(); ++plane) {
      const Plane& stored = surface.planes.at(plane > 0 ? 1 : 0);
      const std::byte* first = stored.data + (plane == 2 ? (deep ? 2 : 1) : 0);
      const gpu::Component component{reinterpret_cast<Address>(first), static_cast<int>(stored.pitch),
                                     plane > 0 ? 2 : 1, deep ? 0 : format.depth - 8};
      submission.dispatches.push_back(
          repacker_.dispatch(component, {.shift = deep ? 16 - format.depth : 0}, frame.picture, plane));
    }
    const auto* buffer = dynamic_cast<const gpu::Buffer*>(frame.picture.block());
    for (int row = 0; row < kThumbnailRows; ++row) {
      submission.downloads.push_back(
          {{buffer, thumbnail_row(format, row) * row_bytes(), row_bytes()}, rows_.get(), row * row_bytes()});
    }
    lane_->submit(submission);
    lane_->wait();
    frame.thumbnail = make_thumbnail(format, {rows_->data(), pictures_.layout().pitch[0]});
  }

 private:
  size_t row_bytes() const { return pictures_.layout().pitch[0]; }

  PicturePool pictures_;
  gpu::Repacker repacker_;
  std::unique_ptr<gpu::Buffer> rows_;
  std::unique_ptr<gpu::Lane> lane_;  // last, so that it is waited for before anything is freed
};

class SurfaceImport final : public Stage {
 public:
  SurfaceImport(std::unique_ptr<Source> source, const Format& format)
      : Stage(std::move(source)), format_(format) {}

  void start(const Destination& destination) override {
    if (destination.decode_on_device)
      importer_.emplace(destination.device, format_, destination.chroma ? 3 : 1);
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
