// A frame supply gives a PairReader its frames, either from one track of each video or from sessions that
// read ahead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "video/pair/matcher.h"
#include "video/pair/session.h"

namespace lockstep::video {

// A group is a set of renditions that are compared with the same reference pictures, pair for pair.
struct Group {
  std::vector<size_t> renditions;
  Destination destination;
  uint64_t first_pair = 0;

  // If all groups have sessions, the sessions score the pairs from `first_scored` on. The reader then returns
  // sums, with pictures only where `needs_pictures` asks for them.
  std::vector<SessionPlan> sessions;
  uint64_t first_scored = 0;
  std::function<bool(uint64_t index)> needs_pictures;
};

class FrameSupply {
 public:
  virtual ~FrameSupply() = default;

  // Announces that the pair at `index` is wanted next. `renditions` are the members of one group that have
  // not ended.
  virtual void approach(std::span<const size_t> renditions, uint64_t index) = 0;

  // The result of find() is valid until the next call of approach(), or until a map changes. The rendition's
  // map must have the pair.
  struct Found {
    // The frame is null beyond the video's end, or beyond a damaged frame.
    const Frame* frame;
    const TrackProgress& progress;
  };
  virtual Found find(size_t rendition, Side side, uint64_t index) = 0;

  // Returns the record of the pair that was last found, or null unless a session has scored it.
  virtual const PairRecord* scored(size_t /*rendition*/) const { return nullptr; }

  // True if either video has been read beyond its frame of `pair`.
  virtual bool has_passed(size_t rendition, FramePair pair) const = 0;

  // Must be called whenever the matcher may have changed the unread part of a map.
  virtual void follow_maps() {}

  // Says that no more pairs of the rendition are wanted.
  virtual void close(size_t rendition) = 0;
};

std::unique_ptr<FrameSupply> supply_in_order(Matcher& matcher, std::span<const Group> groups);
std::unique_ptr<FrameSupply> supply_in_segments(Matcher& matcher, std::span<const Group> groups);

// Returns the group's destination, with the thumbnails that the rendition's checks need.
inline Destination checked_destination(const Matcher& matcher, const Group& group, size_t rendition,
                                       Side side) {
  const VideoPair& videos = matcher.videos(rendition);
  Destination destination = group.destination;
  destination.thumbnails = matcher.checks(rendition).pictures;
  if (side == Side::kReference || videos.in_order())
    destination.sparse_chroma_from = frame_of(videos.start, side);
  return destination;
}

// Returns the frame of the reference's file from which the pair's frame is made. Deinterlacing makes the two
// numbers differ.
inline uint64_t stored_reference_frame(const VideoPair& videos, FramePair pair) {
  return static_cast<uint64_t>(static_cast<double>(pair.reference) /
                               frame_yield(videos.conversions.reference.deinterlacing));
}

}  // namespace lockstep::video
