#include "app/chunk/recorder.h"

#include <algorithm>
#include <filesystem>

#include "app/chunk/digests.h"
#include "app/chunk/recipe.h"
#include "core/fail.h"
#include "engine/steps.h"

namespace lockstep::chunk {
namespace {

// The job reads one pair more than the range has. That tells whether the clip goes on, and what the next
// chunk must start with.
job::Settings narrowed(job::Settings settings, const Range& range) {
  range.check();
  const uint32_t limit = settings.input.max_pairs;
  if (limit != 0 && range.first >= limit)
    fail("the range starts at frame {}, but only {} are asked for", range.first, limit);
  if (range.end) settings.input.pause_at = *range.end + 1;  // wraps to 0, which is all
  settings.chunk_start = range.first;
  return settings;
}

Video describe(const video::SourceInfo& info) {
  return {info, std::filesystem::absolute(info.path), digest_of_file(info.path)};
}

}  // namespace

Recorder::Recorder(const job::Settings& settings, const Range& range, job::Hooks hooks)
    : range_(range),
      job_(narrowed(settings, range), std::move(hooks)),
      chunk_{.program = version(),
             .first = range.first,
             .input = job_.settings().input,
             .reference = describe(job_.reference())} {
  chunk_.input.pause_at = 0;
  if (!settings.input.playlist_root.empty())
    chunk_.playlist_root = std::filesystem::absolute(settings.input.playlist_root);
  for (const job::Rendition& rendition : job_.renditions()) {
    const Track& track =
        chunk_.tracks.emplace_back(Track{describe(rendition.video), recipe_of(settings, rendition)});
    const Plan& layout = layouts_.emplace_back(plan_of(track.recipe));
    if (layout.steps().measurements.size() != rendition.plan->steps().measurements.size()) {
      fail("a chunk cannot have one metric on two back ends; choose one with --backend");
    }
  }
}

// A ladder's plan has the sums of several videos, pass by pass.
void Recorder::add_sums(size_t rendition, int video, std::span<const std::byte> sums) {
  const Plan::Steps& from = job_.renditions()[rendition].plan->steps();
  const Plan::Steps& to = layouts_[rendition].steps();
  Track& track = chunk_.tracks[rendition];
  track.sums.resize(++track.frames * to.sums_bytes);
  auto* frame = reinterpret_cast<std::byte*>(track.sums.data()) + track.sums.size() - to.sums_bytes;
  for (size_t i = 0; i < to.measurements.size(); ++i) {
    const size_t offset = from.measurements[i].offset + from.measurements[i].pass->sums_offset(video, 0);
    std::ranges::copy(sums.subspan(offset, to.measurements[i].pass->sums_bytes()),
                      frame + to.measurements[i].offset);
  }
}

Chunk Recorder::run(job::Observer observer) {
  observer.on_pair = [&](size_t rendition, uint32_t frame, const Picture& reference,
                         const Picture& distorted) {
    Track& track = chunk_.tracks[rendition];
    if (frame == range_.first) track.first_pair = digest_of_pair(reference, distorted);
    if (frame == range_.end) track.next_pair = digest_of_pair(reference, distorted);
  };
  observer.on_sums = [&](size_t rendition, uint32_t frame, int video, std::span<const std::byte> sums) {
    if (frame != range_.end) add_sums(rendition, video, sums);
  };
  const job::Outcome outcome = job_.run(observer);
  if (outcome.stopped) fail(std::errc::operation_canceled, "the chunk was stopped before its end");
  if (std::ranges::all_of(chunk_.tracks, [](const Track& track) { return track.frames == 0; })) {
    fail("the clip ends before frame {}, where the range starts", range_.first);
  }
  chunk_.seconds = outcome.seconds;

  for (size_t i = 0; i < chunk_.tracks.size(); ++i) {
    const job::Rendition& rendition = job_.renditions()[i];
    Track& track = chunk_.tracks[i];
    track.colour = rendition.colour;
    track.model_labels = rendition.model_labels;
    track.placements = rendition.placements;
    track.feature_columns = rendition.feature_columns;
    track.diagnostics = rendition.diagnostics;
    track.bitrate = rendition.bitrate;
    track.times = rendition.times;
    if (!track.times.empty()) track.times.resize(track.frames);
  }
  return std::move(chunk_);
}

}  // namespace lockstep::chunk
