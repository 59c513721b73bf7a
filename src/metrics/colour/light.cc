#include "metrics/colour/light.h"

#include <cmath>

namespace lockstep::colour {
namespace {

constexpr int kSdrSteps = 1024;

const Curve& srgb_curve() {
  static const Curve curve = tabulate(kSdrSteps, srgb_light);
  return curve;
}

const Curve& bt1886_curve() {
  static const Curve curve = tabulate(kSdrSteps, [](double coded) { return std::pow(coded, 2.4); });
  return curve;
}

}  // namespace

Curve tabulate(int steps, const std::function<double(double)>& light) {
  Curve curve(steps + 1);
  for (int i = 0; i <= steps; ++i) curve[i].value = static_cast<float>(light(static_cast<double>(i) / steps));
  for (int i = 0; i < steps; ++i) curve[i].slope = curve[i + 1].value - curve[i].value;
  return curve;
}

double srgb_light(double coded) {
  return coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4);
}

double chroma_span(int depth, bool full_range) { return full_range ? (1 << depth) - 1 : 224 << (depth - 8); }

Matrix make_matrix(LumaWeights weights, bool full_range, int depth, const Curve& curve) {
  const int luma_span = full_range ? (1 << depth) - 1 : 219 << (depth - 8);
  const double green = 1 - weights.red - weights.blue;
  const double red_from_cr = 2 * (1 - weights.red) / chroma_span(depth, full_range);
  const double blue_from_cb = 2 * (1 - weights.blue) / chroma_span(depth, full_range);
  return {.black = full_range ? 0 : static_cast<float>(16 << (depth - 8)),
          .luma_scale = static_cast<float>(1.0 / luma_span),
          .neutral = static_cast<float>(128 << (depth - 8)),
          .red_from_cr = static_cast<float>(red_from_cr),
          .green_from_cb = static_cast<float>(-weights.blue * blue_from_cb / green),
          .green_from_cr = static_cast<float>(-weights.red * red_from_cr / green),
          .blue_from_cb = static_cast<float>(blue_from_cb),
          .steps = static_cast<float>(curve.size() - 1)};
}

const Curve& Coding::curve() const { return transfer == "srgb" ? srgb_curve() : bt1886_curve(); }

Matrix Coding::matrix(int depth) const {
  return make_matrix((yuv_matrix & kBt601Bit) != 0 ? kBt601 : kBt709, (yuv_matrix & kFullRangeBit) != 0,
                     depth, curve());
}

OptionSpec yuv_matrix_option() {
  return {.name = "yuv_matrix",
          .fallback = 0,
          .max = 3,
          .in_key = false,
          .help =
              "0: BT.709 limited, 1: BT.601 limited, 2: BT.709 full, 3: BT.601 full; the command follows the "
              "video's tags",
          .sweep = {.values = {"1", "2", "3"}}};
}

OptionSpec transfer_option() {
  return {.name = "transfer",
          .fallback = std::string("srgb"),
          .choices = {"srgb", "bt1886"},
          .in_key = false,
          .help = "the curve from R'G'B' to light"};
}

}  // namespace lockstep::colour
