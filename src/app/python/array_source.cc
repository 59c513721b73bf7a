#include "app/python/array_source.h"

#include <algorithm>

namespace lockstep::python {
namespace {

class ArraySource final : public video::Source {
 public:
  ArraySource(const Exported& frames, SampleCheck& check)
      : array_(frames.video()), check_(check), info_(frames.info()) {
    info_.seekable = true;
    info_.most_frames = array_.frames();
    // The time base is dropped, since a single decoded frame is scored as a still picture whatever its
    // timestamp was.
    info_.time_base.reset();
  }

  const video::SourceInfo& info() const override { return info_; }
  void start(const video::Destination& destination) override { maker_.emplace(info_.format, destination); }

  std::optional<video::Frame> next(const WarningSink& /*report*/) override {
    if (next_ >= array_.frames()) return std::nullopt;
    const auto frame = static_cast<uint32_t>(next_++);
    return maker_.value().make(array_, frame, frame, FrameMaker::Arrays::kLasting,
                               check_.judge_of(array_, frame));
  }

  uint64_t skip(uint64_t count, const WarningSink& /*report*/) override {
    count = std::min<uint64_t>(count, array_.frames() - next_);
    next_ += static_cast<int64_t>(count);
    return count;
  }

 private:
  const ArrayVideo& array_;
  SampleCheck& check_;
  video::SourceInfo info_;
  std::optional<FrameMaker> maker_;
  int64_t next_ = 0;
};

}  // namespace

video::Video video_of(const Exported& frames, SampleCheck& check) {
  const auto open = [&] { return std::make_unique<ArraySource>(frames, check); };
  return video::Video(open(), open);
}

}  // namespace lockstep::python
