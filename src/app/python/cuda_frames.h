// Pictures from arrays in the memory of a CUDA device.
#pragma once

#include <cstdint>

#include "app/python/arrays.h"
#include "capi/frame_copier.h"

namespace lockstep::python {

class CudaFrames {
 public:
  CudaFrames(const DeviceHandle& device, const Format& format, int planes);

  // Copies within the device, after the work on its default stream, and waits. Messages call the frame
  // `index`.
  Picture copy(const ArrayVideo& video, int64_t frame, uint32_t index);

  // Where the first planes of that frame lie.
  capi::DeviceFrame locate(const ArrayVideo& video, int64_t frame, int planes) const;

 private:
  int gpu_;
  int planes_;
  capi::FrameCopier copier_;
};

}  // namespace lockstep::python
