// Float VIF with Highway. Rows flow through the pyramid's rings, and each band of kLanes rows is swept in
// square blocks: down the columns, a transposition, then along the rows with one row in each lane.
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "metrics/float_vif/float_vif.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/float_vif/float_vif_cpu.cc"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "metrics/float_vif/cpu/filter-inl.h"
#include "metrics/float_vif/cpu/information-inl.h"
#include "metrics/float_vif/cpu/levels-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::float_vif::HWY_NAMESPACE {
namespace {

// One block's filter reads at most this many vectors.
constexpr int kMaxSpan = kLanes + 2 * kMaxRadius;

// Transposed columns pile up for this many columns before the latest are moved back to the start.
constexpr int kSlide = 32;

struct Scale {
  Scale(int index, const Measure::Shared& shared)
      : gaussian(index, shared.kernel_scale),
        down(filter_for</*kTransposed=*/true>(gaussian.radius)),
        across(filter_for</*kTransposed=*/false>(gaussian.radius)),
        width(shared.width >> index),
        height(shared.height >> index) {}

  int span() const { return kLanes + 2 * gaussian.radius; }

  Gaussian gaussian;
  FilterBlock down;
  FilterBlock across;
  int width;
  int height;
  // `swept` counts the rows that are scored, and `made` those that exist.
  int swept = 0;
  int made = 0;
};

// One picture on its way through the pyramid.
struct Track {
  // Holds the columns after the vertical pass.
  alignas(64) float columns[BlockMoments::kPlanes][(kMaxSpan + kSlide) * kLanes]{};
  BlockMoments moments{};
  std::array<const float*, kMaxSpan> band{};
  std::vector<Ring> levels;
  std::optional<Prescaler> prescaler;
};

class Kernel final : public CpuKernel<Measure> {
 public:
  explicit Kernel(const Job<Measure>& job)
      : job_(job),
        information_(job),
        halver_(job.shared.width),
        tracks_(1 + job.others),
        numerators_(job.slots()) {
    for (int index = 0; index < kScales; ++index) scales_.emplace_back(index, job.shared);
    for (Track& track : tracks_) {
      for (const Scale& scale : scales_) {
        track.levels.emplace_back(scale.width, scale.height, scale.span(), scale.gaussian.radius);
      }
      if (!job.shared.prescales(job.format)) continue;
      track.prescaler.emplace(ResamplingAxis(job.shared.resampler, job.format.width, job.shared.width),
                              ResamplingAxis(job.shared.resampler, job.format.height, job.shared.height));
    }
  }

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<Measure::Sums> sums) override {
    sums_ = sums;
    for (Scale& scale : scales_) scale.swept = scale.made = 0;
    for (int y = 0; y < job_.shared.height; ++y) {
      for (size_t i = 0; i < tracks_.size(); ++i) {
        const Picture& picture = i == 0 ? reference : others[i - 1];
        float* row = tracks_[i].levels[0].row(y);
        if (auto& prescaler = tracks_[i].prescaler) {
          if (y == 0) prescaler->restart();
          prescaler->write_row([&](int from, float* to) HWY_ATTR { centre_row(picture, from, to); }, y, row);
        } else {
          centre_row(picture, y, row);
        }
      }
      take_row(0);
    }
  }

 private:
  // Does all the work that a level's newest row makes possible.
  void take_row(int index) {
    Scale& scale = scales_[index];
    for (Track& track : tracks_) track.levels[index].mirror_margins(scale.made);
    ++scale.made;
    const auto has_row = [&](int y) { return y < scale.made || scale.made == scale.height; };

    while (index >= job_.shared.first_scale && scale.swept < scale.height &&
           has_row(scale.swept + kLanes - 1 + scale.gaussian.radius)) {
      sweep(index);
      scale.swept += kLanes;
    }
    if (index + 1 == kScales) return;
    const Scale& next = scales_[index + 1];
    while (next.made < next.height && has_row(2 * next.made + next.gaussian.radius)) {
      for (Track& track : tracks_) {
        halver_.write_row(track.levels[index], next.gaussian, next.made, next.width,
                          track.levels[index + 1].row(next.made));
      }
      take_row(index + 1);
    }
  }

  void sweep(int index) {
    const Scale& scale = scales_[index];
    const int radius = scale.gaussian.radius;
    for (Track& track : tracks_) {
      track.levels[index].find_rows(scale.swept - radius, std::span(track.band).first(scale.span()));
      for (int x = 0; x < 2 * radius; x += kLanes) filter_down(scale, track, x - radius, x);
    }
    RowSums denominators{};
    std::ranges::fill(numerators_, RowSums{});
    for (int left = 0; left < scale.width; left += kLanes) {
      const int width = std::min(kLanes, scale.width - left);
      filter(scale, tracks_[0], left);
      information_.add_denominators(tracks_[0].moments, width, denominators);
      for (int other = 0; other < job_.others; ++other) {
        Track& track = tracks_[1 + other];
        filter(scale, track, left);
        information_.add_numerators(
            tracks_[0].moments, track.moments, width,
            std::span(numerators_).subspan(job_.slot(other, 0), job_.variants.size()));
      }
    }
    for (size_t slot = 0; slot < numerators_.size(); ++slot) {
      for (int y = 0; y < std::min(kLanes, scale.height - scale.swept); ++y) {
        sums_[slot][index] += {numerators_[slot].by_row[y], denominators.by_row[y]};
      }
    }
  }

  int planes_of(const Track& track) const {
    return &track == tracks_.data() ? BlockMoments::kCross : BlockMoments::kPlanes;
  }

  // Fills the track's moments for the block at `left`.
  void filter(const Scale& scale, Track& track, int left) {
    const int margins = 2 * scale.gaussian.radius;
    const int place = left % kSlide;
    filter_down(scale, track, left + scale.gaussian.radius, place + margins);
    for (int plane = 0; plane < planes_of(track); ++plane) {
      float* columns = track.columns[plane];
      scale.across(scale.gaussian, columns + place * kLanes, track.moments.planes[plane]);
      if (place + kLanes < kSlide) continue;
      for (int i = 0; i < margins * kLanes; i += kLanes)
        Store(Load(df, columns + kSlide * kLanes + i), df, columns + i);
    }
  }

  // Runs the vertical pass over the kLanes columns from x, which go to `place` in the track's columns.
  void filter_down(const Scale& scale, Track& track, int x, int place) {
    const int planes = planes_of(track);
    const int span = scale.span();
    const auto& reference_band = tracks_[0].band;
    for (int row = 0; row < span; ++row) {
      const VF samples = LoadU(df, track.band[row] + x);
      hwy::Prefetch(track.band[row] + x + 16);
      Store(samples, df, staged_[BlockMoments::kMeans] + row * kLanes);
      Store(Mul(samples, samples), df, staged_[BlockMoments::kSquares] + row * kLanes);
      if (planes > BlockMoments::kCross) {
        Store(Mul(samples, LoadU(df, reference_band[row] + x)), df,
              staged_[BlockMoments::kCross] + row * kLanes);
      }
    }
    for (int plane = 0; plane < planes; ++plane) {
      scale.down(scale.gaussian, staged_[plane], track.columns[plane] + place * kLanes);
    }
  }

  // Holds the input of the vertical pass.
  alignas(64) float staged_[BlockMoments::kPlanes][kMaxSpan * kLanes]{};
  Job<Measure> job_;
  Information information_;
  Halver halver_;
  std::vector<Scale> scales_;
  // The reference's track comes first.
  std::vector<Track> tracks_;
  // Holds the current band's numerators, indexed by Job::slot().
  std::vector<RowSums> numerators_;
  std::span<Measure::Sums> sums_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job);
}

}  // namespace lockstep::float_vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::float_vif {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::float_vif
#endif
