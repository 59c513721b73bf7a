// A session has a decoder for each video and a scorer, and keeps them from segment to segment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "lockstep/plan.h"
#include "video/match/match.h"
#include "video/pair/pipeline.h"
#include "video/pair/segment_queue.h"

namespace lockstep::video {

// The sessions together keep a GPU busy, and share its memory, so each has few frames in flight.
inline constexpr unsigned kSessionFramesInFlight = 2;

struct SessionPlan {
  Destination destination;
  std::optional<Plan> plan;      // Null if nothing is scored.
  unsigned threads = 0;          // Of the scorer.
  bool uses_idle_cores = false;  // It must not slow the threads that feed a GPU's decoders.
};

// How many pairs are read before the first that is scored. Whatever the metrics need, a pair's marks depend
// on the one before, and the first frame after a leap may seem to change the video's format.
inline uint64_t lead_in_of(const std::optional<Plan>& plan) {
  return std::max(plan ? plan->lead_in() : 0, 1);
}

// What the sessions of one reader do.
struct SegmentWork {
  struct Input {
    const Video* video = nullptr;
    Recipe recipe;
    FrameMap map;
    Side side = Side::kReference;
    bool thumbnails = true;
    std::optional<uint64_t> sparse_chroma_from;
    WarningSink report;
  };

  Pipeline pipeline;
  std::vector<Input> inputs;  // The reference comes first.
  std::vector<SessionPlan> sessions;
  uint64_t first_scored = 0;
  std::function<bool(uint64_t index)> keeps_pictures;
};

// Reads and scores segments until the queue has no more for it. Failures go to the queue.
void run_session(const SegmentWork& work, size_t session, SegmentQueue& queue);

}  // namespace lockstep::video
