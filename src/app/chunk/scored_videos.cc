#include "app/chunk/scored_videos.h"

#include <algorithm>
#include <filesystem>

#include "app/chunk/digests.h"
#include "video/read/variants.h"

namespace lockstep::chunk {
namespace {

// An image pattern names no file itself, so its first image stands for it.
std::string digest_of_video(const std::string& path, const video::InputSettings& input) {
  const std::string own = digest_of_file(path);
  return own.empty() ? digest_of_file(video::files_of(path, input).at(0)) : own;
}

// Returns the video's path, or nothing if the video is gone or has changed.
std::string find_again(const Video& video, const video::InputSettings& input) {
  for (const std::string& path : {video.location, video.info.path}) {
    if (!video.digest.empty() && digest_of_video(path, input) == video.digest) return path;
  }
  return "";
}

}  // namespace

ScoredVideos ScoredVideos::of(const job::Job& job) {
  ScoredVideos scored{job.settings().input, job.settings().colours};
  std::string& root = scored.input.playlist_root;
  if (!root.empty()) root = std::filesystem::absolute(root).string();
  const auto add = [&](const video::SourceInfo& info) {
    Video& video = scored.videos.emplace_back(Video{info});
    if (info.in_memory() || !info.seekable) return;
    video.location = std::filesystem::absolute(info.path).string();
    video.digest = digest_of_video(info.path, scored.input);
  };
  add(job.reference());
  for (const job::Rendition& rendition : job.renditions()) add(rendition.video);
  return scored;
}

job::Replay ScoredVideos::replay(std::span<const job::Rendition> renditions,
                                 std::span<const size_t> indices) const {
  job::Settings settings{.input = input, .colours = colours};
  settings.input.distorted.clear();
  settings.input.stream_reference = videos.front().info.stream;
  settings.input.hardware_decoding = video::HardwareDecoding::kOff;
  // The videos were checked when they were scored. Only an older chunk, which has no match but was made with
  // --align, must be aligned again.
  settings.input.as_is = true;
  std::vector<int> streams;
  std::vector<std::optional<size_t>> places(indices.size());
  try {
    settings.input.reference = find_again(videos.front(), input);
    for (size_t i = 0; i < indices.size(); ++i) {
      const Video& video = videos.at(indices[i] + 1);
      const std::string path = find_again(video, input);
      if (path.empty()) continue;
      places[i] = streams.size();
      streams.push_back(video.info.stream);
      settings.input.distorted.push_back(path);
      std::optional<video::Match>& known = settings.known_matches.emplace_back();
      if (renditions[i].match.frames.size() >= renditions[i].frames) {
        known = renditions[i].match;
        known->complete = true;
      }
      settings.input.as_is &= known || !input.align;
    }
    if (settings.input.reference.empty() || streams.empty()) return {};
    // One setting serves all renditions. If their streams differ, each was chosen automatically and will be
    // again.
    if (std::ranges::count(streams, streams.front()) == std::ssize(streams))
      settings.input.stream_distorted = streams.front();
    auto job = std::make_unique<job::Job>(std::move(settings));
    if (!std::ranges::equal(job->renditions(), streams, {},
                            [](const job::Rendition& found) { return found.video.stream; }))
      return {};
    return {std::move(job), std::move(places)};
  } catch (const Error&) {
    // A playlist may have lost its segments, and the scores are valid without the pictures.
    return {};
  }
}

}  // namespace lockstep::chunk
