#include "app/chunk/count.h"

#include <algorithm>

#include "app/job/job.h"
#include "core/fail.h"
#include "core/thread_pool.h"
#include "video/pair/pair_reader.h"

namespace lockstep::chunk {
namespace {

// The videos, as a job with these settings reads them. Its models decide how, since one may convert colours.
struct Clip {
  explicit Clip(job::Settings requested) {
    requested.input.hardware_decoding = video::HardwareDecoding::kOff;
    requested.threads = 0;
    const job::Job job(std::move(requested), {.open_backend = [](std::string_view) { return nullptr; }});
    settings = job.settings();
    if (!job.reference().seekable) pipe = job.reference().path;
    for (const job::Rendition& rendition : job.renditions()) {
      if (!rendition.video.seekable) pipe = rendition.video.path;
    }
  }

  video::Inputs open(unsigned threads) const {
    video::Inputs inputs(settings.input, std::vector<WarningSink>(renditions(), ignore_warning), threads);
    inputs.correct_transfers(settings.colours[0].transfer, settings.colours[1].transfer);
    return inputs;
  }

  size_t renditions() const { return settings.input.distorted.size(); }

  job::Settings settings;
  std::optional<std::string> pipe;  // a video that cannot be opened again
};

// Decides each rendition's conversions, and gives the pairs that the headers promise for the longest.
std::optional<uint64_t> match_all(video::Inputs& inputs, size_t renditions) {
  std::optional<uint64_t> estimate;
  for (size_t i = 0; i < renditions; ++i) {
    inputs.match(i);
    estimate = std::max(estimate, inputs.expected_pairs(i));
  }
  return estimate;
}

uint64_t count_ranges(uint64_t length, uint32_t frames) { return (length + frames / 2) / frames; }

// Headers alone settle it for a short clip.
bool worth_dividing(const Clip& clip, uint32_t frames) {
  video::Inputs inputs = clip.open(0);
  const std::optional<uint64_t> estimate = match_all(inputs, clip.renditions());
  return (!estimate || count_ranges(*estimate, frames) > 1) && inputs.pairs_can_be_sought();
}

// Headers only estimate, so it reads from a little before the estimate to the end, and from earlier if the
// clip has ended by then.
uint32_t count_frames(const Clip& clip) {
  if (clip.pipe) fail("the frames of \"{}\" cannot be counted, since it can be read only once", *clip.pipe);
  const size_t renditions = clip.renditions();
  for (uint64_t margin = 16;; margin *= 8) {
    video::Inputs inputs = clip.open(usable_cores());
    std::vector<video::Group> groups(renditions);
    for (size_t i = 0; i < renditions; ++i) groups[i] = {{i}};
    const uint64_t estimate = match_all(inputs, renditions).value_or(0);
    const auto start = static_cast<uint32_t>(estimate - std::min(estimate, margin));
    video::PairReader reader(inputs, groups, start);
    uint32_t count = 0;
    while (const std::optional<video::Pairs> pairs = reader.next()) {
      if (pairs->reference) count = std::max(count, pairs->index + 1);
    }
    if (count > 0 || start == 0) return count;
  }
}

}  // namespace

uint32_t count_frames(const job::Settings& settings) { return count_frames(Clip(settings)); }

std::vector<Range> divide(const job::Settings& settings, uint32_t frames) {
  if (frames == 0) fail("a chunk needs at least one frame");
  std::vector<Range> ranges(1);
  const Clip clip(settings);
  if (clip.pipe || !worth_dividing(clip, frames)) return ranges;
  const uint64_t length = count_frames(clip);
  const uint64_t count = count_ranges(length, frames);
  for (uint64_t i = 1; i < count; ++i) {
    const auto cut = static_cast<uint32_t>(length * i / count);
    ranges.back().end = cut;
    ranges.push_back({.first = cut});
  }
  return ranges;
}

}  // namespace lockstep::chunk
