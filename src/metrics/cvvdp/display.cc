#include "metrics/cvvdp/display.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep::cvvdp {
namespace {

using Mix = std::array<std::array<double, 3>, 3>;

constexpr Mix kXyzFrom709{{{0.4124564, 0.3575761, 0.1804375},
                           {0.2126729, 0.7151522, 0.0721750},
                           {0.0193339, 0.1191920, 0.9503041}}};
constexpr Mix kXyzFrom2020{{{0.637, 0.1446, 0.1689}, {0.2627, 0.678, 0.0593}, {0, 0.0281, 1.061}}};
constexpr Mix kConesFromXyz{{{0.187596268556126, 0.585168649077728, -0.026384263306304},
                             {-0.133397430663221, 0.405505777260049, 0.034502127690364},
                             {0.000244379021663, -0.000542995890619, 0.019406849066323}}};
constexpr Mix kChannelsFromCones{{{1, 1, 0}, {1, -2.311130179947035, 0}, {-1, -1, 50.977571328718781}}};

Mix product(const Mix& left, const Mix& right) {
  Mix result{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      for (int i = 0; i < 3; ++i) result[row][column] += left[row][i] * right[i][column];
    }
  }
  return result;
}

// Applies BT.2100's EOTF for PQ, which gives cd/m2.
double pq_light(double coded) {
  const double root = std::pow(coded, 1 / 78.84375);
  return 10000 *
         std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

// Applies BT.2100's inverse OETF for HLG.
double hlg_scene_light(double coded) {
  constexpr double kA = 0.17883277;
  if (coded <= 0.5) return coded * coded / 3;
  return (std::exp((coded - 0.5 + kA * std::log(4 * kA)) / kA) + 1 - 4 * kA) / 12;
}

double hlg_gamma(const Screen& screen) {
  if (screen.peak <= kHlgReferencePeak) return 1.2;
  return 1.2 + 0.42 * std::log10(screen.peak / kHlgReferencePeak) - 0.07623 * std::log10(screen.ambient / 5);
}

// A black pixel gives its own light, and reflects 0.5% of the room's.
double glow_of(const Screen& screen) {
  return screen.peak / screen.contrast + 0.005 * screen.ambient / std::numbers::pi;
}

// Straight lines stay within 1e-6 of these curves, relatively, over most of their range.
colour::Curve curve_of(const Screen& screen) {
  constexpr int kSteps = 4096;
  const double glow = glow_of(screen);
  const double range = screen.peak - screen.peak / screen.contrast;
  if (screen.curve == kSrgb)
    return colour::tabulate(kSteps, [&](double coded) { return range * colour::srgb_light(coded) + glow; });
  if (screen.curve == kPq)
    return colour::tabulate(kSteps, [&](double coded) { return pq_light(coded) + glow; });
  // HLG's system gamma is applied to the luminance later, and supplies the rest of the range.
  const double scale = std::pow(range, 1 / hlg_gamma(screen));
  return colour::tabulate(kSteps, [&](double coded) { return scale * hlg_scene_light(coded); });
}

}  // namespace

DisplayModel::DisplayModel(const Screen& screen, std::string_view matrix, bool full_range, int depth)
    : curve(curve_of(screen)) {
  constexpr double kLeastPq = 0.005;
  const double span = colour::chroma_span(depth, full_range);
  const double glow = glow_of(screen);
  display = {.matrix = colour::make_matrix(
                 matrix == "bt709" ? colour::kBt709 : (matrix == "bt601" ? colour::kBt601 : colour::kBt2020),
                 full_range, depth, curve),
             .chroma_limit = static_cast<float>(span / 2),
             .curve = screen.curve,
             .least = static_cast<float>(kLeastPq + glow),
             .most = static_cast<float>(screen.peak + glow),
             .exponent = screen.curve == kHlg ? static_cast<float>(hlg_gamma(screen) - 1) : 0,
             .glow = static_cast<float>(glow)};
  // The reference implementation rounds green's coefficients.
  if (matrix != "bt601") {
    display.matrix.green_from_cb = static_cast<float>((matrix == "bt709" ? -0.1873 : -0.16455) / span);
    display.matrix.green_from_cr = static_cast<float>((matrix == "bt709" ? -0.4681 : -0.57135) / span);
  }
  const Mix mix =
      product(product(kChannelsFromCones, kConesFromXyz), screen.curve == kSrgb ? kXyzFrom709 : kXyzFrom2020);
  for (int i = 0; i < 9; ++i) display.mix[i] = static_cast<float>(mix.at(i / 3).at(i % 3));
}

}  // namespace lockstep::cvvdp
