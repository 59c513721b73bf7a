// Pictures from arrays in host memory.
#pragma once

#include <cstdint>

#include "app/python/arrays.h"
#include "lockstep/picture.h"

namespace lockstep::python {

// Empty unless the samples of each row lie side by side. The array must outlive the picture.
Picture borrow_frame(const ArrayVideo& video, int64_t frame, int planes);

Picture copy_frame(const ArrayVideo& video, int64_t frame, const PicturePool& pool);

// Throws a UsageError if a sample is beyond the depth. The message calls the frame `index`.
void check_samples(const Picture& picture, int planes, const ArrayVideo& video, uint32_t index);

}  // namespace lockstep::python
