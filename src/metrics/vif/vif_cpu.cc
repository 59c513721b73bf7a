// Integer VIF with Highway: feeds rows through the pyramid, and sweeps each band as soon as its rows are
// there.
#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "metrics/vif/vif.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/vif/vif_cpu.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "metrics/vif/cpu/horizontal-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {
namespace {

// Distorted pictures that share one sweep of the reference. More would push the rings out of the cache.
constexpr int kMaxTogether = 4;

// One picture on its way through the pyramid.
struct Track {
  Track(int width, int height) {
    for (int scale = 0; scale < kScales; ++scale) {
      levels.emplace_back(width >> scale, height >> scale, band.size(), kMargin);
    }
  }

  Columns columns{};
  BandRows band{};
  std::vector<RowRing<int16_t>> levels;
};

template <class Sample>
HWY_NOINLINE void widen_row(const Sample* from, int width, int shift, int16_t* to) {
  const auto widen = [&](V16 samples)
                         HWY_ATTR { return sizeof(Sample) == 1 ? samples : ShiftLeftSame(samples, shift); };
  // A ring's rows are aligned from kMargin on.
  StoreU(widen(load_samples(from, kMargin)), d16, to);
  int x = kMargin;
  for (; x + kRunWidth <= width; x += kRunWidth) Store(widen(load_samples(from + x)), d16, to + x);
  Store(widen(load_samples(from + x, width - x)), d16, to + x);
}

class Kernel final : public CpuKernel<Measure> {
 public:
  explicit Kernel(const Job<Measure>& job)
      : job_(job),
        width_(job.format.plane_width(job.shared.plane)),
        height_(job.format.plane_height(job.shared.plane)) {
    for (const Measure::Variant& variant : job.variants) limits_.emplace_back(variant.gain_limit);
    const int tracks = 1 + std::min(job.others, kMaxTogether);
    tracks_.reserve(tracks);
    for (int i = 0; i < tracks; ++i) tracks_.emplace_back(width_, height_);
  }

  void run(const Picture& reference, std::span<const Picture> others,
           std::span<Measure::Sums> sums) override {
    for (size_t first = 0; first < others.size(); first += kMaxTogether) {
      const auto together = others.subspan(first, std::min<size_t>(kMaxTogether, others.size() - first));
      active_ = std::span(tracks_).first(1 + together.size());
      sums_ = sums.subspan(job_.slot(first, 0));
      if (job_.format.depth == 8) {
        feed<uint8_t>(reference, together);
      } else {
        feed<uint16_t>(reference, together);
      }
    }
  }

 private:
  struct Progress {
    int arrived = 0;  // rows of a level
    int swept = 0;
  };

  template <class Sample>
  void feed(const Picture& reference, std::span<const Picture> distorted) {
    constexpr bool kBytes = sizeof(Sample) == 1;
    const int shift = 16 - job_.format.depth;
    progress_ = {};
    for (int y = 0; y < height_; ++y) {
      for (size_t i = 0; i < active_.size(); ++i) {
        const Plane& plane = (i == 0 ? reference : distorted[i - 1]).plane(job_.shared.plane);
        widen_row(plane.row<const Sample>(y), width_, shift, active_[i].levels[0].row(y));
      }
      advance<0, kBytes>(y + 1);
    }
  }

  // Takes note that a level has `rows` rows now, and sweeps every band that they complete.
  template <int kScale, bool kBytes>
  void advance(int rows) {
    Progress& progress = progress_[kScale];
    for (; progress.arrived < rows; ++progress.arrived) {
      for (Track& track : active_) track.levels[kScale].mirror_margins(progress.arrived);
    }
    const int height = height_ >> kScale;
    while (progress.swept < height &&
           rows >= std::min(progress.swept + kBandHeight + radius_of(kScale), height)) {
      const int band_height = std::min(kBandHeight, height - progress.swept);
      sweep<kScale, kBytes>(progress.swept, band_height);
      progress.swept += band_height;
      if constexpr (kScale + 1 < kScales) advance<kScale + 1, false>(progress.swept / 2);
    }
  }

  template <int kScale, bool kBytes>
  void sweep(int top, int band_height) {
    for (Track& track : active_) track.levels[kScale].find_rows(top - kReach<kScale>, track.band);
    const bool measured = kScale >= job_.shared.first_scale;
    const int width = width_ >> kScale;
    Track& reference = active_[0];
    // The tile left of the level only fills the first margin.
    for (int left = -kTileWidth; left < width; left += kTileWidth) {
      const TileArea tile{left, std::min(kTileWidth, width - left), band_height};
      ScaleSums of_reference{};
      for (size_t i = 0; i < active_.size(); ++i) {
        Track& track = active_[i];
        const auto vertical =
            i > 0 && measured ? filter_vertically<kScale, kBytes, 2> : filter_vertically<kScale, kBytes, 1>;
        vertical(taps_, track.band, reference.band, tile, measured, track.columns);
        if (left < 0) continue;
        if constexpr (kScale + 1 < kScales) {
          write_next_level<kScale + 1>(taps_, track.columns, tile, top, track.levels[kScale + 1]);
        }
        if (!measured) continue;
        if (i == 0) {
          of_reference.flat_pixels = list_reference<kScale>(taps_, track.columns, tile, runs_, pixels_);
          of_reference.source = sum_source(pixels_);
        } else {
          add_tile(i - 1, kScale, of_reference, list_distorted<kScale>(taps_, track.columns, runs_, pixels_));
        }
      }
    }
  }

  void add_tile(size_t other, int scale, const ScaleSums& of_reference, int64_t flat_variance) {
    const int32_t noise = split_variances(pixels_);
    for (size_t variant = 0; variant < limits_.size(); ++variant) {
      ScaleSums& sums = sums_[job_.slot(other, variant)][scale];
      sums.source += of_reference.source;
      sums.kept += sum_received(pixels_, limits_[variant]) - noise;
      sums.flat_pixels += of_reference.flat_pixels;
      sums.flat_variance += flat_variance;
    }
  }

  TapTable taps_;
  ReferenceRuns runs_{};
  PixelList pixels_{};
  Job<Measure> job_;
  int width_;
  int height_;
  std::vector<GainLimit> limits_;
  std::vector<Track> tracks_;  // the reference's is the first

  // Of the pictures that are being swept together.
  std::span<Track> active_;
  std::span<Measure::Sums> sums_;
  std::array<Progress, kScales> progress_;
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  return std::make_unique<Kernel>(job);
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace lockstep::vif {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target target) {
  using Make = std::unique_ptr<CpuKernel<Measure>>(const Job<Measure>&);
  return LOCKSTEP_FOR_TARGET(Make, make_kernel, target)(job);
}

}  // namespace lockstep::vif
#endif
