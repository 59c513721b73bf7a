// Decides which frames of which renditions a report shows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "app/report/results.h"
#include "video/pair/scattered_pairs.h"
#include "video/read/settings.h"

namespace lockstep::report {

// Heat maps take most of the time to make a page, and pictures most of its size. After each rendition's worst
// frame, further frames therefore get heat maps only up to this total. Findings and requested frames do not
// count towards it.
inline constexpr size_t kMostExplained = 12;

// Further renditions are added to a frame, for comparison, only while a page has fewer pictures than this.
inline constexpr size_t kMostPictures = 24;

struct View {
  enum class Purpose {
    kRequested,   // The user has asked for the frame.
    kExplained,   // The frame is among the worst, or lies in a finding.
    kComparison,  // The frame gets a picture, but no heat maps.
  };

  video::PairChoice pair;
  Purpose purpose = Purpose::kExplained;
};

// Returns the frame with that number, or the last one in `times` that starts by that time. The result is null
// for a time before the first frame. It does not check where the video ends, so it also serves during a run.
std::optional<uint64_t> frame_started_by(const video::Length& place, std::span<const double> times);

// Returns the last frame up to `frame` that subsampling keeps.
inline uint64_t last_scored_frame(uint64_t frame, unsigned subsample) {
  return frame - frame % std::max(subsample, 1U);
}

// Returns the scored frame at that number or time, or the last one before it. The result is null if the
// rendition does not reach that far.
std::optional<uint32_t> frame_at(const video::Length& place, const job::Rendition& rendition,
                                 unsigned subsample);

// Returns the frames of every rendition at those places.
std::vector<View> requested_views(const Results& results, std::span<const video::Length> places);

// Returns every worst moment of the main score.
std::vector<View> worst_views(const Results& results);

// Returns the views that the page shows, with the most important first.
std::vector<View> page_views(const Results& results, std::span<const video::Length> places);

// Returns the number of the pair's reference frame.
uint64_t reference_frame(const Results& results, const video::PairChoice& pair);

// Returns the scored frames that a finding concerns. The span is empty if those frames were not scored.
video::Scene scored_span(const job::Rendition& rendition, const video::Finding& finding);

}  // namespace lockstep::report
