// SSIMULACRA 2 with Highway. Rows stream through all levels at once, so no whole plane is ever stored.
#include "metrics/ssimulacra2/ssimulacra2.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssimulacra2/ssimulacra2_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/colour/pixels-inl.h"
#include "metrics/ssimulacra2/bands-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssimulacra2::HWY_NAMESPACE {
namespace {

#include "metrics/ssimulacra2/colours.kernel"

using Rows = simd::PaddedRows<float>;

// One level of one picture.
struct Level {
  Level(Size level_size, int index, bool distorted)
      : size(level_size), linear{Rows(3, size.width), Rows(3, size.width)} {
    for (int channel = 0; channel < kChannels; ++channel)
      channels.emplace_back(size, has_structure(index, channel), distorted);
  }

  const Rows& row(int y) const { return linear.at(y % 2); }

  void take_picture_row(const Picture& picture, int y, const Matrix& matrix) const {
    load_full_size_row(picture, y, row(y));
    const std::array planes{row(y).row(0), row(y).row(1), row(y).row(2)};
    const float* const curve = srgb_curve().data();
    for (int x = 0; x < size.width; x += kLanes) {
      const Triple rgb =
          linear_rgb(load(planes[0] + x), load(planes[1] + x), load(planes[2] + x), matrix, curve);
      store(rgb.first, planes[0] + x);
      store(rgb.second, planes[1] + x);
      store(rgb.third, planes[2] + x);
    }
  }

  void take_halved_row(const Level& larger, int y) const {
    for (int plane = 0; plane < 3; ++plane) {
      float* const top = larger.row(0).row(plane);
      float* const bottom = larger.row(std::min(2 * y + 1, larger.size.height - 1)).row(plane);
      float* const to = row(y).row(plane);
      top[larger.size.width] = top[larger.size.width - 1];
      bottom[larger.size.width] = bottom[larger.size.width - 1];
      for (int x = 0; x < size.width; x += kLanes) {
        Real corners[4];
        LoadInterleaved2(df, top + 2 * x, corners[0].v, corners[1].v);
        LoadInterleaved2(df, bottom + 2 * x, corners[2].v, corners[3].v);
        store(mean_of_four(corners[0], corners[1], corners[2], corners[3]), to + x);
      }
    }
  }

  void convert_row(int y) const {
    const std::array planes{row(y).row(0), row(y).row(1), row(y).row(2)};
    for (int x = 0; x < size.width; x += kLanes) {
      const Triple xyb = opponent({load(planes[0] + x), load(planes[1] + x), load(planes[2] + x)});
      channels[0].samples().at(x / kLanes, y) = xyb.first;
      channels[1].samples().at(x / kLanes, y) = xyb.second;
      channels[2].samples().at(x / kLanes, y) = xyb.third;
    }
  }

  Size size;
  std::array<Rows, 2> linear;
  std::vector<Channel> channels;
};

class ErrorMapKernel final : public CpuKernel<ErrorMapMeasure> {
 public:
  explicit ErrorMapKernel(const Job<ErrorMapMeasure>& job)
      : matrix_(matrix_for(job.shared.matrix, job.format)),
        reference_band_(job.format.width),
        distorted_band_(job.format.width),
        scratch_(1, job.format.width) {
    for (const Size size : level_sizes(job.format)) {
      const int index = static_cast<int>(levels_.size());
      std::vector<Level>& pictures = levels_.emplace_back();
      for (int i = 0; i <= job.others; ++i) pictures.emplace_back(size, index, i > 0);
    }
  }

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<ErrorMapMeasure::Sums> sums) override {
    for (int y = 0; y < reference.format().height; ++y) {
      for (size_t i = 0; i <= others.size(); ++i)
        levels_[0][i].take_picture_row(i == 0 ? reference : others[i - 1], y, matrix_);
      pass_on_row(0, y);
    }
    for (int level = 0; level < std::ssize(levels_); ++level) {
      for (int channel = 0; channel < kChannels; ++channel) {
        for (size_t i = 0; i < others.size() && is_weighted(level, channel); ++i)
          levels_[level][i + 1].channels[channel].sum_up(scratch_.row(0), sums[i].powers[level][channel]);
      }
    }
  }

 private:
  void pass_on_row(int level, int y) {
    const std::vector<Level>& pictures = levels_[level];
    for (const Level& picture : pictures) picture.convert_row(y);
    const bool last = y == pictures[0].size.height - 1;
    if (last || y % kLanes == kLanes - 1) compare_band(level, y - y % kLanes);
    if (level + 1 == std::ssize(levels_) || (y % 2 == 0 && !last)) return;
    for (size_t i = 0; i < pictures.size(); ++i) levels_[level + 1][i].take_halved_row(pictures[i], y / 2);
    pass_on_row(level + 1, y / 2);
  }

  void compare_band(int level, int top) {
    for (int channel = 0; channel < kChannels; ++channel) {
      if (!is_weighted(level, channel)) continue;
      const Channel& reference = levels_[level][0].channels[channel];
      reference.blur_band(top, reference_band_, nullptr);
      for (const Level& picture : std::span(levels_[level]).subspan(1)) {
        picture.channels[channel].blur_band(top, distorted_band_, &reference_band_);
        picture.channels[channel].compare_band(top, reference);
      }
    }
  }

  Matrix matrix_;
  TurnedBand reference_band_;
  TurnedBand distorted_band_;
  Rows scratch_;
  std::vector<std::vector<Level>> levels_;  // each has the reference first
};

}  // namespace

std::unique_ptr<CpuKernel<ErrorMapMeasure>> make_kernel(const Job<ErrorMapMeasure>& job) {
  return std::make_unique<ErrorMapKernel>(job);
}

}  // namespace lockstep::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {
namespace ssimulacra2 {

using Make = std::unique_ptr<CpuKernel<ErrorMapMeasure>>(const Job<ErrorMapMeasure>&);
Make* maker_for(simd::Target target) { return LOCKSTEP_FOR_TARGET(Make, make_kernel, target); }

}  // namespace ssimulacra2

std::unique_ptr<CpuKernel<ErrorMapMeasure>> ErrorMapMeasure::cpu(const Job<ErrorMapMeasure>& job,
                                                                 simd::Target target) {
  return ssimulacra2::maker_for(target)(job);
}

}  // namespace lockstep
#endif
