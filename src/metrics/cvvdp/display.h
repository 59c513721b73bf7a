// The display that a video is shown on, and the light that it makes of the samples.
#pragma once

#include <array>
#include <string_view>

#include "core/dialect.h"
#include "metrics/colour/light.h"

namespace lockstep::cvvdp {

using colour::Matrix;
#include "metrics/cvvdp/display.params"

struct Screen {
  // The sRGB curve implies the primaries of BT.709, and the other curves those of BT.2020.
  int curve = kSrgb;
  // One degree of visual angle covers this many pixels at the screen's centre.
  double ppd = 0;
  // White has this luminance in cd/m2.
  double peak = 0;
  // The contrast is the ratio of white to black.
  double contrast = 0;
  // This many lux fall on the screen.
  double ambient = 0;

  bool operator==(const Screen&) const = default;
};

struct NamedScreen {
  std::string_view name;
  Screen screen;
};

// The names are those of the reference implementation.
inline constexpr std::array<NamedScreen, 5> kScreens{
    {{"standard_4k", {kSrgb, 75.40244934516303, 200, 1e3, 250}},
     {"standard_fhd", {kSrgb, 37.842503853602885, 200, 1e3, 250}},
     {"standard_phone", {kSrgb, 120.56081547997547, 500, 1e4, 250}},
     {"standard_hdr_pq", {kPq, 75.40244934516303, 1500, 1e6, 10}},
     {"standard_hdr_hlg", {kHlg, 75.40244934516303, 1500, 1e6, 10}}}};

// Above this peak, HLG's gamma depends on the ambient light.
constexpr double kHlgReferencePeak = 1000;

struct DisplayModel {
  // `matrix` is bt709, bt601 or bt2020.
  DisplayModel(const Screen& screen, std::string_view matrix, bool full_range, int depth);

  colour::Curve curve;
  Display display{};
};

}  // namespace lockstep::cvvdp
