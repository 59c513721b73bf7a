// The sums of the error maps of one channel of one level, in the order that constants.kernel states.
#if defined(LOCKSTEP_SSIMULACRA2_TALLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SSIMULACRA2_TALLIES_INL_H
#undef LOCKSTEP_SSIMULACRA2_TALLIES_INL_H
#else
#define LOCKSTEP_SSIMULACRA2_TALLIES_INL_H
#endif

#include "metrics/ssimulacra2/ssimulacra2.h"
#include "simd/padded_row.h"
#include "simd/real-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::ssimulacra2::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;
using namespace lockstep::HWY_NAMESPACE::vector;
#include "metrics/ssimulacra2/maps.kernel"

// Aligned room for `count` values of a type that is made of vectors.
template <class T>
class VectorArray {
 public:
  explicit VectorArray(int count) : floats_(1, count * static_cast<int>(sizeof(T) / sizeof(float))) {}
  T* data() const { return reinterpret_cast<T*>(floats_.row(0)); }

 private:
  simd::PaddedRows<float> floats_;
};

// The running sums of one channel, kept for each tile of kLanes columns.
class Tallies {
 public:
  Tallies(int width, int height)
      : width_(width),
        height_(height),
        tiles_(divide_up(width, kLanes)),
        runs_(tiles_),
        totals_(kTotalsPerColumn * tiles_) {}

  // Returns what the run that row `y` belongs to has gathered above that row.
  HWY_INLINE Tally resume(int tile, int y) const {
    return y % kRowsPerRun == 0 ? empty_tally() : runs_.data()[tile];
  }
  HWY_INLINE void pause(int tile, const Tally& run) const { runs_.data()[tile] = run; }

  // Call this after each row. It returns the tally that the next row adds to.
  HWY_INLINE Tally after_row(int tile, int y, const Tally& run) const {
    if (y % kRowsPerRun != kRowsPerRun - 1 && y != height_ - 1) return run;
    Tally& total = totals_.data()[y / kRowsPerRun % kTotalsPerColumn * tiles_ + tile];
    UNROLL
    for (int power = 0; power < kPowers; ++power) total.at[power] = total.at[power] + run.at[power];
    return empty_tally();
  }

  // Computes the means, and clears the totals for the next frame.
  void take_means(double* means) const {
    for (int power = 0; power < kPowers; ++power) {
      for (int left = 0; left < width_; left += kStripWidth) {
        std::array<float, kTotalsPerStrip> strip{};
        for (int x = left; x < std::min(left + kStripWidth, width_); x += kLanes) {
          for (int turn = 0; turn < kTotalsPerColumn; ++turn) {
            Real& total = totals_.data()[turn * tiles_ + x / kLanes].at[power];
            StoreN(total.v, df, &strip[turn * kStripWidth + x - left], width_ - x);
            total = 0.0F;
          }
        }
        means[power] += strip_sum(strip);
      }
      means[power] /= static_cast<double>(width_) * height_;
    }
  }

 private:
  int width_;
  int height_;
  int tiles_;
  VectorArray<Tally> runs_;
  VectorArray<Tally> totals_;
};

}  // namespace lockstep::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
