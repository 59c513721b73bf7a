// Chains the stages between a video and its converted frames.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "video/convert/recipe.h"
#include "video/read/read_ahead.h"
#include "video/read/settings.h"
#include "video/read/video.h"

namespace lockstep::video {

class Pipeline {
 public:
  // The threads are shared among that many videos. With fewer than two, it starts none. The settings must
  // outlive it.
  Pipeline(const InputSettings& settings, unsigned threads, size_t videos)
      : settings_(settings), threads_(threads), videos_(videos) {}

  // The source is started.
  std::unique_ptr<Source> open(Video& video, const Recipe& recipe, Destination destination) const;

  // For one of many sessions that read side by side, from any thread. It reads little ahead, since the others
  // keep the machine busy, and all share the GPU's memory.
  std::unique_ptr<Source> open_session(const Video& video, const Recipe& recipe,
                                       Destination destination) const;

  // One source for each recipe, while the video is read once. They must advance together, and all skip alike.
  std::vector<std::unique_ptr<Source>> open_shared(Video& video, std::span<const Recipe> recipes,
                                                   std::span<const Destination> destinations) const;

 private:
  enum class Upstream { kReads, kDecodesOrConverts, kIsShared };

  std::unique_ptr<Source> filter(std::unique_ptr<Source> source, const Recipe& recipe) const;
  std::unique_ptr<Source> convert(std::unique_ptr<Source> source, const Recipe& recipe,
                                  const Destination& destination, bool shared) const;
  std::unique_ptr<Source> overlap(std::unique_ptr<Source> source, Upstream upstream, Place place) const;

  const InputSettings& settings_;
  unsigned threads_;
  size_t videos_;
};

}  // namespace lockstep::video
