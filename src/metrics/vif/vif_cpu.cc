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
#include "metrics/vif/cpu/pyramid-inl.h"
#include "metrics/vif/cpu/vertical-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {
namespace {

// At most this many distorted pictures share one sweep of the reference. More would push the levels out of
// the cache.
constexpr int kMaxTogether = 4;

// One picture on its way through the pyramid.
template <class Sample>
struct Track {
  Track(int width, int height) : columns(Columns::storage_for(width)) {
    for (int scale = 0; scale < kScales; ++scale) {
      levels.emplace_back(width >> scale, height >> scale, reach_of(scale));
    }
  }

  BandReader<Sample> reader;
  std::vector<Level> levels;
  hwy::AlignedVector<int32_t> columns;
};

template <class Sample>
class Kernel final : public CpuKernel<Measure> {
 public:
  explicit Kernel(const Job<Measure>& job)
      : job_(job),
        width_(job.format.plane_width(job.shared.plane)),
        height_(job.format.plane_height(job.shared.plane)) {
    for (const Measure::Variant& variant : job.variants) {
      limits_.emplace_back(variant.gain_limit);
      highest_limit_ = std::max(highest_limit_, variant.gain_limit);
    }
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
      swept_ = {};
      while (swept_[0] < height_) {
        for (size_t i = 0; i < active_.size(); ++i) {
          const Plane& plane = (i == 0 ? reference : together[i - 1]).plane(job_.shared.plane);
          active_[i].reader.find_rows({plane, width_, height_, job_.format.depth}, swept_[0]);
        }
        sweep<0>();
      }
    }
  }

 private:
  template <int kScale>
  static constexpr bool kBytes = kScale == 0 && sizeof(Sample) == 1;

  // Sweeps the next band of a level, and then all that this completes of the later levels.
  template <int kScale>
  void sweep() {
    const int top = swept_[kScale];
    const int last = last_block(width_ >> kScale);
    for (int block = 0; block <= last; ++block) {
      for (size_t picture = 0; picture < active_.size(); ++picture) sweep_block<kScale>(picture, block, top);
    }
    swept_[kScale] += kBandHeight;
    if constexpr (kScale + 1 < kScales) {
      for (Track<Sample>& track : active_) feed<kScale + 1>(track, last + 1, top);
      advance<kScale + 1>(top / 2);
    }
  }

  // Picture 0 is the reference, and comes first. No step reads what the one before it has only just stored,
  // since an unaligned load would have to wait for that.
  template <int kScale>
  void sweep_block(size_t picture, int block, int top) {
    Track<Sample>& track = active_[picture];
    Level& level = track.levels[kScale];
    const RowPair* band = level.at(block, top / 2);
    const Columns columns(track.columns.data(), block);
    const bool measured = kScale >= job_.shared.first_scale;
    const auto fetch_ahead = [&](int part) HWY_ATTR {
      if constexpr (kScale == 0) track.reader.fetch_ahead(part);
    };
    if constexpr (kScale == 0) track.reader.read(block, level);
    if (kScale == 0 && measured && (kBytes<0> || job_.format.depth <= kDeepestFolded)) {
      fold_means_down<kBytes<0>>(taps_, band, columns);
    } else {
      if constexpr (kScale + 1 < kScales) halve_down<kScale + 1, kBytes<kScale>>(taps_, band, columns);
      if (measured) filter_means_down<kScale>(taps_, band, columns);
    }
    fetch_ahead(0);
    if (measured) {
      const RowPair* upcoming = level.at(block + 1, top / 2);
      filter_products_down<kScale, kBytes<kScale>>(taps_, band, band, upcoming,
                                                   columns.from_plane(Columns::kSquaresLow));
      fetch_ahead(1);
      if (picture > 0) filter_cross_down<kScale>(track, block, top);
    }
    if constexpr (kScale + 1 < kScales) feed<kScale + 1>(track, block, top);
    fetch_ahead(2);
    if (!measured || block == 0) return;
    const TileArea tile{std::min(kTileWidth, (width_ >> kScale) - (block - 1) * kTileWidth),
                        std::min(kBandHeight, (height_ >> kScale) - top)};
    if (picture == 0) {
      earlier_textured_ = block > 1 && pixels_.size > 0;
      of_reference_.flat_pixels = list_reference<kScale>(taps_, columns, tile, rows_, pixels_);
      fetch_ahead(3);
      of_reference_.source = sum_source(pixels_);
    } else {
      const int64_t flat_variance = list_distorted<kScale>(taps_, columns, tile, rows_, pixels_);
      fetch_ahead(3);
      add_tile(picture - 1, kScale, flat_variance);
    }
  }

  // Only a tile with textured pixels needs the products of the two pictures, for its own block and the one
  // before.
  template <int kScale>
  void filter_cross_down(Track<Sample>& track, int block, int top) {
    if (block == 0 || pixels_.size == 0) return;
    for (int each = earlier_textured_ ? block : block - 1; each <= block; ++each) {
      filter_products_down<kScale, kBytes<kScale>>(
          taps_, track.levels[kScale].at(each, top / 2), active_[0].levels[kScale].at(each, top / 2),
          track.levels[kScale].at(block + 1, top / 2),
          Columns(track.columns.data(), each).from_plane(Columns::kCrossLow));
    }
  }

  template <int kNext>
  void feed(Track<Sample>& track, int block, int top) {
    halve_along<kNext>(taps_, {track.columns.data(), block}, track.levels[kNext].at(block / 2, top / 4),
                       block % 2);
  }

  // Takes note that half a band of a level has arrived, from row `first` on.
  template <int kScale>
  void advance(int first) {
    const int height = height_ >> kScale;
    const int rows = std::min(first + kBandHeight / 2, height);
    for (Track<Sample>& track : active_) {
      for (int y = first; y < rows; y += 2) track.levels[kScale].mirror_columns(y / 2);
    }
    while (swept_[kScale] < height &&
           rows >= std::min(swept_[kScale] + kBandHeight + kReach<kScale>, height)) {
      for (Track<Sample>& track : active_) track.levels[kScale].mirror_rows(swept_[kScale]);
      sweep<kScale>();
    }
  }

  void add_tile(size_t other, int scale, int64_t flat_variance) {
    const ChannelLogs logs = pixels_.size == 0 ? ChannelLogs{} : split_variances(pixels_, highest_limit_);
    for (size_t variant = 0; variant < limits_.size(); ++variant) {
      const bool highest = job_.variants[variant].gain_limit == highest_limit_;
      ScaleSums& sums = sums_[job_.slot(other, variant)][scale];
      sums.source += of_reference_.source;
      sums.kept += (highest ? logs.received : sum_received(pixels_, limits_[variant])) - logs.noise;
      sums.flat_pixels += of_reference_.flat_pixels;
      sums.flat_variance += flat_variance;
    }
  }

  TapTable taps_;
  ReferenceRows rows_{};
  PixelList pixels_{};
  // Holds the reference's sums for the current tile.
  ScaleSums of_reference_{};
  // This is true if the tile before the current one had textured pixels.
  bool earlier_textured_ = false;
  Job<Measure> job_;
  int width_;
  int height_;
  std::vector<GainLimit> limits_;
  double highest_limit_ = 0;
  // The reference's track comes first.
  std::vector<Track<Sample>> tracks_;

  // These are the tracks and the sums of the pictures that are being swept together.
  std::span<Track<Sample>> active_;
  std::span<Measure::Sums> sums_;
  // Counts the swept rows of each level.
  std::array<int, kScales> swept_{};
};

}  // namespace

std::unique_ptr<CpuKernel<Measure>> make_kernel(const Job<Measure>& job) {
  if (job.format.depth > 8) return std::make_unique<Kernel<uint16_t>>(job);
  return std::make_unique<Kernel<uint8_t>>(job);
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
