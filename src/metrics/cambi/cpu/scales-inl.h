// The five scales, as a chain of mode filters that rows stream through.
#if defined(LOCKSTEP_CAMBI_SCALES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_CAMBI_SCALES_INL_H
#undef LOCKSTEP_CAMBI_SCALES_INL_H
#else
#define LOCKSTEP_CAMBI_SCALES_INL_H
#endif

#include <algorithm>
#include <memory>

#include "metrics/cambi/cpu/windows-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cambi::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Computes vote() as the largest value if it occurs twice, and otherwise the smallest.
HWY_INLINE V16 votes(V16 a, V16 b, V16 c) {
  const V16 low = Min(a, b);
  const V16 high = Max(a, b);
  const V16 middle = Max(low, Min(high, c));
  return IfThenElse(Eq(middle, Max(high, c)), middle, Min(low, c));
}

// One scale's mode filter and windows. Its rows hold keys, which are codes with kNotFlat set where the mask
// is clear.
class Scale {
 public:
  Scale(const Analysis& analysis, int index, const float* reciprocals)
      : size_(analysis.scale(index)),
        unfiltered_(2, size_.width),
        across_(2, size_.width),
        filtered_(1, size_.width),
        windows_(analysis, size_, reciprocals),
        next_(index + 1 < kScales ? std::make_unique<Scale>(analysis, index + 1, reciprocals) : nullptr) {}

  const Values& values() const { return windows_.values(); }
  const Scale* next() const { return next_.get(); }

  // `maps` is null, or holds zeros for this scale and the following ones.
  void start(float* maps) {
    windows_.start(maps);
    if (next_) next_->start(maps != nullptr ? maps + size_.samples() : nullptr);
  }

  // Fill this row, and then call push(y).
  int16_t* row(int y) const { return unfiltered_.row(y & 1); }

  // The first and last rows pass unfiltered.
  void push(int y) {
    filter(y);
    if (y >= 2) pass_on(y - 1, filtered_.row(0));
    if (y == 0 || y == size_.height - 1) pass_on(y, row(y));
  }

 private:
  // Takes row y, and makes the filtered row y - 1 if y is at least 2. Repeating the outer columns leaves them
  // unfiltered.
  HWY_NOINLINE void filter(int y) {
    const int width = size_.width;
    int16_t* own = row(y);
    own[-1] = own[0];
    own[width] = own[width - 1];
    const int16_t* before = row(y - 1);
    int16_t* oldest = across_.row(y & 1);
    const int16_t* older = across_.row((y - 1) & 1);
    int16_t* out = filtered_.row(0);
    const V16 flag = Set(d16, kNotFlat);
    for (int x = 0; x < width; x += kCodeLanes) {
      const V16 across = votes(AndNot(flag, LoadU(d16, own + x - 1)), AndNot(flag, Load(d16, own + x)),
                               AndNot(flag, LoadU(d16, own + x + 1)));
      const V16 code = votes(Load(d16, oldest + x), Load(d16, older + x), across);
      Store(across, d16, oldest + x);
      Store(OrAnd(code, flag, Load(d16, before + x)), d16, out + x);
    }
  }

  void pass_on(int y, int16_t* keys) {
    windows_.push(y, keys);
    if (!next_ || y % 2 != 0) return;
    int16_t* out = next_->row(y / 2);
    for (int x = 0, width = size_.width; x < width; x += 2 * kCodeLanes, out += kCodeLanes)
      Store(ConcatEven(d16, Load(d16, keys + x + kCodeLanes), Load(d16, keys + x)), d16, out);
    next_->push(y / 2);
  }

  Size size_;
  // `unfiltered_` and `across_` are rings of two rows.
  simd::PaddedRows<int16_t> unfiltered_;
  simd::PaddedRows<int16_t> across_;
  simd::PaddedRows<int16_t> filtered_;
  Windows windows_;
  std::unique_ptr<Scale> next_;
};

}  // namespace lockstep::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
