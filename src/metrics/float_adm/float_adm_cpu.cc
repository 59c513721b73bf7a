// Float ADM on vectors: joins the stages, and filters each picture once for all Variants.
#include <vector>

#include "metrics/float_adm/float_adm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/float_adm/float_adm_cpu.cc"
#include <hwy/foreach_target.h>
// The headers below must follow foreach_target.h.
#include "metrics/float_adm/masking-inl.h"
#include "metrics/float_adm/wavelet-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_adm::HWY_NAMESPACE {

// One scale of all pictures.
class Level {
 public:
  Level(const Job<Measure>& job, const Scale& geometry, int scale)
      : job_(job),
        geometry_(geometry),
        scaling_(job.shared, scale, job.format.depth),
        inside_(core_mask<float>(geometry.x)),
        masked_(job.slots()) {
    for (int picture = 0; picture <= job.others; ++picture) wavelets_.emplace_back(geometry);
    for (size_t slot = 0; slot < job.slots(); ++slot) {
      maskings_.emplace_back(geometry, scaling_.weights, job.variants[slot % job.variants.size()]);
    }
  }

  // Picture 0 is the reference.
  Wavelet& wavelet(int picture) { return wavelets_[picture]; }

  // Call this once the wavelets have made row y.
  void add_row(int y) {
    if (!geometry_.y.details.contains(y)) return;
    if (job_.shared.cubes()) {
      add_details(Cubes(), y);
    } else {
      add_details(Powers(job_.shared.exponent, scaling_.shift), y);
    }
  }

  Energies<double> energies(size_t slot) const {
    const auto totals = [&](const Tallies& tallies) {
      std::array<double, 3> sums{};
      for (int band = 0; band < 3; ++band) {
        sums[band] = job_.shared.cubes() ? scaling_.of_cubes(tallies[band].total()) : tallies[band].total();
      }
      return sums;
    };
    return {totals(masked_[slot][0]), totals(masked_[slot][1]), totals(reference_)};
  }

  void clear() {
    reference_ = {};
    for (auto& directions : masked_) directions = {};
  }

 private:
  using Tallies = std::array<Tally, 3>;

  template <class Sum>
  HWY_NOINLINE void add_reference(const Sum& empty) {
    const std::array<float*, 3> rows = wavelets_[0].details();
    const VF weights[2] = {Set(df, scaling_.weights.straight), Set(df, scaling_.weights.diagonal)};
    add_powers(empty, inside_.size(), reference_, [&](int index, VF(&magnitudes)[3]) HWY_ATTR {
      UNROLL
      for (int band = 0; band < 3; ++band) {
        const VF weighted = Mul(LoadU(df, rows[band] + index * kLanes), weights[band / 2]);
        magnitudes[band] = And(Abs(weighted), inside_[index].load());
      }
    });
  }

  template <class Sum>
  void add_details(const Sum& empty, int y) {
    if (geometry_.y.core.contains(y)) add_reference(empty);
    const adm::Range rows = adm::rows_completed_by(y, geometry_.y);
    for (size_t slot = 0; slot < maskings_.size(); ++slot) {
      maskings_[slot].weigh(wavelets_[0].details(), wavelets_[1 + slot / job_.variants.size()].details(), y);
      for (int row = rows.begin; row < rows.end; ++row) {
        for (int direction = 0; direction < 2; ++direction) {
          maskings_[slot].add_energies(empty, direction, row, masked_[slot][direction]);
        }
      }
    }
  }

  Tallies reference_{};
  const Job<Measure>& job_;
  Scale geometry_;
  Scaling scaling_;
  std::vector<Cell<float>> inside_;
  std::vector<Wavelet> wavelets_;
  // Job::slot() indexes this list.
  std::vector<Masking> maskings_;
  // The first index is Job::slot(), and the second the direction.
  std::vector<std::array<Tallies, 2>> masked_;
};

class Kernel final : public CpuKernel<Measure> {
 public:
  explicit Kernel(Job<Measure> job) : job_(std::move(job)) {}

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<Measure::Sums> sums) override {
    for (Level& level : levels_) level.clear();
    adm::sweep(geometry_, [&](int scale, int y) {
      for (int picture = 0; picture <= job_.others; ++picture) {
        Wavelet& wavelet = levels_[scale].wavelet(picture);
        if (scale > 0) {
          wavelet.transform(levels_[scale - 1].wavelet(picture), y, scratch_);
        } else {
          wavelet.transform(picture == 0 ? reference : others[picture - 1], y, scratch_);
        }
      }
      levels_[scale].add_row(y);
    });
    for (size_t slot = 0; slot < sums.size(); ++slot) {
      for (int scale = 0; scale < kScales; ++scale) sums[slot][scale] = levels_[scale].energies(slot);
    }
  }

 private:
  Level level(int scale) const { return {job_, geometry_[scale], scale}; }

  Job<Measure> job_;
  Geometry geometry_ = adm::geometry_of(job_.format, job_.shared.first_scale);
  adm::Rows<float> scratch_ = Wavelet::make_scratch(geometry_);
  std::array<Level, kScales> levels_{level(0), level(1), level(2), level(3)};
};

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job);
}

}  // namespace lockstep::float_adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::float_adm {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::float_adm
#endif
