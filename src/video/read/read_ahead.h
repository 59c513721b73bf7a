// Reads frames before they are asked for, in bounded memory. The frames come with their fills already run,
// and with their thumbnails.
#pragma once

#include <cstddef>
#include <memory>

#include "video/read/source.h"

namespace lockstep::video {

enum class Overlap {
  // Everything happens on the calling thread.
  kNone,
  // The frames' fills run in parallel on other threads.
  kFills,
  // One other thread both reads and fills the frames.
  kReading,
};

// Thumbnails show the pictures as they are scored, so only the last stage makes them.
enum class Place { kBeforeConversion, kLast };

// A frame's diagnostics and errors are delivered with that frame, so nothing is reported about frames that
// were read ahead but never used.
std::unique_ptr<Source> read_ahead(std::unique_ptr<Source> source, Overlap overlap, size_t frames,
                                   Place place);

}  // namespace lockstep::video
