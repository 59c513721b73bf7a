// Reads a video only to build its index of thumbnails.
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

  // True if this index can be reused for the frames from `first` on, converted by `recipe`.
  bool serves(const Recipe& recipe, uint64_t first) const { return recipe == recipe_ && first >= first_; }

  // Drops the frames before `first`.
  void start_at(uint64_t first);

  // Reads until each index has its number of frames or its video has ended. The two are read in step, since
  // one program may be writing both pipes.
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
