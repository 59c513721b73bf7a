// Fits HDR video into the range of an ordinary screen. It serves display alone, and touches no score.
#pragma once

#include <array>
#include <vector>

#include "video/read/source_info.h"

namespace lockstep::report {

using Rgb = std::array<float, 3>;

class ToneMapping {
 public:
  // The transfer must be PQ or HLG.
  explicit ToneMapping(const video::Colour& colour);

  // Converts the video's R'G'B' to that of BT.709 on a BT.1886 screen. Both run from 0 to 1.
  Rgb apply(const Rgb& signal) const;

 private:
  bool hlg_;
  bool wide_gamut_;
  // This table gives the linear light for each signal value.
  std::vector<float> light_;
  // This table gives the screen's signal for the square root of its light.
  std::vector<float> signals_;
};

}  // namespace lockstep::report
