#include "video/match/defects.h"

#include <algorithm>
#include <cmath>

#include "video/match/messages.h"

namespace lockstep::video {
namespace {

// A distance of kAlikeDistance has this level, and each lower level stands for half the distance.
constexpr int kReplacedLevel = 13;
constexpr int kStaleLevel = kReplacedLevel - 8;

constexpr int kGreyChroma = 128;

int level_of(Marks marks) { return marks & kDistanceBits; }
bool is_replaced(Marks marks) { return level_of(marks) >= kReplacedLevel; }
bool stands_still(Marks marks) {
  return (marks & kHeld) != 0 || ((marks & kStill) != 0 && level_of(marks) >= kStaleLevel);
}

// Returns the root mean square of the chroma's distance from grey, in 8-bit levels.
double colourfulness(const ChromaThumbnails& chroma) {
  int32_t sum = 0;
  for (const Thumbnail& plane : chroma) {
    for (const int16_t level : plane)
      sum += static_cast<int16_t>(level - kGreyChroma) * static_cast<int16_t>(level - kGreyChroma);
  }
  return std::sqrt(sum / (2.0 * kThumbnailCells));
}

struct PairRange {
  size_t first = 0;
  size_t end = 0;
};

// Returns the ranges that begin where `starts` is true and last for as long as `goes_on` is true.
template <class Starts, class GoesOn>
std::vector<PairRange> ranges_of(std::span<const Marks> marks, Starts starts, GoesOn goes_on) {
  std::vector<PairRange> ranges;
  for (size_t i = 0; i < marks.size();) {
    const size_t first = i++;
    if (!starts(marks[first])) continue;
    while (i < marks.size() && goes_on(marks[i])) ++i;
    ranges.push_back({first, i});
  }
  return ranges;
}

std::vector<PairRange> freezes(std::span<const Marks> marks) {
  std::vector<PairRange> joined;
  const auto starts = [](Marks pair) { return (pair & kHeld) != 0; };
  for (const PairRange& range : ranges_of(marks, starts, stands_still)) {
    // A key frame within a freeze codes the same picture anew, and so changes it a little.
    const bool continues = !joined.empty() && joined.back().end + 1 == range.first &&
                           level_of(marks[range.first - 1]) + 1 >= level_of(marks[range.first - 2]);
    (continues ? joined.back() : joined.emplace_back(range)).end = range.end;
  }
  // An encoder that lacks bits also repeats pictures, but it is far from the reference before and after as
  // well. Only a range whose neighbours are much closer is a freeze.
  std::erase_if(joined, [&](const PairRange& range) {
    constexpr size_t kShortest = 3;
    constexpr int kFarCloser = 3;
    const int farthest = level_of(marks[range.end - 1]);
    const auto is_far_closer = [&](size_t pair) {
      return pair >= marks.size() || level_of(marks[pair]) + kFarCloser <= farthest;
    };
    return range.end - range.first < kShortest || farthest < kStaleLevel || !is_far_closer(range.first - 1) ||
           !is_far_closer(range.end);
  });
  return joined;
}

}  // namespace

Marks mark_luma(const Fit& fit) {
  constexpr double kStillShare = 0.1;
  constexpr double kNoiseEnergy = 10 * kStillEnergy;
  // This keeps the logarithm of a distance of zero defined.
  constexpr double kTiny = 1e-9;
  auto marks = static_cast<Marks>(
      std::clamp(std::ilogb(fit.distance / kAlikeDistance + kTiny) + kReplacedLevel, 0, int{kDistanceBits}));
  if (fit.distorted_change < kStillShare * fit.reference_change && fit.reference_change > kNoiseEnergy)
    marks |= kHeld;
  if (fit.distorted_change < kStillEnergy) marks |= kStill;
  return marks;
}

bool is_suspect(Marks marks) { return is_replaced(marks) || stands_still(marks); }

Marks mark_chroma(const ColourSample& reference, const ColourSample& distorted) {
  constexpr double kVisible = 3;
  constexpr double kGrey = 0.5;
  if (colourfulness(distorted.chroma) >= kGrey) return kColourSeen;
  // Grey proves nothing if the reference is grey too, or if the whole picture has faded out.
  const auto contrast = [](const Thumbnail& luma) { return std::ranges::max(luma) - std::ranges::min(luma); };
  const bool lost =
      colourfulness(reference.chroma) > kVisible && 2 * contrast(distorted.luma) > contrast(reference.luma);
  return lost ? kColourSeen | kColourLost : 0;
}

std::vector<Finding> find_defects(std::span<const Marks> marks, const FrameMap& map,
                                  std::span<const double> times, const std::string& path) {
  const auto span_of = [&](const PairRange& range) {
    const uint64_t first = map.at(range.first).value().distorted;
    FrameSpan span{first, map.at(range.end - 1).value().distorted + 1 - first};
    if (times.size() < marks.size()) return span;
    const size_t last = range.end - 1;
    span.start = times[range.first];
    span.end = range.end < times.size() ? times[range.end] : 2 * times[last] - times[last > 0 ? last - 1 : 0];
    return span;
  };
  std::vector<Finding> findings;
  std::vector<Marks> others(marks.begin(), marks.end());
  for (const PairRange& range : freezes(marks)) {
    const FrameSpan span = span_of(range);
    findings.push_back({diagnose(kFrozen, path, span.describe()), Side::kDistorted, span});
    // The end of a long freeze is far from the reference, and must not also be listed as replaced frames.
    std::fill(others.begin() + static_cast<ptrdiff_t>(range.first),
              others.begin() + static_cast<ptrdiff_t>(range.end), 0);
  }
  for (const PairRange& range : ranges_of(others, is_replaced, is_replaced)) {
    const FrameSpan span = span_of(range);
    findings.push_back({diagnose(kFramesReplaced, path, span.describe()), Side::kDistorted, span});
  }
  const auto lost = [](Marks pair) { return (pair & kColourLost) != 0 && !is_replaced(pair); };
  const auto not_regained = [](Marks pair) { return (pair & (kColourSeen | kColourLost)) != kColourSeen; };
  for (const PairRange& range : ranges_of(marks, lost, not_regained)) {
    const FrameSpan span = span_of(range);
    findings.push_back({diagnose(kLostColour, path, span.describe()), Side::kDistorted, span});
  }
  return findings;
}

}  // namespace lockstep::video
