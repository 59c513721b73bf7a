// Reads segments of the videos in parallel, and returns their pairs in order as a single reader would.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "video/pair/session.h"

namespace lockstep::video {

class SegmentReader {
 public:
  explicit SegmentReader(SegmentWork work);
  ~SegmentReader();
  SegmentReader(const SegmentReader&) = delete;
  SegmentReader& operator=(const SegmentReader&) = delete;

  // The first call may name any pair; each later one names the same or the next. The record is valid until
  // another is asked for, or the maps change.
  const PairRecord& at(uint64_t index);
  const std::optional<PairRecord>& latest() const { return latest_; }

  // Takes a new map for each input. What was read ahead is kept if the maps have only become shorter.
  void follow(std::span<const FrameMap> maps);

  // Ends the sessions and discards what they have read ahead. Asking for the next pair starts them again.
  void release_sessions();

 private:
  class Run;

  PairRecord take(uint64_t index);

  SegmentWork work_;
  std::optional<PairRecord> latest_;
  // These inputs have already reported that they turn interlaced.
  std::set<size_t> turned_interlaced_;
  std::unique_ptr<Run> run_;
};

// Returns a source of a video's thumbnails and times, decoded by as many sessions as the destination asks
// for. The source can skip only before its first frame is read.
std::unique_ptr<Source> read_thumbnails_in_segments(const Pipeline& pipeline, const Video& video,
                                                    const Recipe& recipe, const Destination& destination);

}  // namespace lockstep::video
