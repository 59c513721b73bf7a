// Looks for samples above the depth's maximum in pictures that the host never sees. It runs on the GPU beside
// the metrics.
#pragma once

#include <cstdint>

#include "gpu/program.h"
#include "lockstep/format.h"

namespace lockstep::gpu {

class RangeCheck {
 public:
  // The format's depth must be 9 to 15 bits.
  RangeCheck(Resources& resources, const Format& format, int planes);

  void encode(const PictureView& picture, bool is_reference, Encoder& encoder) const;

  // Throws if one of the frame's pictures had a sample out of range.
  void throw_if_found(const Results& results, uint32_t frame) const;

 private:
  Format format_;
  int planes_;
  const Kernel& kernel_;
  // Holds one flag for the reference, and one for all distorted pictures.
  Region found_;
};

}  // namespace lockstep::gpu
