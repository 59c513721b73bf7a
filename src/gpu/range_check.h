// Looks for samples above the depth's maximum in pictures that the host never sees, beside the metrics.
#pragma once

#include <cstdint>

#include "gpu/program.h"
#include "lockstep/format.h"

namespace lockstep::gpu {

class RangeCheck {
 public:
  // The format must have spare bits.
  RangeCheck(Resources& resources, const Format& format, int planes);

  void encode(const PictureView& picture, bool is_reference, Encoder& encoder) const;

  // Throws if one of the frame's pictures had such a sample.
  void judge(const Results& results, uint32_t frame) const;

 private:
  Format format_;
  int planes_;
  const Kernel& kernel_;
  Region found_;  // a word for the reference, and one for the distorted pictures
};

}  // namespace lockstep::gpu
