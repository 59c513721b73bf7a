// Pictures from arrays in the memory of a CUDA device.
#pragma once

#include <cstdint>

#include "app/python/arrays.h"
#include "capi/frame_copier.h"

namespace lockstep::python {

// The one handle that the process has for that GPU, so that frames and scoring share it.
DeviceHandle cuda_device(int index);

// Frees the memory that those devices keep for later calls.
void empty_cache();

// It follows the work on the device's default stream, and waits. Messages call the frame `index`.
Picture copy_within_device(const ArrayVideo& video, int64_t frame, uint32_t index, int planes,
                           capi::FrameCopier& copier);

}  // namespace lockstep::python
