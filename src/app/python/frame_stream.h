// A frame stream is a video whose frames arrive one after the other, in arrays that the caller may then
// reuse.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "app/python/exported.h"
#include "app/python/sample_check.h"
#include "video/read/video.h"

namespace lockstep::python {

class FrameStream {
 public:
  // `first` only sets the format. Its frames must still be copied and appended like all others.
  FrameStream(const Exported& first, const ArraySettings& settings);

  const video::SourceInfo& info() const { return info_; }
  std::optional<int> gpu() const { return gpu_; }
  SampleCheck& check() { return check_; }

  // Throws a UsageError for frames whose format differs from the first. The copies join the stream only when
  // they are appended.
  std::vector<video::Frame> copy(const Exported& frames);
  void append(std::vector<video::Frame> frames);

  // The stream must outlive the job. Whenever the job finds no frame waiting, it calls `fetch`, which may
  // append some.
  video::Video video(std::function<void()> fetch = [] {});

 private:
  class Reader;

  void check_like_first(const Exported& frames) const;
  int64_t ticks_of(const Exported& frames) const;

  video::SourceInfo info_;
  std::optional<int> gpu_;
  int64_t first_time_;
  SampleCheck check_;
  std::optional<FrameMaker> maker_;
  std::deque<video::Frame> waiting_;
  uint32_t frames_ = 0;
  int64_t latest_ticks_ = -1;
};

}  // namespace lockstep::python
