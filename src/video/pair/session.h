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
  // The plan is null if the session only reads and does not score.
  std::optional<Plan> plan;
  // The session's scorer gets this many threads.
  unsigned threads = 0;
  // If true, the session runs at low priority, so that it does not slow the threads that feed a GPU's
  // decoders.
  bool uses_idle_cores = false;
};

// Returns how many pairs are read before the first that is scored. It is at least one, since a pair's marks
// depend on the pair before, and the first frame after a seek may seem to change the video's format.
inline uint64_t lead_in_of(const std::optional<Plan>& plan) {
  return std::max(plan ? plan->lead_in() : 0, 1);
}

// Describes the work that the sessions of one reader share.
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

// Reads and scores segments until the queue has no more for this session. Failures are passed to the queue.
void run_session(const SegmentWork& work, size_t session, SegmentQueue& queue);

}  // namespace lockstep::video
