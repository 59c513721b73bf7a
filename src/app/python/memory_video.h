// A video that lockstep_vmaf.score gets as arrays, or as an iterator of them.
#pragma once

#include <optional>
#include <vector>

#include "app/python/exported.h"
#include "app/python/frame_stream.h"

namespace lockstep::python {

// It needs the GIL to be made and destroyed, and must outlive the job.
class MemoryVideo {
 public:
  // Takes a _videos.Frames, or an iterator of those that gives at least one.
  MemoryVideo(nb::handle given, const ArraySettings& settings);

  const video::SourceInfo& info() const { return stream_ ? stream_->info() : whole_.value().info(); }
  std::optional<int> gpu() const { return stream_ ? stream_->gpu() : whole_.value().video().gpu(); }

  // Null for an iterator.
  const ArrayVideo* whole() const { return whole_ ? &whole_->video() : nullptr; }

  // These two are called once each, before and after the job, and without the GIL.
  video::Video open();
  SampleCheck& check() { return stream_ ? stream_->check() : check_.value(); }

 private:
  void fetch();

  ArraySettings settings_;
  std::optional<Exported> whole_;
  std::optional<SampleCheck> check_;
  nb::object iterator_;
  std::optional<FrameStream> stream_;
};

}  // namespace lockstep::python
