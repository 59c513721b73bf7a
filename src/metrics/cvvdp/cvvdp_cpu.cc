// ColorVideoVDP with Highway. Rows stream through all levels at once, so only the base is stored whole.
#include "metrics/cvvdp/cvvdp.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/cvvdp/cvvdp_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/cvvdp/bands-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cvvdp::HWY_NAMESPACE {
namespace {

class VisibilityKernel final : public CpuKernel<VisibilityMeasure> {
 public:
  explicit VisibilityKernel(const Job<VisibilityMeasure>& job)
      : in_time_(job.format, job.shared),
        levels_(pyramid_of(job.format, job.shared.screen.ppd)),
        values_(levels_.size()),
        bands_(levels_.size() - 1),
        scratch_(3 * kChannels + 1, job.format.width + 1) {
    for (size_t i = 0; i < levels_.size(); ++i) {
      const bool is_base = i == bands_.size();
      for (int video = 0; video <= job.others; ++video)
        values_[i].emplace_back(is_base ? levels_[i].height : kReducedRows, levels_[i]);
      for (int video = 0; video < job.others && !is_base; ++video) bands_[i].emplace_back(levels_[i]);
    }
  }

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<VisibilityMeasure::Sums> sums) override {
    const int distorted = static_cast<int>(sums.size());
    for (int y = 0; y < levels_[0].height; ++y) {
      for (int video = 0; video <= distorted; ++video) {
        const auto picture = [&](int age) -> const Picture& {
          return picture_at(video, age, distorted, reference, others);
        };
        in_time_.filter_row(picture, y, values_[0][video].rows(y));
      }
      pass_on_row(0, y, sums);
    }
    for (int video = 1; video <= distorted; ++video) {
      const auto value = [this, video](bool is_distorted, int channel, int x, int y) {
        return values_.back()[is_distorted ? video : 0][channel].row(y)[x];
      };
      measure_base(levels_.back(), value, sums[video - 1].means[bands_.size()]);
    }
  }

 private:
  ChannelRows scratch_rows(int set) const {
    return {scratch_.row(kChannels * set), scratch_.row(kChannels * set + 1),
            scratch_.row(kChannels * set + 2), scratch_.row(kChannels * set + 3)};
  }
  float* columns() const { return scratch_.row(3 * kChannels); }

  // A row of the next level needs the two rows below its own, and a row of the band needs the next level's
  // row below.
  void pass_on_row(size_t index, int y, std::span<VisibilityMeasure::Sums> sums) const {
    if (index == bands_.size()) return;
    const Level& level = levels_[index];
    const bool last = y == level.height - 1;
    if (y % 2 == 1 && !last) return;
    for (int next = std::max((y - 1) / 2, 0); 2 * next <= (last ? y : y - 2); ++next) {
      for (size_t video = 0; video < values_[index].size(); ++video) {
        for (int c = 0; c < kChannels; ++c)
          reduce_row(values_[index][video][c], level, next, columns(),
                     values_[index + 1][video][c].row(next));
      }
      const int end = next == levels_[index + 1].height - 1 ? level.height : 2 * next;
      for (int row = std::max(2 * next - 2, 0); row < end; ++row) measure_row(index, row, sums);
      pass_on_row(index + 1, next, sums);
    }
  }

  void measure_row(size_t index, int y, std::span<VisibilityMeasure::Sums> sums) const {
    const ChannelRows wanted = scratch_rows(0);
    const ChannelRows sensitivity = scratch_rows(1);
    for (size_t video = 0; video < values_[index].size(); ++video) {
      const ChannelRows smoothed = video == 0 ? wanted : scratch_rows(2);
      for (int c = 0; c < kChannels; ++c)
        expand_row(values_[index + 1][video][c], levels_[index + 1], y, columns(), smoothed.at(c));
      if (video == 0) {
        see_reference(levels_[index], values_[index][0].rows(y), wanted, sensitivity);
      } else {
        bands_[index][video - 1].take_row(y, values_[index][video].rows(y), smoothed, wanted, sensitivity,
                                          sums[video - 1].means[index]);
      }
    }
  }

  TemporalFilter in_time_;
  std::vector<Level> levels_;
  // The first index is the level, and the second the video.
  std::vector<std::vector<ChannelRings>> values_;
  // The first index is the level, and the second the distorted video.
  std::vector<std::vector<Band>> bands_;
  simd::PaddedRows<float> scratch_;
};

}  // namespace

std::unique_ptr<CpuKernel<VisibilityMeasure>> make_kernel(const Job<VisibilityMeasure>& job) {
  return std::make_unique<VisibilityKernel>(job);
}

}  // namespace lockstep::cvvdp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep {
namespace cvvdp {

using Make = std::unique_ptr<CpuKernel<VisibilityMeasure>>(const Job<VisibilityMeasure>&);
Make* maker_for(simd::Target target) { return LOCKSTEP_FOR_TARGET(Make, make_kernel, target); }

}  // namespace cvvdp

std::unique_ptr<CpuKernel<VisibilityMeasure>> VisibilityMeasure::cpu(const Job<VisibilityMeasure>& job,
                                                                     simd::Target target) {
  return cvvdp::maker_for(target)(job);
}

}  // namespace lockstep
#endif
