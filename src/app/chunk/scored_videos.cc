#include "app/chunk/scored_videos.h"

#include <filesystem>

#include "app/chunk/digests.h"
#include "video/read/variants.h"

namespace lockstep::chunk {
namespace {

// A pattern of images names no file itself, so its first image stands for it.
std::string digest_of_video(const std::string& path, const video::InputSettings& input) {
  const std::string own = digest_of_file(path);
  return own.empty() ? digest_of_file(video::files_of(path, input).at(0)) : own;
}

// Empty if it is gone or has changed.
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

bool ScoredVideos::fetch(size_t rendition, const video::Match& match, std::span<const uint32_t> frames,
                         const job::PairVisitor& visit) const {
  const Video& distorted = videos.at(rendition + 1);
  job::Settings settings{.input = input, .colours = colours};
  settings.input.stream_reference = videos.front().info.stream;
  settings.input.stream_distorted = distorted.info.stream;
  settings.input.hardware_decoding = video::HardwareDecoding::kOff;
  // The pictures have been accepted already. Only an older chunk that was aligned must be aligned again.
  settings.input.as_is = match.complete || !input.align;
  if (match.complete) settings.known_matches = {match};
  try {
    settings.input.reference = find_again(videos.front(), input);
    settings.input.distorted = {find_again(distorted, input)};
    if (settings.input.reference.empty() || settings.input.distorted.front().empty()) return false;
    return job::Job(std::move(settings)).fetch(0, frames, visit);
  } catch (const Error&) {
    // A playlist may have lost its segments, and the scores stand without the pictures.
    return false;
  }
}

}  // namespace lockstep::chunk
