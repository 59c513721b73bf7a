// The memory behind vmaf_picture_alloc. FFmpeg allocates two pictures a frame, and fresh pages would cost a
// fault each, so the process keeps a bounded stock of used blocks. Thread-safe.
#pragma once

#include "lockstep/picture.h"

namespace lockstep::capi {

Picture allocate_zeroed_picture(const Format& format);

// Shrinks the stock to what may stay while nothing is being scored.
void trim_picture_cache();

}  // namespace lockstep::capi
