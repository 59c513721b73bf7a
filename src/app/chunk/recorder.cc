#include "app/chunk/recorder.h"

#include <algorithm>
#include <filesystem>

#include "app/chunk/digests.h"
#include "app/chunk/files.h"
#include "app/chunk/recipe.h"
#include "core/fail.h"
#include "engine/steps.h"
#include "video/read/variants.h"

namespace lockstep::chunk {
namespace {

constexpr Message kForeignMatch{
    Severity::kError, "match_of_other_videos",
    R"(--match_from: "{chunk}" was made with {difference}; name a chunk of these videos and flags, or leave it out)"};
constexpr Message kRangeAfterEnd{
    Severity::kError, "range_after_end",
    "the clip ends before frame {first}, where the range starts; leave this range out of the merge"};

std::vector<std::optional<video::Match>> matches_from(const std::string& path,
                                                      const video::InputSettings& given) {
  const Chunk chunk = load(path);
  video::InputSettings input = video::expand_variants(given);
  input.keep_colours = chunk.input.keep_colours;
  const std::string setting = differing_setting(input, chunk.input);
  if (!setting.empty()) fail(kForeignMatch, path, "another " + setting);
  if (chunk.tracks.size() != input.distorted.size() ||
      chunk.reference.digest != digest_of_file(input.reference))
    fail(kForeignMatch, path, "other videos");
  std::vector<std::optional<video::Match>> matches;
  for (const Track& track : chunk.tracks) {
    if (track.video.digest != digest_of_file(input.distorted[matches.size()]))
      fail(kForeignMatch, path, "other videos");
    if (!track.match) fail(kForeignMatch, path, "an earlier version");
    // The match counts as complete only if that chunk indexed the whole videos, since otherwise it checked
    // only its own pairs.
    matches.push_back(track.match);
    matches.back()->complete &= track.match->indexed;
  }
  return matches;
}

// Limits the settings to the range and one more pair. The extra pair shows whether the clip goes on, and what
// the next chunk must start with.
job::Settings narrowed(job::Settings settings, const Range& range) {
  range.check();
  const uint32_t limit = settings.input.limit.frames;
  if (limit != 0 && range.first >= limit)
    fail("the range starts at frame {}, but only {} are asked for", range.first, limit);
  // The largest end wraps around to 0, which means no limit.
  if (range.end) settings.input.pause_at = *range.end + 1;
  settings.chunk_start = range.first;
  if (!settings.match_from.empty())
    settings.known_matches = matches_from(std::exchange(settings.match_from, ""), settings.input);
  return settings;
}

Video describe(const video::SourceInfo& info) {
  return {info, std::filesystem::absolute(info.path).string(), digest_of_file(info.path)};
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
    chunk_.playlist_root = std::filesystem::absolute(settings.input.playlist_root).string();
  for (const job::Rendition& rendition : job_.renditions()) {
    const Track& track =
        chunk_.tracks.emplace_back(Track{describe(rendition.video), recipe_of(settings, rendition)});
    const Plan layout = plan_of(track.recipe);
    if (layout.steps().measurements.size() != rendition.plan->steps().measurements.size()) {
      fail("a chunk cannot have one metric on two back ends; choose one with --backend");
    }
  }
}

Chunk Recorder::run(job::Observer observer) {
  observer.on_pair = [&](size_t rendition, uint32_t frame, const Picture& reference,
                         const Picture& distorted) {
    Track& track = chunk_.tracks[rendition];
    if (frame == range_.first) track.first_pair = digest_of_pair(reference, distorted);
    if (frame == range_.end) track.next_pair = digest_of_pair(reference, distorted);
  };
  observer.needs_pictures = {range_.first, range_.end.value_or(range_.first)};
  const job::Outcome outcome = job_.run(observer);
  if (outcome.stopped) fail(std::errc::operation_canceled, "the chunk was stopped before its end");
  chunk_.seconds = outcome.seconds;

  for (size_t i = 0; i < chunk_.tracks.size(); ++i) {
    const job::Rendition& rendition = job_.renditions()[i];
    Track& track = chunk_.tracks[i];
    track.recipe = recipe_of(job_.settings(), rendition);
    track.match = rendition.match;
    const uint32_t end = std::min(rendition.frames, range_.end.value_or(UINT32_MAX));
    track.frames = end - std::min(end, range_.first);
    // A pair that was seen there may have gone with a revision of the match.
    if (rendition.frames <= end) track.next_pair.clear();
    const auto* sums = reinterpret_cast<const uint8_t*>(rendition.sums.data());
    track.sums.assign(sums, sums + track.frames * rendition.plan->steps().sums_bytes);
    track.marks = rendition.marks;
    track.marks.resize(track.frames);
    track.reference_changes = rendition.reference_changes;
    track.reference_changes.resize(std::min<size_t>(track.frames, track.reference_changes.size()));
    track.colour = rendition.colour;
    track.model_labels = rendition.model_labels;
    track.placements = rendition.placements;
    track.feature_columns = rendition.feature_columns;
    track.diagnostics = rendition.diagnostics;
    track.bitrate = rendition.bitrate;
    track.times = rendition.times;
    if (!track.times.empty()) track.times.resize(track.frames);
  }
  if (std::ranges::all_of(chunk_.tracks, [](const Track& track) { return track.frames == 0; }))
    fail(kRangeAfterEnd, range_.first);
  return std::move(chunk_);
}

}  // namespace lockstep::chunk
