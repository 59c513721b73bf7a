// Owns the videos of one run.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "video/pair/pipeline.h"

namespace lockstep::video {

class Inputs {
 public:
  // The reference is the first of `videos`. Each rendition has a sink, which also gets the diagnostics about
  // the reference. Throws an Error if a raw file's size does not fit its format.
  Inputs(InputSettings settings, std::vector<Video> videos, std::vector<WarningSink> sinks, unsigned threads);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;

  const InputSettings& settings() const { return settings_; }

  // Stops matching from converting colours, because a model converts each video from its own colour space.
  void keep_colours() { settings_.keep_colours = true; }

  size_t renditions() const { return videos_.size() - 1; }
  std::span<Video> videos() { return videos_; }
  Video& reference() { return videos_.front(); }
  Video& distorted(size_t rendition) { return videos_.at(rendition + 1); }
  const WarningSink& sink(size_t rendition) const { return sinks_.at(rendition); }
  WarningSink sink_of_all(std::vector<size_t> renditions) const;

  unsigned threads() const { return threads_; }
  Pipeline pipeline() const { return {settings_, threads_, videos_.size()}; }

  // Returns a pipeline without threads, for a few scattered frames where reading ahead would waste work.
  Pipeline serial_pipeline() const { return {settings_, 0, videos_.size()}; }

  // A reader of pairs sets this, so that its sessions can be closed before others are opened to index a whole
  // video.
  std::function<void()> release_sessions;

  // Discards the frames that were released from pipes before they were read. All pipes advance in step, since
  // one program may be writing them all.
  void catch_up_pipes();

  // Converts a length, which may be a time, to a number of deinterlaced frames, counted from the frame
  // `after`. `flag` is named in errors.
  static uint64_t frames_in(const Length& length, Video& video, Deinterlacing deinterlacing,
                            std::string_view flag, uint64_t after = 0);

 private:
  void check_raw_size(size_t rendition, bool of_reference);

  InputSettings settings_;
  std::vector<Video> videos_;
  std::vector<WarningSink> sinks_;
  unsigned threads_;
};

// Lets a pipe drop the frames before `frame`, which is counted after deinterlacing. With `keep_history`,
// enough earlier frames stay for a review to go back.
void release_before(Video& video, uint64_t frame, Deinterlacing deinterlacing, bool keep_history);

}  // namespace lockstep::video
