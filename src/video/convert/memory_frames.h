// Makes the frames that lie in a caller's memory, on the host or on a GPU, like those that come from a file.
#pragma once

#include <functional>
#include <memory>

#include "scale/rgb.h"
#include "video/convert/recipe.h"
#include "video/read/source.h"

namespace lockstep::video {

struct RgbFrame {
  scale::RgbSamples samples;
  DeviceHandle device;  // Null if they lie on the host.
  Picture owner;        // It holds them, unless they outlive the job.

  // If set, it hears what they were like whenever they are converted, on any thread. It may throw.
  std::function<void(const scale::RgbCensus&)> judge;
};

// Converts RGB where it lies, and brings a picture to the host unless it lies on the destination's device.
// The rest of the recipe is left to later stages.
std::unique_ptr<Source> adopt_memory_frames(std::unique_ptr<Source> source, const Recipe& recipe);

}  // namespace lockstep::video
