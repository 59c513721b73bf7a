// The float metrics work on the scale of 8 bits, whatever the depth.
#pragma once

namespace lockstep {

// Returns the factor that brings a sample to the 8-bit scale. It is a power of two, so the product is exact.
constexpr float sample_unit(int depth) { return 1.0F / static_cast<float>(1 << (depth - 8)); }

}  // namespace lockstep
