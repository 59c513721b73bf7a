#include "chunk/count.h"

#include <algorithm>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "input/pair_reader.h"

namespace lockstep::chunk {
namespace {

void require_seekable(const input::SourceInfo& video) {
  if (!video.seekable)
    fail("the frames of \"{}\" cannot be counted, since it can be read only once", video.path);
}

// Decides each rendition's conversions, and gives the pairs that the headers promise for the longest.
std::optional<uint64_t> match_all(input::Inputs& inputs, size_t renditions) {
  std::optional<uint64_t> estimate;
  for (size_t i = 0; i < renditions; ++i) {
    inputs.match(i);
    estimate = std::max(estimate, inputs.expected_pairs(i));
  }
  return estimate;
}

uint64_t count_ranges(uint64_t length, uint32_t frames) { return (length + frames / 2) / frames; }

// Headers alone settle it for a short clip.
bool worth_dividing(const input::InputSettings& settings, uint32_t frames) {
  input::Inputs inputs(settings, std::vector<input::Voice>(settings.distorted.size()), 0);
  const std::optional<uint64_t> estimate = match_all(inputs, settings.distorted.size());
  return (!estimate || count_ranges(*estimate, frames) > 1) && inputs.pairs_can_be_sought();
}

}  // namespace

// Headers only estimate, so it reads from a little before the estimate to the end, and from earlier if the
// clip has ended by then.
uint32_t count_frames(const input::InputSettings& settings) {
  const size_t renditions = settings.distorted.size();
  for (uint64_t margin = 16;; margin *= 8) {
    input::Inputs inputs(settings, std::vector<input::Voice>(renditions), usable_cores());
    require_seekable(inputs.reference());
    std::vector<input::Group> groups;
    for (size_t i = 0; i < renditions; ++i) {
      require_seekable(inputs.distorted(i));
      groups.push_back({{i}});
    }
    const uint64_t estimate = match_all(inputs, renditions).value_or(0);
    const auto start = static_cast<uint32_t>(estimate - std::min(estimate, margin));
    input::PairReader reader(inputs, groups, start);
    uint32_t count = 0;
    while (const std::optional<input::Pairs> pairs = reader.next()) {
      if (pairs->reference) count = std::max(count, pairs->index + 1);
    }
    if (count > 0 || start == 0) return count;
  }
}

std::vector<Range> divide(const input::InputSettings& settings, uint32_t frames) {
  if (frames == 0) fail("a chunk needs at least one frame");
  std::vector<Range> ranges(1);
  if (!worth_dividing(settings, frames)) return ranges;
  const uint64_t length = count_frames(settings);
  const uint64_t count = count_ranges(length, frames);
  for (uint64_t i = 1; i < count; ++i) {
    const auto cut = static_cast<uint32_t>(length * i / count);
    ranges.back().end = cut;
    ranges.push_back({.first = cut});
  }
  return ranges;
}

}  // namespace lockstep::chunk
