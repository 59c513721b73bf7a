// Decides which frames of which renditions a report shows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "app/report/results.h"
#include "video/pair/scattered_pairs.h"
#include "video/read/settings.h"

namespace lockstep::report {

// Heat maps take most of a page's time, and pictures most of its size. So beyond each rendition's worst
// frame, a page explains further ones only until it has this many. Findings and requested frames come on top.
inline constexpr size_t kMostExplained = 12;

// Further renditions are added to a frame, for comparison, only while a page has fewer pictures than this.
inline constexpr size_t kMostPictures = 24;

struct View {
  enum class Purpose {
    kRequested,   // The user has asked for it.
    kExplained,   // It is among the worst, or lies in a finding.
    kComparison,  // It gets a picture, but no heat maps.
  };

  video::PairChoice pair;
  Purpose purpose = Purpose::kExplained;
};

// The scored frame at that number or time, or the last one before it. Null if the rendition does not reach
// it.
std::optional<uint32_t> frame_at(const video::Length& place, const job::Rendition& rendition,
                                 unsigned subsample);

// The frames at those places, of every rendition.
std::vector<View> requested_views(const Results& results, std::span<const video::Length> places);

// Every worst moment of the main score.
std::vector<View> worst_views(const Results& results);

// Those of the page, with the most important first.
std::vector<View> page_views(const Results& results, std::span<const video::Length> places);

// The frame of the reference that the pair has.
uint64_t reference_frame(const Results& results, const video::PairChoice& pair);

// The scored frames that a finding concerns. There are none where frames were not scored.
video::Scene scored_span(const job::Rendition& rendition, const video::Finding& finding);

}  // namespace lockstep::report
