// Reads frames before they are asked for, in bounded memory. They come filled, and with their thumbnails.
#pragma once

#include <cstddef>
#include <memory>

#include "video/read/source.h"

namespace lockstep::video {

enum class Overlap {
  kNone,     // all happens on the calling thread
  kFills,    // the fills run side by side on other threads
  kReading,  // one other thread does everything
};

// Thumbnails are of the pictures as they are scored, so only the last stage makes them.
enum class Place { kBeforeConversion, kLast };

// A frame's messages and errors come with that frame, so those beyond the last one used stay unheard.
std::unique_ptr<Source> read_ahead(std::unique_ptr<Source> source, Overlap overlap, size_t frames,
                                   Place place);

}  // namespace lockstep::video
