#include "video/pair/pair_checker.h"

#include <algorithm>
#include <bit>

#include "video/match/scenes.h"
#include "video/match/shape_search.h"

namespace lockstep::video {
namespace {

// Colours and shapes seldom change, so they are sampled at growing intervals and judged on several samples.
constexpr uint64_t kFirstGap = 4;
constexpr uint64_t kLongestGap = 1024;
constexpr int kLeastColourSamples = 2;
constexpr int kLeastInspections = 2;

uint64_t next_look(uint64_t pair) { return pair + std::clamp(pair, kFirstGap, kLongestGap); }

}  // namespace

bool PairChecker::inspects(uint64_t pair) {
  return pair % kLongestGap == 0 || (pair >= kFirstGap && pair < kLongestGap && std::has_single_bit(pair));
}

Marks PairChecker::add(const Seen& reference, const Seen& distorted) {
  if (checks_.times)
    doubts_.times |= !clock_.agrees(reference.seconds.value_or(0), distorted.seconds.value_or(0));
  if (!checks_.pictures) return 0;

  reference_change_ = pairs_ > 0 ? mean_difference(reference.frame.thumbnail, last_reference_) : 0;
  last_reference_ = reference.frame.thumbnail;

  constexpr int kShortestFreeze = 3;
  const Fit fit = time_.add(reference.frame.thumbnail, distorted.frame.thumbnail);
  Marks marks = mark_luma(fit);
  suspect_pairs_ = is_suspect(marks) ? suspect_pairs_ + 1 : 0;
  doubts_.shift |= time_.doubts();
  doubts_.freeze |= suspect_pairs_ >= kShortestFreeze;
  if (reference.frame.chroma_thumbnails && distorted.frame.chroma_thumbnails) {
    const ColourSample ours{reference.frame.thumbnail, *reference.frame.chroma_thumbnails};
    const ColourSample theirs{distorted.frame.thumbnail, *distorted.frame.chroma_thumbnails};
    marks |= mark_chroma(ours, theirs);
    if (pairs_ >= next_colour_sample_) check_colours(ours, theirs, fit);
  }
  if (inspects(pairs_)) check_shape(reference.frame, distorted.frame);
  ++pairs_;
  return marks;
}

void PairChecker::check_colours(const ColourSample& reference, const ColourSample& distorted,
                                const Fit& fit) {
  constexpr double kSamePicture = 0.1;
  // A picture with less energy is too flat to judge colours by, as in a fade.
  constexpr double kLeastEnergy = 0.8;
  if (fit.distance > kSamePicture || Signature(reference.luma).energy() < kLeastEnergy) return;
  next_colour_sample_ = next_look(pairs_);
  colours_.add(reference, distorted);
  if (colours_.samples() > kLeastColourSamples) doubts_.colours = colours_.mismatch();
}

void PairChecker::check_shape(const Frame& reference, const Frame& distorted) {
  const Inspection found =
      inspect({downloader_.on_host(reference.picture), downloader_.on_host(distorted.picture)});
  if (!found.informative) return;
  ++inspections_;
  if (found.other_shape) {
    ++other_shapes_;
    doubts_.shape |= other_shapes_ >= kLeastInspections && 2 * other_shapes_ > inspections_;
  } else {
    ++displacements_[{found.right, found.down}];
  }
}

void PairChecker::finish() {
  if (!checks_.pictures || std::exchange(finished_, true)) return;
  time_.finish();
  doubts_.shift |= time_.doubts();
  doubts_.end = suspect_pairs_ > 0 || time_.doubts_end();
  doubts_.shape |= 2 * other_shapes_ > inspections_;
  if (colours_.samples() <= kLeastColourSamples) doubts_.colours = colours_.mismatch();
}

std::optional<std::pair<int, int>> PairChecker::displacement() const {
  for (const auto& [offset, count] : displacements_) {
    if (offset != std::pair(0, 0) && count >= kLeastInspections && 2 * count > inspections_) return offset;
  }
  return std::nullopt;
}

}  // namespace lockstep::video
