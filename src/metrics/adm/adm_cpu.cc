// Integer ADM on vectors: joins the stages, and runs each as seldom as the pictures and Variants allow.
#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

#include "metrics/adm/adm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/adm/adm_cpu.cc"
#include <hwy/foreach_target.h>
// The headers below must follow foreach_target.h.
#include "metrics/adm/masking-inl.h"
#include "metrics/adm/wavelet-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

// One scale of all pictures.
template <int kScale>
class Level {
 public:
  Level(const Job<Measure>& job, const Scale& geometry)
      : job_(job),
        geometry_(geometry),
        shifts_(geometry, kScale),
        inside_(core_mask<T>(geometry.x)),
        splits_(inside_.size()),
        limited_(inside_.size()) {
    for (int picture = 0; picture <= job.others; ++picture) wavelets_.emplace_back(geometry);
    for (size_t slot = 0; slot < job.slots(); ++slot) {
      const Measure::Variant& variant = job.variants[slot % job.variants.size()];
      // At scale 0 nothing restored exceeds the distorted coefficient, so a limit of 1 changes nothing.
      angles_ = angles_ || kScale > 0 || variant.gain_limit != 1;
      maskings_.push_back(make_masking({variant.weights[kScale], static_cast<int>(variant.gain_limit),
                                        shifts_.width_bits, job.shared.aim}));
    }
  }

  // Picture 0 is the reference.
  const Wavelet<kScale>& wavelet(int picture) const { return wavelets_[picture]; }

  // source_of(picture) must give the picture or the previous scale that this scale filters.
  template <class SourceOf>
  void add_row(int y, SourceOf source_of, const Rows<int16_t>& scratch, std::span<Measure::Sums> sums) {
    wavelets_[0].transform(source_of(0), y, scratch);
    const bool details = geometry_.y.details.contains(y);
    if (details && geometry_.y.core.contains(y)) add_reference(sums);
    for (int other = 0; other < job_.others; ++other) {
      wavelets_[1 + other].transform(source_of(1 + other), y, scratch);
      if (details) add_distorted(other, y, sums);
    }
  }

 private:
  using T = Coefficient<kScale>;
  using Masking = std::conditional_t<kScale == 0, std::variant<NarrowMasking, WideMasking<T>>,
                                     std::variant<WideMasking<T>>>;

  Masking make_masking(const MaskSettings& settings) const {
    if constexpr (kScale == 0) {
      if (NarrowMasking::suits(settings.weights)) return NarrowMasking(geometry_, settings);
    }
    return WideMasking<T>(geometry_, settings);
  }

  void add_reference(std::span<Measure::Sums> sums) const {
    for (int band = 0; band < 3; ++band) {
      const uint64_t energy = reference_energy<kScale, T>(wavelets_[0].details()[band], inside_, shifts_);
      for (Measure::Sums& slot : sums) slot[kScale].reference[band] += energy;
    }
  }

  void add_distorted(int other, int y, std::span<Measure::Sums> sums) {
    split_row<T>(wavelets_[0].details(), wavelets_[1 + other].details(), angles_, splits_);
    for (size_t variant = 0; variant < job_.variants.size(); ++variant) {
      const double limit = job_.variants[variant].gain_limit;
      const bool fractional = !is_whole(limit);
      if (fractional) apply_fractional_gain<T>(splits_, limit, limited_.data());
      const size_t slot = job_.slot(other, variant);
      std::visit(
          [&](auto& masking) { add_masked(masking, fractional ? limited_ : splits_, y, sums[slot][kScale]); },
          maskings_[slot]);
    }
  }

  template <class AnyMasking>
  void add_masked(AnyMasking& masking, const std::vector<Split<T>>& splits, int y,
                  Energies<uint64_t>& sums) const {
    masking.weigh(splits.data(), y);
    const Range rows = rows_completed_by(y, geometry_.y);
    for (int row = rows.begin; row < rows.end; ++row) {
      for (int direction = 0; direction < (job_.shared.aim ? 2 : 1); ++direction) {
        const std::array<uint64_t, 3> energies = masking.energies(direction, row);
        for (int band = 0; band < 3; ++band) {
          (direction == 0 ? sums.restored : sums.added)[band] +=
              round_masked_row(energies[band], shifts_.masked_row);
        }
      }
    }
  }

  const Job<Measure>& job_;
  Scale geometry_;
  SumShifts shifts_;
  bool angles_ = false;
  std::vector<Cell<T>> inside_;
  std::vector<Wavelet<kScale>> wavelets_;
  std::vector<Split<T>> splits_;
  std::vector<Split<T>> limited_;
  // Job::slot() indexes this list.
  std::vector<Masking> maskings_;
};

class Kernel final : public CpuKernel<Measure> {
 public:
  explicit Kernel(Job<Measure> job) : job_(std::move(job)) {}

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<Measure::Sums> sums) override {
    const auto pictures = [&](int picture) -> const Picture& {
      return picture == 0 ? reference : others[picture - 1];
    };
    const auto wavelets_of = [](const auto& level) {
      return [&level](int picture) -> decltype(auto) { return level.wavelet(picture); };
    };
    sweep(geometry_, [&](int scale, int y) {
      switch (scale) {
        case 0: return level0_.add_row(y, pictures, scratch_, sums);
        case 1: return level1_.add_row(y, wavelets_of(level0_), scratch_, sums);
        case 2: return level2_.add_row(y, wavelets_of(level1_), scratch_, sums);
        default: return level3_.add_row(y, wavelets_of(level2_), scratch_, sums);
      }
    });
  }

 private:
  Job<Measure> job_;
  Geometry geometry_ = geometry_of(job_.format, job_.shared.first_scale);
  Rows<int16_t> scratch_ = Wavelet<0>::make_scratch(geometry_);
  Level<0> level0_{job_, geometry_[0]};
  Level<1> level1_{job_, geometry_[1]};
  Level<2> level2_{job_, geometry_[2]};
  Level<3> level3_{job_, geometry_[3]};
};

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job);
}

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::adm {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::adm
#endif
