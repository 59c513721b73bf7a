#include "app/chunk/count.h"

#include <algorithm>

#include "app/job/job.h"
#include "core/fail.h"

namespace lockstep::chunk {
namespace {

// Opens a job that reads the videos as these settings would. The models are kept, since one that converts
// colours affects how they are read.
job::Job open_job(job::Settings settings, std::optional<uint32_t> start) {
  settings.input.hardware_decoding = video::HardwareDecoding::kOff;
  settings.features.clear();
  for (job::ModelRequest& model : settings.models) model.overloads.clear();
  settings.match_from.clear();
  settings.chunk_start = start;
  return job::Job(std::move(settings), {.open_backend = [](std::string_view) { return nullptr; }});
}

// Returns the path of a video that cannot be opened again, if there is one.
std::optional<std::string> pipe_of(const job::Job& job) {
  for (const job::Rendition& rendition : job.renditions()) {
    if (!rendition.video.seekable) return rendition.video.path;
  }
  return job.reference().seekable ? std::nullopt : std::optional(job.reference().path);
}

// Returns the number of frames that the headers promise for the longest rendition.
std::optional<uint64_t> estimate_frames(const job::Job& job) {
  std::optional<uint64_t> estimate;
  for (size_t i = 0; i < job.renditions().size(); ++i) estimate = std::max(estimate, job.expected_pairs(i));
  return estimate;
}

struct Count {
  uint32_t frames = 0;
  // If true, no rendition has frames that are left out, missing or repeated before its end.
  bool in_order = true;
};

// Headers give only an estimate, so this reads from a little before the estimate to the end.
Count count_from(const job::Settings& settings, std::optional<uint64_t> estimate) {
  constexpr uint64_t kMargin = 32;
  job::Job job = open_job(settings, estimate.value_or(0) - std::min(estimate.value_or(0), kMargin));
  job.run();
  Count count;
  for (const job::Rendition& rendition : job.renditions()) {
    const video::Match& match = rendition.match;
    count.frames = std::max<uint32_t>(count.frames, match.frames.size());
    count.in_order &=
        match.frames.one_to_one() && std::ranges::none_of(match.findings, [&](const video::Finding& finding) {
          return finding.span.frames > 0 &&
                 finding.span.first < frame_of(match.frames.at(0).value(), finding.side);
        });
  }
  return count;
}

uint64_t count_ranges(uint64_t length, uint32_t frames) { return (length + frames / 2) / frames; }

}  // namespace

uint32_t count_frames(const job::Settings& settings) {
  const job::Job job = open_job(settings, std::nullopt);
  if (const auto pipe = pipe_of(job))
    fail("the frames of \"{}\" cannot be counted, since it can be read only once", *pipe);
  return count_from(settings, estimate_frames(job)).frames;
}

std::vector<Range> divide(const job::Settings& settings, uint32_t frames) {
  if (frames == 0) fail("a chunk needs at least one frame");
  std::vector<Range> ranges(1);
  const job::Job job = open_job(settings, std::nullopt);
  const std::optional<uint64_t> estimate = estimate_frames(job);
  // A clip that its headers show to be short needs no exact count.
  if (pipe_of(job) || (estimate && count_ranges(*estimate, frames) < 2) || !job.pairs_can_be_sought())
    return ranges;
  // Videos that are shifted against each other are not divided, since each chunk would index both again.
  const auto [length, in_order] = count_from(settings, estimate);
  const uint64_t count = in_order ? count_ranges(length, frames) : 1;
  for (uint64_t i = 1; i < count; ++i) {
    const auto cut = static_cast<uint32_t>(length * i / count);
    ranges.back().end = cut;
    ranges.push_back({.first = cut});
  }
  return ranges;
}

}  // namespace lockstep::chunk
