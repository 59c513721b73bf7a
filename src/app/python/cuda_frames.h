// Makes pictures from arrays in the memory of a CUDA device.
#pragma once

#include <cstdint>

#include "app/python/arrays.h"
#include "capi/frame_copier.h"

namespace lockstep::python {

// Returns the process's only handle for that GPU, so that frames and scoring share it.
DeviceHandle cuda_device(int index);

// Frees the memory that the CUDA devices have kept for later calls.
void empty_cache();

// Copies a frame after any work on the device's default stream, and waits for the copy. `index` is the
// frame's number in messages.
Picture copy_within_device(const ArrayVideo& video, int64_t frame, uint32_t index, int planes,
                           capi::FrameCopier& copier);

}  // namespace lockstep::python
