// Where a reader of pairs gets their frames: from one track of each video, or from sessions that read ahead.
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

// Renditions that get the same reference pictures, pair for pair, until they end.
struct Group {
  std::vector<size_t> renditions;
  Destination destination;
  uint64_t first_pair = 0;

  // If all groups have sessions, those score the pairs from `first_scored` on. The reader then gives sums,
  // and pictures only where they are needed.
  std::vector<SessionPlan> sessions;
  uint64_t first_scored = 0;
  std::function<bool(uint64_t index)> needs_pictures;
};

class FrameSupply {
 public:
  virtual ~FrameSupply() = default;

  // Says that these renditions, which are all that is left of one group, are about to be asked for that pair.
  virtual void approach(std::span<const size_t> renditions, uint64_t index) = 0;

  // Valid until the next pair is approached, or a map changes. The rendition's map must have the pair.
  struct Found {
    const Frame* frame;  // Null beyond the end or damage.
    const TrackProgress& progress;
  };
  virtual Found find(size_t rendition, Side side, uint64_t index) = 0;

  // Of the pair that was last found; null unless a session has scored it.
  virtual const PairRecord* scored(size_t /*rendition*/) const { return nullptr; }

  // Whether a video has been read beyond its frame of that pair.
  virtual bool has_passed(size_t rendition, FramePair pair) const = 0;

  // After the matcher may have changed a map, beyond the pairs that were read.
  virtual void follow_maps() {}

  // No more of its pairs are wanted.
  virtual void close(size_t rendition) = 0;
};

std::unique_ptr<FrameSupply> supply_in_order(Matcher& matcher, std::span<const Group> groups);
std::unique_ptr<FrameSupply> supply_in_segments(Matcher& matcher, std::span<const Group> groups);

// The group's own, with the thumbnails that the checks of that rendition need.
inline Destination checked_destination(const Matcher& matcher, const Group& group, size_t rendition,
                                       Side side) {
  const VideoPair& videos = matcher.videos(rendition);
  Destination destination = group.destination;
  destination.thumbnails = matcher.checks(rendition).pictures;
  if (side == Side::kReference || videos.in_order())
    destination.sparse_chroma_from = frame_of(videos.start, side);
  return destination;
}

// The frame of the reference's file from which that of a pair is made.
inline uint64_t stored_reference_frame(const VideoPair& videos, FramePair pair) {
  return static_cast<uint64_t>(static_cast<double>(pair.reference) /
                               frame_yield(videos.conversions.reference.deinterlacing));
}

}  // namespace lockstep::video
