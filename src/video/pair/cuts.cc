#include "video/pair/cuts.h"

#include <algorithm>
#include <ranges>

namespace lockstep::video {
namespace {

// Long segments waste less decoding, but their results wait longer to be consumed, and the last ones leave
// sessions idle. Segments therefore get shorter towards the end.
constexpr uint64_t kLongestWanted = 512;
constexpr uint64_t kShortest = 16;

// A segment is at least this many times as long as the run-up that is decoded to reach the next one.
constexpr double kLeastYield = 8;

uint64_t frame_at(const EntryPoints& video, uint64_t pair) {
  return frame_of(video.map.at(pair).value(), video.side);
}

uint64_t count_pairs(const EntryPoints& video) {
  const auto pairs = std::views::iota(uint64_t{0}, video.map.size());
  return *std::ranges::partition_point(pairs,
                                       [&](uint64_t pair) { return frame_at(video, pair) < video.frames; });
}

// Returns how many frames a session must decode and discard before it reaches the video's frame of that pair.
double run_up(const EntryPoints& video, uint64_t pair) {
  if (!video.exact) return 0;
  const uint64_t frame = frame_at(video, pair);
  const auto after = std::ranges::upper_bound(*video.exact, frame);
  return static_cast<double>(after == video.exact->begin() ? frame : frame - *std::prev(after));
}

}  // namespace

std::vector<uint64_t> find_cuts(std::span<const EntryPoints> videos, const CutSettings& settings) {
  std::vector<uint64_t> ends;
  for (const EntryPoints& video : videos) ends.push_back(count_pairs(video));
  const uint64_t end = std::min(
      ends.front(), videos.size() > 1 ? *std::max_element(ends.begin() + 1, ends.end()) : ends.front());
  const auto waste_at = [&](uint64_t pair) {
    double wasted = 0;
    double whole = 0;
    for (size_t i = 0; i < videos.size(); ++i) {
      if (pair >= ends[i]) continue;
      wasted += videos[i].cost * run_up(videos[i], pair);
      whole += videos[i].cost;
    }
    return wasted / whole;
  };

  std::vector<uint64_t> cuts;
  uint64_t start = settings.first;
  for (uint64_t cut = start + settings.lead_in + 1; cut + kShortest <= end; ++cut) {
    const uint64_t wanted =
        std::clamp<uint64_t>((end - start) / (2 * settings.sessions), kShortest, kLongestWanted);
    if (cut - start < wanted) continue;
    // The waste grows from pair to pair and drops at each entry point, so the best cuts are where it has not
    // grown.
    const double waste = waste_at(cut - settings.lead_in);
    if (waste > waste_at(cut - settings.lead_in - 1) ||
        kLeastYield * waste > static_cast<double>(cut - start))
      continue;
    cuts.push_back(start = cut);
  }
  cuts.push_back(end);
  return cuts;
}

}  // namespace lockstep::video
