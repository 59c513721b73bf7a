#include "video/convert/samples.h"

namespace lockstep::video {
namespace {

template <class Sample>
void widen_samples(std::span<const Sample> in, int shift, int repeat_shift, uint16_t* out) {
  for (const Sample sample : in) *out++ = static_cast<uint16_t>(sample << shift | sample >> repeat_shift);
}

}  // namespace

void widen_row(std::span<const uint8_t> in, int shift, int repeat_shift, uint16_t* out) {
  widen_samples(in, shift, repeat_shift, out);
}

void widen_row(std::span<const uint16_t> in, int shift, int repeat_shift, uint16_t* out) {
  widen_samples(in, shift, repeat_shift, out);
}

}  // namespace lockstep::video
