// Turns frames as decoders leave them in device memory, such as NV12 and P010, into planar pictures with
// their samples in the low bits.
#pragma once

#include <array>
#include <cstdint>

#include "gpu/device.h"
#include "kernels/repack.h"
#include "lockstep/picture.h"

namespace lockstep::gpu {

// Where the samples of Y, U or V lie. NV12's V starts one sample after its U, and both have a step of 2.
struct Component {
  Address first = 0;
  // The pitch is in bytes, and the step in samples.
  int pitch = 0;
  int step = 1;
};

// Describes the planes of a picture that lies in device memory.
std::array<Component, 3> components_of(const Picture& picture);

// Where a sample lies in its byte or 16-bit word. The other bits are dropped.
struct SampleBits {
  // P010 has a shift of 6.
  int shift = 0;

  // If a word has one of these bits, the 32-bit value at `strays` is set to 1.
  uint32_t stray_bits = 0;
  Address strays = 0;
};

class Repacker {
 public:
  Repacker(Device& device, const Format& format);

  // Returns a dispatch of stage 0 that fills one plane of `to`, which must come from a device pool of this
  // format.
  Dispatch dispatch(const Component& from, const SampleBits& bits, const Picture& to, int plane) const;

 private:
  const Kernel& kernel_;
};

// These serve a back end's own kernel that includes repack_words.kernel, to read images that have no address.
std::string_view repack_variant(const Format& format);
Groups repack_groups(const Format& format, int plane);
kernels::repack::Words repack_words(const SampleBits& bits, const Picture& to, int plane);

}  // namespace lockstep::gpu
