#include "app/python/frame_stream.h"

#include <algorithm>

#include "core/usage_error.h"

namespace lockstep::python {
namespace {

std::string describe(const video::SourceInfo& video, std::optional<int> gpu) {
  const Format& format = video.format;
  const video::Colour& colour = video.colour;
  std::string text = video.rgb ? fmt::format("{}x{} RGB {}-bit", format.width, format.height, format.depth)
                               : format.describe();
  if (colour.range == video::Range::kFull) text += " full range";
  if (!colour.matrix.empty()) text += " " + colour.matrix;
  if (colour.hdr()) text += " " + colour.transfer;
  return gpu ? fmt::format("{} on CUDA device {}", text, *gpu) : text;
}

}  // namespace

class FrameStream::Reader final : public video::Source {
 public:
  Reader(FrameStream& stream, std::function<void()> fetch) : stream_(stream), fetch_(std::move(fetch)) {}

  const video::SourceInfo& info() const override { return stream_.info_; }
  void start(const video::Destination& destination) override {
    stream_.maker_.emplace(info().format, destination);
  }

  std::optional<video::Frame> next(const WarningSink& /*report*/) override {
    if (stream_.waiting_.empty()) fetch_();
    if (stream_.waiting_.empty()) return std::nullopt;
    video::Frame frame = std::move(stream_.waiting_.front());
    stream_.waiting_.pop_front();
    return frame;
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override { return discard(count, report); }

 private:
  FrameStream& stream_;
  std::function<void()> fetch_;
};

FrameStream::FrameStream(const Exported& first, const ArraySettings& settings)
    : info_(first.info()),
      gpu_(first.video().gpu()),
      first_time_(first.time().value_or(0)),
      check_(first.video(), settings.as_is || first.is_tagged()),
      maker_(std::in_place, info_.format, video::Destination()) {}

void FrameStream::check_like_first(const Exported& frames) const {
  const std::string found = describe(frames.info(), frames.video().gpu());
  if (const std::string first = describe(info_, gpu_); found != first) {
    fail_usage("frame {} of {} is {}, and the first was {}; only a file may change its format", frames_,
               info_.path, found, first);
  }
}

// Times must rise. A time that is missing or does not rise is replaced by the next tick, and the pictures
// then decide which frames pair.
int64_t FrameStream::ticks_of(const Exported& frames) const {
  return std::max(frames.time().value_or(first_time_) - first_time_, latest_ticks_ + 1);
}

std::vector<video::Frame> FrameStream::copy(const Exported& frames) {
  check_like_first(frames);
  const ArrayVideo& array = frames.video();
  std::vector<video::Frame> copies;
  for (int64_t frame = 0; frame < array.frames(); ++frame) {
    const auto index = static_cast<uint32_t>(frames_ + frame);
    check_.look_at(array, frame, index);
    copies.push_back(maker_.value().make(array, frame, index, FrameMaker::Arrays::kRefilled,
                                         check_.judge_of(array, index)));
    if (info_.time_base) copies.back().time = ticks_of(frames) + frame;
  }
  return copies;
}

void FrameStream::append(std::vector<video::Frame> frames) {
  frames_ += frames.size();
  latest_ticks_ = frames.back().time;
  std::ranges::move(frames, std::back_inserter(waiting_));
}

video::Video FrameStream::video(std::function<void()> fetch) {
  return video::Video(std::make_unique<Reader>(*this, std::move(fetch)));
}

}  // namespace lockstep::python
