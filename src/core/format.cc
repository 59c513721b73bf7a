#include "lockstep/format.h"

#include <array>

#include "core/fail.h"

namespace lockstep {

void Format::check() const {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide) {
    fail("the size {}x{} is outside the limit of 1 to {} a side", width, height, kMaxSide);
  }
  if (int64_t{width} * height > kMaxSamples) {
    fail("the size {}x{} is above the limit of {} luma samples", width, height, kMaxSamples);
  }
  if (depth < 8 || depth > 16) fail("the depth {} is outside the limit of 8 to 16 bits", depth);
}

std::string Format::describe() const {
  constexpr std::array kChromaNames{"4:0:0", "4:2:0", "4:2:2", "4:4:4"};
  return fmt::format("{}x{} {} {}-bit", width, height, kChromaNames.at(static_cast<size_t>(chroma)), depth);
}

}  // namespace lockstep
