// CAMBI on a GPU: level samples, five mode filters, one dispatch for all maps, and the selection of the worst
// values, which ends at once unless most of a scale is banded.
#include <algorithm>
#include <vector>

#include "core/arithmetic.h"
#include "kernels/cambi_count.h"
#include "kernels/cambi_level.h"
#include "kernels/cambi_pick.h"
#include "kernels/cambi_select.h"
#include "kernels/cambi_vote.h"
#include "metrics/cambi/cambi.h"

namespace lockstep::cambi {
namespace {

namespace pick = kernels::cambi_pick;
namespace level = kernels::cambi_level;
namespace voting = kernels::cambi_vote;
namespace count = kernels::cambi_count;
namespace selection = kernels::cambi_select;

using gpu::Region;
using ByScale = std::array<uint32_t, kScales>;

// The totals that the GPU sends back after making one picture's maps.
struct Totals {
  std::array<uint64_t, kScales> sums;
  ByScale nonzero;
  uint32_t beyond_depth;
};

template <class Values>
Region constants(gpu::Resources& resources, const Values& values) {
  return resources.constants(std::as_bytes(std::span(values)));
}

gpu::Groups span_groups(Size size, int rows_per_thread) {
  return {divide_up(size.width, level::kSpansAcross * level::kSpanColumns),
          divide_up(size.height, level::kSpansDown * rows_per_thread)};
}

std::vector<uint32_t> visible_steps(const Visibility& visibility) {
  std::vector<uint32_t> steps(kMaxCode + 1);
  for (int step = 1; step <= visibility.largest_step(); ++step) {
    const CodeRange codes = visibility.codes_for(step);
    for (int code = codes.first; code <= codes.last; ++code) steps[code] |= 1U << (step - 1);
  }
  return steps;
}

// The dispatches that turn one picture into its banding maps.
class MapMaker {
 public:
  // Resampling has the first stage whether it is needed or not, so that all requests share their stages.
  enum Stage { kPick, kLevel, kVote, kCount = kVote + kScales, kStages };

  MapMaker(const Analysis& analysis, const Format& format, int pictures, gpu::Resources& resources)
      : analysis_(analysis),
        depth_(format.depth),
        pitch_(round_up(2 * analysis.scale(0).width, 32)),
        level_spans_(divide_up(analysis.size.width, level::kSpanColumns)),
        level_(resources.kernel(level::kSet)),
        first_vote_(resources.kernel(voting::kSet, "FIRST=1")),
        later_vote_(resources.kernel(voting::kSet, "FIRST=0")),
        count_(resources.kernel(count::kSet)),
        visible_steps_(constants(resources, visible_steps(analysis.visibility))),
        reciprocals_(constants(resources, analysis.reciprocals())) {
    const Size size = analysis.size;
    if (size != size_of(format)) {
      pick_ = &resources.kernel(pick::kSet);
      std::vector<int> columns = picks(format.width, size.width);
      columns.resize(round_up(size.width, 2 * pick::kPairsPerGroup));
      picked_pitch_ = 2 * static_cast<int>(columns.size());
      columns_ = constants(resources, columns);
      rows_ = constants(resources, picks(format.height, size.height));
    }
    size_t key_rows = 0;
    for (int scale = 0; scale < kScales; ++scale) key_rows += analysis.scale(scale).height;
    for (int i = 0; i < pictures; ++i) {
      planes_.push_back({.picked = resources.scratch(static_cast<size_t>(picked_pitch_) * size.height),
                         .codes = resources.scratch(static_cast<size_t>(pitch_) * analysis.scale(0).height),
                         .levels = resources.scratch(sizeof(uint32_t) * level_spans_ * size.height),
                         .keys = resources.scratch(pitch_ * key_rows),
                         .totals = resources.results(sizeof(Totals))});
    }
  }

  const Region& totals(size_t picture) const { return planes_[picture].totals; }

  void encode(size_t picture, gpu::PlaneView luma, Address maps, gpu::Encoder& encoder) const {
    const Planes& planes = planes_[picture];
    if (pick_ != nullptr) luma = resample(planes, luma, encoder);
    const auto [width, height] = analysis_.size;
    encoder.dispatch(kLevel, level_, span_groups(analysis_.size, level::kRowsPerThread),
                     level::Params{luma.data, encoder.address(planes.codes), encoder.address(planes.levels),
                                   encoder.address(planes.totals) + offsetof(Totals, beyond_depth),
                                   luma.pitch, pitch_, depth_ > 8 || pick_ != nullptr, depth_, width, height,
                                   analysis_.smoothed, analysis_.halved});
    filter_scales(planes, encoder);
    count_windows(planes, maps, encoder);
  }

 private:
  struct Planes {
    Region picked;
    Region codes;
    Region levels;
    Region keys;
    Region totals;
  };

  gpu::PlaneView resample(const Planes& planes, gpu::PlaneView luma, gpu::Encoder& encoder) const {
    const gpu::PlaneView picked{encoder.address(planes.picked), picked_pitch_};
    encoder.dispatch(kPick, *pick_, {picked_pitch_ / (4 * pick::kPairsPerGroup), analysis_.size.height},
                     pick::Params{luma.data, picked.data, encoder.address(columns_), encoder.address(rows_),
                                  luma.pitch, picked.pitch, depth_});
    return picked;
  }

  void filter_scales(const Planes& planes, gpu::Encoder& encoder) const {
    Address source = encoder.address(planes.codes);
    Address keys = encoder.address(planes.keys);
    for (int scale = 0; scale < kScales; ++scale) {
      const Size size = analysis_.scale(scale);
      encoder.dispatch(
          kVote + scale, scale == 0 ? first_vote_ : later_vote_, span_groups(size, /*rows_per_thread=*/1),
          voting::Params{source, keys, encoder.address(planes.levels), pitch_, size.width, size.height,
                         level_spans_, analysis_.size.height, analysis_.halved, analysis_.flatness_bound()});
      source = keys;
      keys += static_cast<size_t>(pitch_) * size.height;
    }
  }

  void count_windows(const Planes& planes, Address maps, gpu::Encoder& encoder) const {
    const Size size = analysis_.scale(0);
    const CodeRange centres = analysis_.visibility.centres();
    const int margin_words = divide_up(analysis_.visibility.largest_step(), 4);
    const int band_codes = 4 * (count::kCountWords - 2 * margin_words);
    gpu::Groups groups{divide_up(size.width, count::kTileColumns + 1 - analysis_.window), 0};
    for (int scale = 0; scale < kScales; ++scale)
      groups.y += divide_up(analysis_.scale(scale).height, count::kTileRows);
    const Address totals = encoder.address(planes.totals);
    encoder.dispatch(
        kCount, count_, groups,
        count::Params{encoder.address(planes.keys), maps, totals + offsetof(Totals, sums),
                      totals + offsetof(Totals, nonzero), encoder.address(visible_steps_),
                      encoder.address(reciprocals_), pitch_, size.width, size.height, analysis_.window,
                      margin_words, centres.first, centres.last, divide_up(centres.size(), band_codes),
                      band_codes, divide_up(1 << count::kReciprocalBits, band_codes)});
  }

  Analysis analysis_;
  int depth_;
  // The planes of codes and of keys share this pitch.
  int pitch_;
  int level_spans_;
  int picked_pitch_ = 0;
  // This kernel is null if the picture needs no resampling.
  const gpu::Kernel* pick_ = nullptr;
  const gpu::Kernel& level_;
  const gpu::Kernel& first_vote_;
  const gpu::Kernel& later_vote_;
  const gpu::Kernel& count_;
  Region visible_steps_;
  Region reciprocals_;
  Region columns_;
  Region rows_;
  std::vector<Planes> planes_;
};

class SumsProgram final : public GpuProgram<Measure> {
 public:
  SumsProgram(const Job<Measure>& job, gpu::Resources& resources)
      : job_(job),
        pictures_(job.shared.of_reference ? 1 : job.others),
        maker_(job.shared, job.format, pictures_, resources),
        select_(resources.kernel(selection::kSet)) {
    for (const Measure::Variant& variant : job.variants) {
      Share& share = shares_.emplace_back();
      for (int scale = 0; scale < kScales; ++scale)
        share.pooled[scale] = static_cast<uint32_t>(pooled_count(variant.share, job.shared.scale(scale)));
      share.pooled_on_device = constants(resources, share.pooled);
    }
    for (int picture = 0; picture < pictures_; ++picture) {
      maps_.push_back(resources.scratch(sizeof(float) * Maps::length(job.shared)));
      for (Share& share : shares_) {
        share.digits.push_back(
            resources.zeroed(sizeof(uint32_t) * kScales * selection::kDigits * selection::kWordsPerDigit));
        share.sums.push_back(resources.results(sizeof(uint64_t) * kScales));
      }
    }
  }

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const Size size = job_.shared.scale(0);
    const int groups = static_cast<int>(std::min(divide_up(size.samples(), kValuesPerGroup), kMaxGroups));
    for (int picture = 0; picture < pictures_; ++picture) {
      const Address maps = encoder.address(maps_[picture]);
      maker_.encode(picture, job_.shared.of_reference ? reference[0] : others[picture][0], maps, encoder);
      const Address nonzero = encoder.address(maker_.totals(picture)) + offsetof(Totals, nonzero);
      for (const Share& share : shares_) {
        for (int digit = 0; digit <= selection::kDigits; ++digit) {
          encoder.dispatch(
              MapMaker::kStages + digit, select_, {groups, kScales},
              selection::Params{maps, nonzero, encoder.address(share.pooled_on_device),
                                encoder.address(share.digits[picture]), encoder.address(share.sums[picture]),
                                size.width, size.height, groups, digit});
        }
      }
    }
  }

  void collect(const gpu::Results& results, std::span<Measure::Sums> sums) const override {
    for (int other = 0; other < job_.others; ++other) {
      const int picture = std::min(other, pictures_ - 1);
      const Totals& totals = results.read<Totals>(maker_.totals(picture))[0];
      for (size_t variant = 0; variant < shares_.size(); ++variant) {
        const Share& share = shares_[variant];
        Measure::Sums& out = sums[job_.slot(other, variant)];
        out.beyond_depth = totals.beyond_depth != 0 ? 1 : 0;
        for (int scale = 0; scale < kScales; ++scale) {
          out.worst[scale] = totals.nonzero[scale] <= share.pooled[scale]
                                 ? totals.sums[scale]
                                 : results.read<uint64_t>(share.sums[picture])[scale];
        }
      }
    }
  }

 private:
  static constexpr size_t kValuesPerGroup = 8192;
  static constexpr size_t kMaxGroups = 256;

  struct Share {
    ByScale pooled{};
    Region pooled_on_device;
    // `digits` and `sums` have one region for each picture.
    std::vector<Region> digits;
    std::vector<Region> sums;
  };

  Job<Measure> job_;
  int pictures_;
  MapMaker maker_;
  const gpu::Kernel& select_;
  std::vector<Region> maps_;
  std::vector<Share> shares_;
};

class MapsProgram final : public GpuProgram<Maps> {
 public:
  MapsProgram(const Job<Maps>& job, gpu::Resources& resources)
      : maker_(job.shared, job.format, job.others, resources), maps_(job.others) {
    for (Region& maps : maps_) maps = resources.results(sizeof(float) * Maps::length(job.shared));
  }

  void encode(const gpu::PictureView& /*reference*/, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    for (size_t i = 0; i < others.size(); ++i)
      maker_.encode(i, others[i][0], encoder.address(maps_[i]), encoder);
  }

  void collect(const gpu::Results& results, std::span<float> values) const override {
    auto next = values.begin();
    for (const Region& maps : maps_) next = std::ranges::copy(results.read<float>(maps), next).out;
  }

 private:
  MapMaker maker_;
  std::vector<Region> maps_;
};

}  // namespace

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& job, gpu::Resources& resources) {
  return std::make_unique<SumsProgram>(job, resources);
}

std::unique_ptr<GpuProgram<Maps>> Maps::gpu(const Job<Maps>& job, gpu::Resources& resources) {
  return std::make_unique<MapsProgram>(job, resources);
}

}  // namespace lockstep::cambi
