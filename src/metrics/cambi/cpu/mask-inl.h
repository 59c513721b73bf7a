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
        pairs_(1, size_.width),
        codes_(kRing, size_.width),
        levels_(1, size_.width),
        columns_level_(1, size_.width) {}

  // Returns false if a sample is too large for the bit depth.
  bool run(const Plane& luma, Scale& first) {
    bits_ = 0;
    std::fill_n(levels_.row(0), size_.width, 0);
    if (smoothed_) read_row(luma, 0, codes(0));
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

  // Smoothing needs the row below, and has kept what it needs of row y.
  void make_codes(const Plane& luma, int y) {
    read_row(luma, smoothed_ ? std::min(y + 1, size_.height - 1) : y, codes(y));
  }

  void read_row(const Plane& luma, int y, int16_t* out) {
    depth_ > 8 ? read_row<uint16_t>(luma, y, out) : read_row<uint8_t>(luma, y, out);
  }

  template <class Sample>
  void read_row(const Plane& luma, int y, int16_t* out) {
    const Sample* samples = luma.row<const Sample>(rows_[y]);
    const Sample* ahead = luma.row<const Sample>(rows_[std::min(y + 2, size_.height - 1)]);
    if (!columns_.empty()) {
      auto* const picked = reinterpret_cast<Sample*>(picked_.data());
      const int* const columns = columns_.data();
      for (int x = 0, width = size_.width; x < width; ++x) picked[x] = samples[columns[x]];
      samples = picked;
    }
    smoothed_ ? to_codes</*kSmoothed=*/true>(samples, ahead, out)
              : to_codes</*kSmoothed=*/false>(samples, ahead, out);
  }

  // Rows of codes have their last column repeated.
  template <bool kSmoothed, class Sample>
  HWY_NOINLINE void to_codes(const Sample* samples, const Sample* ahead, int16_t* out) {
    const int width = size_.width;
    const int depth = depth_;
    int16_t* const pairs = pairs_.row(0);
    V16 bits = Zero(d16);
    // 8-bit samples stay as they are, since the sum of four is already their 10-bit mean.
    const auto scaled = [&](V16 some) HWY_ATTR {
      if constexpr (sizeof(Sample) == 1) return some;
      const auto eleven_bits = ShiftRight<5>(ShiftLeftSame(BitCast(du16, some), 16 - depth));
      return BitCast(d16, AverageRound(eleven_bits, Zero(du16)));
    };
    const auto store = [&](int x, V16 own, V16 right) HWY_ATTR {
      if constexpr (sizeof(Sample) > 1) bits = Or(bits, own);
      if constexpr (kSmoothed) {
        const V16 pair = Add(scaled(own), scaled(right));
        const V16 square = Add(Load(d16, pairs + x), pair);
        Store(pair, d16, pairs + x);
        Store(sizeof(Sample) == 1 ? square : ShiftRight<2>(square), d16, out + x);
      } else {
        Store(sizeof(Sample) == 1 ? ShiftLeft<2>(own) : scaled(own), d16, out + x);
      }
    };
    int x = 0;
    for (; x + kCodeLanes < width; x += kCodeLanes) {
      hwy::Prefetch(ahead + x);
      store(x, load_samples(samples + x), load_samples(samples + x + 1));
    }
    const V16 own = load_samples(samples + x, width - x);
    store(x, own, IfThenElse(FirstN(d16, width - x - 1), load_samples(samples + x + 1, width - x - 1), own));
    out[width] = out[width - 1];
    if constexpr (sizeof(Sample) > 1) bits_ |= ReduceMax(du16, BitCast(du16, bits));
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
  // This is empty if the width is not resampled.
  std::vector<int> columns_;
  std::vector<uint16_t> picked_;
  // Holds the sums of neighbours in the unsmoothed row before.
  simd::PaddedRows<int16_t> pairs_;
  // Holds a ring of kRing rows.
  simd::PaddedRows<int16_t> codes_;
  // Each column has a bit for each recent row, with the newest in the lowest bit.
  simd::PaddedRows<int16_t> levels_;
  // Counts, for each column, how many of the mask's rows are level.
  simd::PaddedRows<uint8_t> columns_level_;
  // This has as many significant bits as the largest sample so far.
  int bits_ = 0;
};

}  // namespace lockstep::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
