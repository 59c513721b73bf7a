#include "app/python/array_source.h"

#include <algorithm>
#include <cstring>

#include "app/python/host_frames.h"

namespace lockstep::python {
namespace {

class ArraySource final : public video::Source {
 public:
  ArraySource(const ArrayVideo& array, video::SourceInfo info) : array_(array), info_(std::move(info)) {}

  const video::SourceInfo& info() const override { return info_; }
  void start(const video::Destination& destination) override { maker_.emplace(info_.format, destination); }

  std::optional<video::Frame> next(const WarningSink& /*report*/) override {
    if (next_ >= array_.frames()) return std::nullopt;
    const int64_t frame = next_++;
    return maker_.value().make(array_, frame, static_cast<uint32_t>(frame), FrameMaker::Arrays::kLasting);
  }

  uint64_t skip(uint64_t count, const WarningSink& /*report*/) override {
    count = std::min<uint64_t>(count, array_.frames() - next_);
    next_ += static_cast<int64_t>(count);
    return count;
  }

 private:
  const ArrayVideo& array_;
  video::SourceInfo info_;
  std::optional<FrameMaker> maker_;
  int64_t next_ = 0;
};

}  // namespace

video::SourceInfo describe(const ArrayVideo& array, std::optional<double> frame_rate) {
  return {
      .path = array.name(), .kind = video::Kind::kRaw, .format = array.format(), .frame_rate = frame_rate};
}

video::Video video_of(const ArrayVideo& array, std::optional<double> frame_rate) {
  video::SourceInfo info = describe(array, frame_rate);
  info.seekable = true;
  info.most_frames = array.frames();
  const auto open = [&array, info] { return std::make_unique<ArraySource>(array, info); };
  return video::Video(open(), open);
}

FrameMaker::FrameMaker(const Format& format, const video::Destination& destination)
    : destination_(destination), pool_(destination.pool(format)), downloader_(pool_.planes()) {}

video::Frame FrameMaker::make(const ArrayVideo& array, int64_t frame, uint32_t index, Arrays arrays) {
  video::Frame made;
  if (array.gpu()) {
    made = make_on_gpu(array, frame, index);
  } else {
    if (arrays == Arrays::kLasting) made.picture = borrow_frame(array, frame, pool_.planes());
    if (!made.picture) made.picture = copy_frame(array, frame, pool_);
    check_samples(made.picture, pool_.planes(), array, index);
    // Chroma that can be read in place costs next to nothing to look at.
    const Picture whole =
        destination_.thumbnails ? borrow_frame(array, frame, array.format().planes()) : Picture();
    if (whole) made.chroma_thumbnails = video::make_chroma_thumbnails(whole);
  }
  if (!array.has_odd_chroma() && pool_.planes() > 1) made.picture = with_repeated_chroma(made.picture);
  made.time = index;
  return made;
}

video::Frame FrameMaker::make_on_gpu(const ArrayVideo& array, int64_t frame, uint32_t index) {
  const DeviceHandle& scoring = destination_.device;
  const bool scored_there =
      scoring && device_info(*scoring).backend == "cuda" && device_info(*scoring).index == array.gpu();
  if (!cuda_frames_)
    cuda_frames_.emplace(scored_there ? scoring : open_device("cuda", *array.gpu()), pool_.format(),
                         pool_.planes());
  video::Frame made{.picture = cuda_frames_->copy(array, frame, index)};
  if (!scored_there) {
    made.picture = downloader_.on_host(made.picture);
  } else if (destination_.thumbnails) {
    if (!thumbnails_) {
      thumbnails_.emplace(scoring, pool_.format(),
                          video::DeviceThumbnails::Planes{0, array.format().planes()});
      lane_ = scoring->make_lane();
    }
    const capi::DeviceFrame located = cuda_frames_->locate(array, frame, array.format().planes());
    gpu::Submission submission;
    thumbnails_->gather(located.components, {}, submission);
    lane_->submit(submission);
    lane_->wait();
    thumbnails_->give_to(made);
  }
  return made;
}

// Arrays of an odd size may have their chroma rounded down, and every frame of a job has it rounded up.
Picture FrameMaker::with_repeated_chroma(const Picture& picture) {
  const Picture given = downloader_.on_host(picture);
  Picture whole = pool_.take().with_odd_chroma();
  const size_t sample = given.format().sample_bytes();
  for (int plane = 0; plane < pool_.planes(); ++plane) {
    const size_t bytes = given.width(plane) * sample;
    for (int y = 0; y < whole.height(plane); ++y) {
      std::byte* row = whole.plane(plane).row<std::byte>(y);
      std::memcpy(row, given.plane(plane).row<std::byte>(std::min(y, given.height(plane) - 1)), bytes);
      if (whole.width(plane) > given.width(plane)) std::memcpy(row + bytes, row + bytes - sample, sample);
    }
  }
  return whole;
}

}  // namespace lockstep::python
