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
  // The threads are shared among `videos` videos, and none is started if there are fewer than two threads.
  // `settings` must outlive the pipeline.
  Pipeline(const InputSettings& settings, unsigned threads, size_t videos)
      : settings_(settings), threads_(threads), videos_(videos) {}

  // Returns a source that has already been started.
  std::unique_ptr<Source> open(Video& video, const Recipe& recipe, Destination destination) const;

  // Opens a source for one of several parallel sessions, and may be called from any thread. The source reads
  // little ahead, since the other sessions keep the machine busy and all share the GPU's memory.
  std::unique_ptr<Source> open_session(const Video& video, const Recipe& recipe,
                                       Destination destination) const;

  // Returns one source for each recipe, while the video is read only once. The sources must advance together,
  // and all must skip the same frames.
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
