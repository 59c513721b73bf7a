// Adapts frames in a caller's memory, on the host or on a GPU, so that later stages can treat them like
// frames from a file.
#pragma once

#include <functional>
#include <memory>

#include "scale/rgb.h"
#include "video/convert/recipe.h"
#include "video/read/source.h"

namespace lockstep::video {

struct RgbFrame {
  scale::RgbSamples samples;
  // The device is null if the samples are in host memory.
  DeviceHandle device;
  // This keeps the samples alive, and may be empty if they outlive the job.
  Picture owner;

  // If set, this gets statistics of the samples each time they are converted, on any thread. It may throw.
  std::function<void(const scale::RgbCensus&)> judge;
};

// Converts RGB to YUV where the samples are, and copies a picture to the host unless it is on the
// destination's device. The rest of the recipe is left to later stages.
std::unique_ptr<Source> adopt_memory_frames(std::unique_ptr<Source> source, const Recipe& recipe);

}  // namespace lockstep::video
