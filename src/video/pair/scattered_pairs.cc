#include "video/pair/scattered_pairs.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "video/pair/track.h"

namespace lockstep::video {
namespace {

// Describes one pass over a video: its conversion, and where to store each wanted frame.
struct Wanted {
  Recipe recipe;
  std::multimap<uint64_t, Picture*> frames;
};

void want(std::vector<Wanted>& readings, const Recipe& recipe, uint64_t frame, Picture& place) {
  auto reading = std::ranges::find(readings, recipe, &Wanted::recipe);
  if (reading == readings.end()) reading = readings.insert(reading, {recipe});
  reading->frames.emplace(frame, &place);
}

std::optional<FramePair> frames_of(Matcher& matcher, const PairChoice& choice) {
  const VideoPair& videos = matcher.videos(choice.rendition);
  if (videos.piped()) return std::nullopt;
  if (!videos.match.complete) matcher.anticipate(choice.rendition, {.starts_late = true}, {});
  while (!videos.match.complete && !videos.match.frames.at(choice.frame))
    matcher.extend_map(choice.rendition, choice.frame, {});
  return videos.match.frames.at(choice.frame);
}

}  // namespace

std::vector<PicturePair> read_scattered_pairs(Matcher& matcher, std::span<const PairChoice> choices) {
  Inputs& inputs = matcher.inputs();
  std::vector<PicturePair> pairs(choices.size());
  std::vector<std::vector<Wanted>> by_video(inputs.videos().size());
  for (size_t i = 0; i < choices.size(); ++i) {
    const std::optional<FramePair> frames = frames_of(matcher, choices[i]);
    if (!frames) continue;
    const Conversions& conversions = matcher.videos(choices[i].rendition).conversions;
    want(by_video.front(), conversions.reference, frames->reference, pairs[i].reference);
    want(by_video[1 + choices[i].rendition], conversions.distorted, frames->distorted, pairs[i].distorted);
  }
  for_each_in_parallel(by_video.size(), inputs.threads(), [&](size_t video) {
    for (const Wanted& wanted : by_video[video]) {
      Track track(inputs.serial_pipeline().open(inputs.videos()[video], wanted.recipe, {}), ignore_warning);
      for (const auto& [number, place] : wanted.frames) {
        if (const Frame* frame = track.at(number)) *place = frame->picture;
      }
    }
  });
  return pairs;
}

}  // namespace lockstep::video
