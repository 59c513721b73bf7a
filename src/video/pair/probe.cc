#include "video/pair/probe.h"

#include <algorithm>

#include "video/match/fields.h"
#include "video/pair/track.h"

namespace lockstep::video {
namespace {

Track open_unconverted(const VideoPair& videos, Side side, Deinterlacing deinterlacing) {
  Video& video = videos.video(side);
  const SourceInfo& info = video.info();
  const Recipe recipe{.deinterlacing = deinterlacing,
                      .format = info.format,
                      .range = std::max(info.colour.range, Range::kLimited),
                      .matrix = info.rgb ? "bt709" : "",
                      .scaler = "bicubic",
                      .filtered = deinterlacing != Deinterlacing::kNone,
                      .may_change = true};
  videos.inputs.catch_up_pipes();
  return {videos.inputs.serial_pipeline().open(video, recipe, {.chroma = false}), ignore_warning};
}

constexpr uint64_t kSamples = 5;

// If only the pairs after `near` can be reached, this returns extra places, since some may be blank.
std::vector<uint64_t> places_to_sample(const VideoPair& videos, const FrameMap& map, uint64_t near) {
  constexpr uint64_t kWorthDecoding = 120;
  constexpr uint64_t kLongestBlank = 4096;
  constexpr uint64_t kFirstStep = 4;
  constexpr uint64_t kLongestStep = 20;
  std::vector<uint64_t> places;
  const uint64_t pairs = map.endless() ? videos.expected_pairs().value_or(0) : map.size();
  if (videos.piped() || pairs == 0 || (pairs > kWorthDecoding && !videos.both_skip_by_seeking())) {
    const uint64_t reach =
        std::min({videos.window(Side::kReference), videos.window(Side::kDistorted), kLongestBlank});
    for (uint64_t step = 0; step < reach; step += std::min(step + kFirstStep, kLongestStep))
      places.push_back(near + step);
  } else {
    for (uint64_t i = 0; i < kSamples; ++i) places.push_back((2 * i + 1) * pairs / (2 * kSamples));
  }
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

}  // namespace

std::vector<PicturePair> sample_pairs(const VideoPair& videos, const FrameMap& map, uint64_t near) {
  const std::vector<uint64_t> places = places_to_sample(videos, map, near);
  Track reference = open_unconverted(videos, Side::kReference, videos.conversions.reference.deinterlacing);
  Track distorted = open_unconverted(videos, Side::kDistorted, videos.conversions.distorted.deinterlacing);
  std::vector<PicturePair> pairs;
  std::vector<PicturePair> blanks;
  for (const uint64_t place : places) {
    const std::optional<FramePair> pair = map.at(place);
    const Frame* ours = pair ? reference.at(pair->reference) : nullptr;
    const Frame* theirs = ours != nullptr ? distorted.at(pair->distorted) : nullptr;
    if (theirs == nullptr) break;
    const bool blank = is_flat(ours->picture) && is_flat(theirs->picture);
    if (blank && !blanks.empty()) continue;
    (blank ? blanks : pairs).push_back({ours->picture, theirs->picture});
    if (pairs.size() == kSamples) break;
  }
  return pairs.empty() ? blanks : pairs;
}

bool fills_window(const VideoPair& videos) {
  Track track = open_unconverted(videos, Side::kDistorted, videos.conversions.distorted.deinterlacing);
  return track.at(videos.start.distorted + videos.window(Side::kDistorted) - 1) != nullptr;
}

bool probe_pulldown(const VideoPair& videos, Side side) {
  constexpr uint64_t kMostFrames = 900;  // Titles and black may last half a minute.
  constexpr size_t kJudgeEvery = 30;
  // The probe gives up after this many frames with clear motion.
  constexpr size_t kEnoughMovingFrames = 3 * kJudgeEvery;
  constexpr double kClearMotion = 1;
  Track track = open_unconverted(videos, side, Deinterlacing::kNone);
  const uint64_t first = videos.skipped_frames(side, Deinterlacing::kNone);
  std::vector<FieldChange> changes;
  // An edit may break the cadence, so only the latest frames are judged.
  const auto latest_show_pulldown = [&] {
    return shows_pulldown(std::span(changes).last(std::min(changes.size(), 2 * kJudgeEvery)));
  };
  Picture before;
  size_t moving = 0;
  for (uint64_t frame = first; frame < first + std::min(kMostFrames, videos.window(side)); ++frame) {
    const Frame* now = track.at(frame);
    if (now == nullptr || moving >= kEnoughMovingFrames) break;
    if (before)
      moving += changes.emplace_back(FieldChange::between(before, now->picture)).top > kClearMotion ? 1 : 0;
    if (!changes.empty() && changes.size() % kJudgeEvery == 0 && latest_show_pulldown()) return true;
    before = now->picture;
  }
  return latest_show_pulldown();
}

}  // namespace lockstep::video
