// Holds a video that lockstep_vmaf.score gets as arrays, or as an iterator of them.
#pragma once

#include <optional>
#include <vector>

#include "app/python/exported.h"
#include "app/python/frame_stream.h"

namespace lockstep::python {

// The GIL must be held to construct and to destroy it, and it must outlive the job.
class MemoryVideo {
 public:
  // `given` is a _videos.Frames, or an iterator that yields at least one of those.
  MemoryVideo(nb::handle given, const ArraySettings& settings);

  const video::SourceInfo& info() const { return stream_ ? stream_->info() : whole_.value().info(); }
  std::optional<int> gpu() const { return stream_ ? stream_->gpu() : whole_.value().video().gpu(); }

  // Returns null if the video comes from an iterator.
  const ArrayVideo* whole() const { return whole_ ? &whole_->video() : nullptr; }

  // open() is called once before the job and check() after it, both without the GIL.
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
