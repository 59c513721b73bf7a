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

  // From the video's R'G'B' to that of BT.709 on a BT.1886 screen. Both run from 0 to 1.
  Rgb apply(const Rgb& signal) const;

 private:
  bool hlg_;
  bool wide_gamut_;
  std::vector<float> light_;    // By signal.
  std::vector<float> signals_;  // By the square root of the screen's light.
};

}  // namespace lockstep::report
