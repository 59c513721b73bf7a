// Reads a video for its index alone.
#pragma once

#include <cstdint>
#include <optional>

#include "video/match/coverage.h"
#include "video/pair/track.h"
#include "video/pair/video_pair.h"

namespace lockstep::video {

class IndexReader {
 public:
  // An index takes about 550 bytes a frame.
  static constexpr uint64_t kMostFrames = 4'000'000;

  IndexReader(const VideoPair& videos, Side side, uint64_t first, Destination destination);

  // Whether it can serve for those frames of a video that is converted so.
  bool serves(const Recipe& recipe, uint64_t first) const { return recipe == recipe_ && first >= first_; }

  // Drops the frames before that one.
  void start_at(uint64_t first);

  // Reads until each has that many frames or has ended. They go in step, since one program may feed both.
  static void read(IndexReader& one, uint64_t frames, IndexReader& other, uint64_t other_frames);

  const Index& index() const { return index_; }
  Excerpt excerpt() const { return {index_, first_, track_.ended()}; }
  Track& track() { return track_; }

 private:
  bool read_one(uint64_t frames);

  Recipe recipe_;
  Track track_;
  uint64_t first_;
  Index index_;
};

}  // namespace lockstep::video
