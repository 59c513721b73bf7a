// Integer SSIM with Highway, in doubles, which hold the sums of every depth exactly. The window runs over the
// pictures' sum and their difference, in a frame of zeros, which takes four filters instead of five.
#include <algorithm>
#include <cstdint>

#include "metrics/ssim/ssim.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssim/ssim_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/ssim/window-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssim::HWY_NAMESPACE {
namespace {

using ExactWindow = Window<double, 4, kRadius, tap>;
using VD = ExactWindow::V;

class Kernel final : public PairKernel<Measure> {
 public:
  explicit Kernel(const Format& format)
      : window_(format.width + 2 * kRadius, format.height + 2 * kRadius),
        format_(format),
        column_weights_(weights_along(format.width)),
        row_weights_(weights_along(format.height)) {}

 private:
  // Zeros follow the weights, for the lanes beyond the picture.
  static simd::PaddedRows<double> weights_along(int size) {
    simd::PaddedRows<double> weights(1, size);
    for (int i = 0; i < size; ++i) weights.row(0)[i] = weight_at(i, size);
    return weights;
  }

  Measure::Sums measure(const Picture& reference, const Picture& distorted) override {
    VD losses = Zero(dd);
    for (int row = 0; row < format_.height + 2 * kRadius; ++row) {
      double* sum = window_.row(kA, row) + kRadius;
      double* difference = window_.row(kB, row) + kRadius;
      if (const int y = row - kRadius; y < 0 || y >= format_.height) {
        for (double* values : {sum, difference}) std::fill_n(values, format_.width, 0.0);
      } else if (format_.depth > 8) {
        combine(reference.plane(0).row<const uint16_t>(y), distorted.plane(0).row<const uint16_t>(y), sum,
                difference);
      } else {
        combine(reference.plane(0).row<const uint8_t>(y), distorted.plane(0).row<const uint8_t>(y), sum,
                difference);
      }
      window_.advance(
          row, [&](const ExactWindow::Strip& strip) HWY_ATTR { losses = Add(losses, losses_of(strip)); });
    }
    return {ReduceSum(dd, losses)};
  }

  template <class Sample>
  void combine(const Sample* reference, const Sample* distorted, double* sum, double* difference) const {
    const auto store = [](V32 values, double* to) HWY_ATTR {
      StoreU(PromoteLowerTo(dd, values), dd, to);
      StoreU(PromoteUpperTo(dd, values), dd, to + kLanes / 2);
    };
    for (int x = 0, width = format_.width; x < width; x += kLanes) {
      const V32 wanted = load_widened(reference + x, width - x);
      const V32 got = load_widened(distorted + x, width - x);
      store(Add(wanted, got), sum + x);
      store(Sub(wanted, got), difference + x);
    }
  }

  // Each of the definition's brackets is half the sum's term plus or minus half the difference's.
  VD losses_of(const ExactWindow::Strip& strip) const {
    const VD luminance_bias = Set(dd, 2 * bias(kLuminancePercent, format_.depth));
    const VD contrast_bias = Set(dd, 2 * bias(kContrastPercent, format_.depth));
    const VD row_weights = Load(dd, row_weights_.row(0) + strip.top);
    VD losses = Zero(dd);
    for (int i = strip.begin; i < strip.end; ++i) {
      const VD weight = Mul(row_weights, Set(dd, column_weights_.row(0)[strip.left + i]));
      const VD weight_squared = Mul(weight, weight);
      const VD sum_squared = Mul(strip.moments[kA][i], strip.moments[kA][i]);
      const VD gap_squared = Mul(strip.moments[kB][i], strip.moments[kB][i]);
      const VD luminance = MulAdd(luminance_bias, weight_squared, sum_squared);
      const VD contrast =
          MulAdd(contrast_bias, weight_squared, MulSub(weight, strip.moments[kAA][i], sum_squared));
      const VD gap_variance = MulSub(weight, strip.moments[kBB][i], gap_squared);
      const VD similarity = Div(Mul(Sub(luminance, gap_squared), Sub(contrast, gap_variance)),
                                Mul(Add(luminance, gap_squared), Add(contrast, gap_variance)));
      losses = MulAdd(weight, Sub(Set(dd, 1), similarity), losses);
    }
    return IfThenElseZero(Gt(row_weights, Zero(dd)), losses);
  }

  ExactWindow window_;
  Format format_;
  simd::PaddedRows<double> column_weights_;
  simd::PaddedRows<double> row_weights_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job.format);
}

}  // namespace lockstep::ssim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::ssim {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::ssim
#endif
