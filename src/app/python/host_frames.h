// Makes pictures from arrays in host memory.
#pragma once

#include <cstdint>

#include "app/python/arrays.h"
#include "lockstep/picture.h"

namespace lockstep::python {

// Returns a picture that shares the array's memory, or an empty one unless each row is contiguous. The array
// must outlive the picture.
Picture borrow_frame(const ArrayVideo& video, int64_t frame, int planes);

Picture copy_frame(const ArrayVideo& video, int64_t frame, const PicturePool& pool);

// Throws a UsageError if a sample exceeds the bit depth. `index` is the frame's number in the message.
void check_samples(const Picture& picture, int planes, const ArrayVideo& video, uint32_t index);

}  // namespace lockstep::python
