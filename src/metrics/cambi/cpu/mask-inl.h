// From luma to the first scale: 10-bit codes and the flatness mask, a row at a time.
#if defined(LOCKSTEP_CAMBI_MASK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_CAMBI_MASK_INL_H
#undef LOCKSTEP_CAMBI_MASK_INL_H
#else
#define LOCKSTEP_CAMBI_MASK_INL_H
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <vector>

#include "metrics/cambi/cpu/scales-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cambi::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

class FlatnessMask {
 public:
  FlatnessMask(const Analysis& analysis, const Format& format)
      : size_(analysis.size),
        depth_(format.depth),
        halved_(analysis.halved),
        smoothed_(analysis.smoothed),
        bound_(analysis.flatness_bound()),
        rows_(picks(format.height, size_.height)),
        columns_(size_.width != format.width ? picks(format.width, size_.width) : std::vector<int>()),
        picked_(columns_.size()),
        unsmoothed_(1, size_.width),
        pairs_(1, size_.width),
        codes_(kRing, size_.width),
        levels_(1, size_.width),
        columns_level_(1, size_.width) {}

  // False if a sample exceeds the depth.
  bool run(const Plane& luma, Scale& first) {
    bits_ = 0;
    std::fill_n(levels_.row(0), size_.width, 0);
    if (smoothed_) {
      read_row(luma, 0, unsmoothed_.row(0));
      smooth(codes(0));
    }
    make_codes(luma, 0);
    for (int y = 0; y < size_.height + kMaskRadius; ++y) {
      if (y + 1 < size_.height) make_codes(luma, y + 1);
      if (y < size_.height) {
        note_levels(codes(y), codes(std::min(y + 1, size_.height - 1)));
      } else {
        note_no_levels();
      }
      const int centre = y - kMaskRadius;
      if (centre < 0 || (halved_ && centre % 2 != 0)) continue;
      const int row = halved_ ? centre / 2 : centre;
      write_keys(codes(centre), first.row(row));
      first.push(row);
    }
    return bits_ >> depth_ == 0;
  }

 private:
  static constexpr int kRing = kMaskRadius + 2;
  static constexpr Repartition<uint8_t, decltype(d16)> du8{};

  int16_t* codes(int y) const { return codes_.row(y % kRing); }

  void make_codes(const Plane& luma, int y) {
    if (!smoothed_) return read_row(luma, y, codes(y));
    if (y + 1 < size_.height) read_row(luma, y + 1, unsmoothed_.row(0));
    smooth(codes(y));
  }

  void read_row(const Plane& luma, int y, int16_t* out) {
    depth_ > 8 ? read_row<uint16_t>(luma, y, out) : read_row<uint8_t>(luma, y, out);
  }

  template <class Sample>
  void read_row(const Plane& luma, int y, int16_t* out) {
    const Sample* samples = luma.row<const Sample>(rows_[y]);
    if (columns_.empty()) {
      return to_codes(samples, luma.row<const Sample>(rows_[std::min(y + 2, size_.height - 1)]), out);
    }
    uint16_t* picked = picked_.data();
    for (const int column : columns_) *picked++ = samples[column];
    to_codes(picked_.data(), picked_.data(), out);
  }

  // Rows of codes have their last column repeated.
  template <class Sample>
  HWY_NOINLINE void to_codes(const Sample* samples, const Sample* ahead, int16_t* out) {
    const int width = size_.width;
    const int depth = depth_;
    V16 bits = Zero(d16);
    const auto convert = [&](V16 some) HWY_ATTR {
      if constexpr (sizeof(Sample) == 1) return ShiftLeft<2>(some);
      bits = Or(bits, some);
      return BitCast(d16,
                     AverageRound(ShiftRight<5>(ShiftLeftSame(BitCast(du16, some), 16 - depth)), Zero(du16)));
    };
    int x = 0;
    for (; x + kCodeLanes <= width; x += kCodeLanes) {
      hwy::Prefetch(ahead + x);
      Store(convert(load_samples(samples + x)), d16, out + x);
    }
    if (x < width) Store(convert(load_samples(samples + x, width - x)), d16, out + x);
    out[width] = out[width - 1];
    if constexpr (sizeof(Sample) > 1) bits_ |= ReduceMax(du16, BitCast(du16, bits));
  }

  // Averages the unsmoothed row with the one before it.
  HWY_NOINLINE void smooth(int16_t* out) {
    const int width = size_.width;
    const int16_t* row = unsmoothed_.row(0);
    int16_t* pairs = pairs_.row(0);
    for (int x = 0; x < width; x += kCodeLanes) {
      const V16 pair = Add(Load(d16, row + x), LoadU(d16, row + x + 1));
      Store(ShiftRight<2>(Add(Load(d16, pairs + x), pair)), d16, out + x);
      Store(pair, d16, pairs + x);
    }
    out[width] = out[width - 1];
  }

  HWY_NOINLINE void note_levels(const int16_t* own, const int16_t* below) {
    int16_t* levels = levels_.row(0);
    for (int x = 0, width = size_.width; x < width; x += kCodeLanes) {
      const V16 code = Load(d16, own + x);
      const auto level = And(Eq(code, LoadU(d16, own + x + 1)), Eq(code, Load(d16, below + x)));
      Store(Sub(ShiftLeft<1>(Load(d16, levels + x)), VecFromMask(d16, level)), d16, levels + x);
    }
  }

  void note_no_levels() {
    int16_t* levels = levels_.row(0);
    for (int x = 0; x < size_.width; x += kCodeLanes)
      Store(ShiftLeft<1>(Load(d16, levels + x)), d16, levels + x);
  }

  HWY_NOINLINE void write_keys(const int16_t* codes, int16_t* out) {
    constexpr int kSide = 2 * kMaskRadius + 1;
    const int width = size_.width;
    const int16_t* levels = levels_.row(0);
    uint8_t* columns = columns_level_.row(0);
    for (int x = 0; x < width; x += 2 * kCodeLanes) {
      const auto recent = OrderedTruncate2To(du8, BitCast(du16, Load(d16, levels + x)),
                                             BitCast(du16, Load(d16, levels + x + kCodeLanes)));
      Store(PopulationCount(And(recent, Set(du8, (1 << kSide) - 1))), du8, columns + x);
    }
    std::fill_n(columns + width, kMaskRadius, 0);

    const V16 bound = Set(d16, static_cast<int16_t>(bound_));
    const auto keys = [&](V16 code, V16 level) HWY_ATTR {
      return IfThenElse(Gt(level, bound), code, Or(code, Set(d16, kNotFlat)));
    };
    const bool halved = halved_;
    for (int x = 0; x < width; x += 2 * kCodeLanes) {
      auto square = LoadU(du8, columns + x - kMaskRadius);
      UNROLL
      for (int i = 1; i < kSide; ++i) square = Add(square, LoadU(du8, columns + x - kMaskRadius + i));
      const V16 left = Load(d16, codes + x);
      const V16 right = Load(d16, codes + x + kCodeLanes);
      if (halved) {
        Store(keys(ConcatEven(d16, right, left), And(BitCast(d16, square), Set(d16, 255))), d16, out + x / 2);
      } else {
        Store(keys(left, PromoteLowerTo(d16, square)), d16, out + x);
        Store(keys(right, PromoteUpperTo(d16, square)), d16, out + x + kCodeLanes);
      }
    }
  }

  Size size_;
  int depth_;
  bool halved_;
  bool smoothed_;
  int bound_;
  std::vector<int> rows_;
  std::vector<int> columns_;  // empty if the width stays
  std::vector<uint16_t> picked_;
  simd::PaddedRows<int16_t> unsmoothed_;
  simd::PaddedRows<int16_t> pairs_;          // sums of neighbours in the unsmoothed row before
  simd::PaddedRows<int16_t> codes_;          // a ring
  simd::PaddedRows<int16_t> levels_;         // a bit for each recent row, the newest lowest
  simd::PaddedRows<uint8_t> columns_level_;  // how many of the mask's rows are level
  int bits_ = 0;                             // as wide as the largest sample so far
};

}  // namespace lockstep::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
