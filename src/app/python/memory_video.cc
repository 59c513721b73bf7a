#include "app/python/memory_video.h"

#include "app/python/array_source.h"

namespace lockstep::python {

MemoryVideo::MemoryVideo(nb::handle given, const ArraySettings& settings) : settings_(settings) {
  if (PyIter_Check(given.ptr()) == 0) {
    const Exported& frames = whole_.emplace(given, settings);
    check_.emplace(frames.video(), settings.as_is || frames.is_tagged());
    return;
  }
  iterator_ = nb::borrow(given);
  fetch();
}

// The job reads a video that cannot seek only on the caller's thread, so the iterator never runs on another.
void MemoryVideo::fetch() {
  const nb::gil_scoped_acquire gil;
  const nb::object item = nb::steal(PyIter_Next(iterator_.ptr()));
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  if (!item.is_valid()) return;
  const Exported frames(item, settings_);
  const nb::gil_scoped_release released;
  if (!stream_) stream_.emplace(frames, settings_);
  stream_->append(stream_->copy(frames));
}

video::Video MemoryVideo::open() {
  if (stream_) return stream_->video([this] { fetch(); });
  const Exported& frames = whole_.value();
  for (int64_t frame = 0; frame < frames.video().frames() && check().has_doubts(); ++frame) {
    video::Checkpoint::pass();
    check().look_at(frames.video(), frame, static_cast<uint32_t>(frame));
  }
  // An error that is already certain is thrown now, and not after scoring. Any warnings are collected again
  // afterwards.
  check().conclude(/*is_reference=*/false);
  return video_of(frames, check());
}

}  // namespace lockstep::python
