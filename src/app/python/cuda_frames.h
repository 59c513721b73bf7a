// Pictures from arrays in the memory of a CUDA device.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/python/arrays.h"
#include "capi/frame_copier.h"

namespace lockstep::python {

class CudaFrames {
 public:
  CudaFrames(const DeviceHandle& device, const Format& format, int planes);

  // Copies within the device, after the work on its default stream, and waits. Messages call the frame
  // `index`.
  std::vector<Picture> copy(std::span<const ArrayVideo* const> videos, int64_t frame, uint32_t index);

 private:
  capi::DeviceFrame locate(const ArrayVideo& video, int64_t frame) const;

  int gpu_;
  int planes_;
  capi::FrameCopier copier_;
};

}  // namespace lockstep::python
