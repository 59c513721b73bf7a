// Float SSIM with Highway. Each level passes its rows on to the next as they come, so no whole plane is kept.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "metrics/ssim/float_ssim.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssim/float_ssim_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/ssim/window-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_ssim::HWY_NAMESPACE {
namespace {

using namespace ssim::HWY_NAMESPACE;

using FloatWindow = Window<float, 5, kRadius, tap>;

// The factors share one division. Since the structure's bias is half the contrast's, the root cancels in
// their product.
void add_losses(const FloatWindow::Strip& strip, Losses& losses) {
  const VF zero = Zero(df);
  VF sums[kFactors] = {zero, zero, zero, zero};
  for (int i = strip.begin; i < strip.end; ++i) {
    const VF mean_x = strip.moments[kA][i];
    const VF mean_y = strip.moments[kB][i];
    const VF square_x = Mul(mean_x, mean_x);
    const VF square_y = Mul(mean_y, mean_y);
    const VF variance_x = Max(Sub(strip.moments[kAA][i], square_x), zero);
    const VF variance_y = Max(Sub(strip.moments[kBB][i], square_y), zero);
    const VF root = Sqrt(Mul(variance_x, variance_y));
    VF covariance = Sub(strip.moments[kAB][i], Mul(mean_x, mean_y));
    covariance = IfThenElse(Eq(root, zero), Max(covariance, zero), covariance);

    const VF gap = Sub(mean_x, mean_y);
    const VF variances = Add(variance_x, variance_y);
    const VF under_luminance = Add(Add(square_x, square_y), Set(df, kLuminanceBias));
    const VF under_contrast = Add(variances, Set(df, kContrastBias));
    const VF under_structure = Add(root, Set(df, kStructureBias));
    const VF under_both = Mul(under_luminance, under_contrast);
    const VF inverse = Div(Set(df, 1), Mul(under_both, under_structure));
    const VF inverse_both = Mul(inverse, under_structure);
    const VF inverse_contrast = Mul(inverse_both, under_luminance);

    const VF luminance = Mul(Mul(gap, gap), Mul(inverse_both, under_contrast));
    const VF rest = Mul(NegMulAdd(Set(df, 2), covariance, variances), inverse_contrast);
    sums[kProduct] = Add(sums[kProduct], NegMulAdd(luminance, rest, Add(luminance, rest)));
    sums[kLuminance] = Add(sums[kLuminance], luminance);
    sums[kContrast] = MulAdd(NegMulAdd(Set(df, 2), root, variances), inverse_contrast, sums[kContrast]);
    sums[kStructure] = MulAdd(Sub(root, covariance), Mul(inverse, under_both), sums[kStructure]);
  }
  const auto inside = RebindMask(df, first_lanes(strip.rows));
  UNROLL
  for (int factor = 0; factor < kFactors; ++factor)
    losses[factor] += ReduceSum(df, IfThenElseZero(inside, sums[factor]));
}

template <class T>
void reflect_ends(T* row, int width, int reach) {
  for (int i = 0; i < reach; ++i) {
    row[-1 - i] = row[i];
    row[width + i] = row[width - 1 - i];
  }
}

class Kernel final : public PairKernel<Measure> {
 public:
  explicit Kernel(const Job<Measure>& job)
      : format_(job.format),
        box_(job.shared.box),
        box_columns_(1, format_.width + (kLanes + 2) * box_),
        low_pass_columns_(1, format_.width + 2 * kLanes) {
    for (int level = 0; level < Measure::levels(job); ++level) {
      const Size size = sizes_.emplace_back(job.shared.size(format_, level));
      windows_.push_back(std::make_unique<FloatWindow>(size.width, size.height));
    }
  }

 private:
  Measure::Sums measure(const Picture& reference, const Picture& distorted) override {
    Measure::Sums sums{};
    for (int y = 0; y < sizes_[0].height; ++y) {
      for (int side = 0; side < 2; ++side) {
        const Plane& luma = (side == 0 ? reference : distorted).plane(0);
        if (format_.depth > 8) {
          first_level_row<uint16_t>(luma, y, windows_[0]->row(side, y));
        } else {
          first_level_row<uint8_t>(luma, y, windows_[0]->row(side, y));
        }
      }
      advance(0, y, sums);
    }
    return sums;
  }

  // Takes a level's row y, and the rows of later levels that waited for it.
  void advance(size_t level, int y, Measure::Sums& sums) {
    windows_[level]->advance(
        y, [&](const FloatWindow::Strip& strip) HWY_ATTR { add_losses(strip, sums[level]); });
    if (level + 1 == windows_.size()) return;
    const int last_centre = y == sizes_[level].height - 1 ? y : y - kLowPassRadius;
    for (int centre = std::max(y - kLowPassRadius, 0); centre <= last_centre; ++centre) {
      if (centre % 2 != 0) continue;
      for (int side = 0; side < 2; ++side) next_level_row(level, side, centre);
      advance(level + 1, centre / 2, sums);
    }
  }

  template <class Sample>
  void first_level_row(const Plane& luma, int y, float* to) const {
    const VF weight = Set(df, box_weight(box_, format_.depth));
    const int width = format_.width;
    const int box = box_;
    if (box == 1) {
      const auto* from = luma.row<const Sample>(y);
      for (int x = 0; x < width; x += kLanes)
        Store(Mul(ConvertTo(df, load_widened(from + x, width - x)), weight), df, to + x);
      return;
    }

    int32_t* columns = box_columns_.row(0) + round_up(box, kLanes);
    for (int k = 0; k < box; ++k) {
      const auto* from = luma.row<const Sample>(reflect_edge(box * y - box / 2 + k, format_.height));
      for (int x = 0; x < width; x += kLanes) {
        const V32 samples = load_widened(from + x, width - x);
        Store(k == 0 ? samples : Add(samples, Load(d32, columns + x)), d32, columns + x);
      }
    }
    reflect_ends(columns, width, box);
    add_across(columns - box / 2, to, weight);
  }

  // Neighbours are added while the box is even, which leaves little or nothing to gather.
  void add_across(int32_t* columns, float* to, VF weight) const {
    const int width = sizes_[0].width;
    int box = box_;
    for (; box % 2 == 0; box /= 2) {
      for (int x = 0; x < width * (box / 2); x += kLanes) {
        V32 even;
        V32 odd;
        LoadInterleaved2(d32, columns + 2 * x, even, odd);
        StoreU(Add(even, odd), d32, columns + x);
      }
    }
    const V32 starts = Mul(Iota(d32, 0), Set(d32, box));
    for (int x = 0; x < width; x += kLanes) {
      V32 sum = box == 1 ? LoadU(d32, columns + x) : GatherIndex(d32, columns + x * box, starts);
      for (int k = 1; k < box; ++k) sum = Add(sum, GatherIndex(d32, columns + x * box + k, starts));
      Store(Mul(ConvertTo(df, sum), weight), df, to + x);
    }
  }

  HWY_FLATTEN void next_level_row(size_t level, int side, int centre) const {
    const Size size = sizes_[level];
    std::array<const float*, 2 * kLowPassRadius + 1> rows{};
    for (int k = 0; k < std::ssize(rows); ++k)
      rows[k] = windows_[level]->row(side, reflect_edge(centre + k - kLowPassRadius, size.height));
    float* columns = low_pass_columns_.row(0);
    for (int x = 0; x < size.width; x += kLanes) {
      const auto down = [&](int k) HWY_ATTR { return Load(df, rows[kLowPassRadius + k] + x); };
      Store(filter_symmetric<kLowPassRadius>(df, low_pass_tap, down), df, columns + x);
    }
    reflect_ends(columns, size.width, kLowPassRadius);

    float* to = windows_[level + 1]->row(side, centre / 2);
    for (int x = 0; x < size.width; x += 2 * kLanes) {
      VF values[2 * kLowPassRadius + 2];
      UNROLL
      for (int k = 0; k <= 2 * kLowPassRadius; k += 2)
        LoadInterleaved2(df, columns + x + k - kLowPassRadius, values[k], values[k + 1]);
      const auto across = [&](int k) HWY_ATTR { return values[kLowPassRadius + k]; };
      Store(filter_symmetric<kLowPassRadius>(df, low_pass_tap, across), df, to + x / 2);
    }
  }

  Format format_;
  int box_;
  simd::PaddedRows<int32_t> box_columns_;
  simd::PaddedRows<float> low_pass_columns_;
  std::vector<Size> sizes_;
  std::vector<std::unique_ptr<FloatWindow>> windows_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job);
}

}  // namespace lockstep::float_ssim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::float_ssim {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::float_ssim
#endif
