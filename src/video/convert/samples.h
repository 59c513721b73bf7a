// Loops over runs of samples.
#pragma once

#include <cstdint>
#include <span>

namespace lockstep::video {

// out[i] = in[i] << shift | in[i] >> repeat_shift
void widen_row(std::span<const uint8_t> in, int shift, int repeat_shift, uint16_t* out);
void widen_row(std::span<const uint16_t> in, int shift, int repeat_shift, uint16_t* out);

}  // namespace lockstep::video
