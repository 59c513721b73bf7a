// SSIMULACRA 2 with Highway. Rows stream through all levels at once, so no whole plane is ever stored.
#include "metrics/ssimulacra2/ssimulacra2.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssimulacra2/ssimulacra2_cpu.cc"
#include <hwy/foreach_target.h>
// The rest of Highway must follow foreach_target.h.
#include <hwy/highway.h>

#include "metrics/colour/light-inl.h"
#include "metrics/ssimulacra2/direct-inl.h"
#include "metrics/ssimulacra2/recursive-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssimulacra2::HWY_NAMESPACE {
namespace {

using namespace colour::HWY_NAMESPACE::exact;
#include "metrics/ssimulacra2/colours.kernel"

// `to` has a vector at every `stride`-th place.
HWY_NOINLINE void convert_row(const ThreeRows linear, int width, const std::array<Real*, kChannels> to,
                              ptrdiff_t stride) {
  for (int x = 0; x < width; x += kLanes) {
    const Triple xyb = to_xyb(load_triple(linear, x));
    UNROLL
    for (int channel = 0; channel < kChannels; ++channel) to[channel][x / kLanes * stride] = xyb.at[channel];
  }
}

template <class Channel>
class ErrorMapKernel final : public CpuKernel<ErrorMapMeasure> {
 public:
  explicit ErrorMapKernel(const Job<ErrorMapMeasure>& job)
      : format_(job.format),
        matrix_(job.shared.coding.matrix(format_.depth)),
        curve_(job.shared.coding.curve()),
        scratch_(format_.width),
        levels_(count_levels(format_)) {
    for (int level = 0; level < std::ssize(levels_); ++level) {
      const int width = size_at(format_.width, level);
      for (int i = 0; i <= job.others; ++i) {
        Level& picture = levels_[level].emplace_back(Level{{6, width}});
        for (int channel = 0; channel < kChannels; ++channel)
          picture.channels.emplace_back(width, size_at(format_.height, level),
                                        has_structure(row_of(level, channel)), i > 0);
      }
    }
  }

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<ErrorMapMeasure::Sums> sums) override {
    for (int y = 0; y < format_.height; ++y) {
      for (size_t i = 0; i <= others.size(); ++i)
        load_linear_row(i == 0 ? reference : others[i - 1], y, matrix_, curve_, levels_[0][i].linear_row(y));
      pass_on_row(0, y);
    }
    for (int level = 0; level < std::ssize(levels_); ++level) {
      for (int channel = 0; channel < kChannels; ++channel) {
        for (size_t i = 0; i < others.size(); ++i)
          levels_[level][i + 1].channels[channel].tallies().take_means(sums[i].means[row_of(level, channel)]);
      }
    }
  }

 private:
  // One level of one picture.
  struct Level {
    ThreeRows linear_row(int y) const {
      return {linear.row(y % 2), linear.row(2 + y % 2), linear.row(4 + y % 2)};
    }

    // Holds the last two rows of R, G and B.
    simd::PaddedRows<float> linear;
    std::vector<Channel> channels;
  };

  int row_of(int level, int channel) const {
    return weight_row(level, channel, static_cast<int>(levels_.size()));
  }

  void pass_on_row(int level, int y) {
    const std::vector<Level>& pictures = levels_[level];
    const int width = size_at(format_.width, level);
    for (const Level& picture : pictures) {
      const std::vector<Channel>& channels = picture.channels;
      convert_row(picture.linear_row(y), width, {channels[0].row(y), channels[1].row(y), channels[2].row(y)},
                  Channel::kTileStride);
    }
    for (int channel = 0; channel < kChannels; ++channel) {
      if (!is_weighted(row_of(level, channel))) continue;
      for (size_t i = 0; i < pictures.size(); ++i)
        pictures[i].channels[channel].take_row(y, i == 0 ? nullptr : &pictures[0].channels[channel],
                                               scratch_);
    }
    if (level + 1 == std::ssize(levels_) || (y % 2 == 0 && y + 1 < size_at(format_.height, level))) return;
    for (size_t i = 0; i < pictures.size(); ++i)
      halve_rows(pictures[i].linear_row(0), pictures[i].linear_row(y), width,
                 levels_[level + 1][i].linear_row(y / 2));
    pass_on_row(level + 1, y / 2);
  }

  Format format_;
  colour::Matrix matrix_;
  const colour::Curve& curve_;
  typename Channel::Scratch scratch_;
  // Each level lists its pictures, the reference first.
  std::vector<std::vector<Level>> levels_;
};

}  // namespace

std::unique_ptr<CpuKernel<ErrorMapMeasure>> make_kernel(const Job<ErrorMapMeasure>& job) {
  if (job.shared.direct) return std::make_unique<ErrorMapKernel<DirectChannel>>(job);
  return std::make_unique<ErrorMapKernel<RecursiveChannel>>(job);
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
