// Copies frames that lie in a GPU's memory, in a decoder's layout, into pictures of that GPU.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "gpu/repack.h"
#include "gpu/stray_check.h"

namespace lockstep::capi {

struct DeviceFrame {
  // The components are Y, U and V.
  std::array<gpu::Component, 3> components;
  unsigned shift = 0;
  // This has the meaning of Picture::has_odd_chroma().
  bool odd_chroma = false;
};

class FrameCopier {
 public:
  FrameCopier(const DeviceHandle& device, const Format& format, int planes);

  // The reference comes first. The call waits for the copies, so the frames are free when it returns.
  std::array<Picture, 2> copy(const std::array<DeviceFrame, 2>& frames, uint32_t index);

  // Copies any number of frames. The caller must know that their layouts lie within their memory and are
  // under 2 GiB.
  std::vector<Picture> copy_unchecked(std::span<const DeviceFrame> frames, uint32_t index);

  bool fits(const Format& format, int planes) const {
    return pool_.format() == format && pool_.planes() == planes;
  }

 private:
  void check(const DeviceFrame& frame) const;

  PicturePool pool_;
  gpu::Repacker repacker_;
  gpu::StrayCheck strays_;
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::capi
