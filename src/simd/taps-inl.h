// Sums of 16-bit words times constant taps. x86 multiplies and adds a pair of words in one step, and Arm half
// a vector, so each gets its own order of the words. Include it after hwy/highway.h.
#if defined(LOCKSTEP_SIMD_TAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SIMD_TAPS_INL_H
#undef LOCKSTEP_SIMD_TAPS_INL_H
#else
#define LOCKSTEP_SIMD_TAPS_INL_H
#endif

#include "simd/weave-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

#if HWY_ARCH_ARM
HWY_INLINE V32 mul_add_half(V16 words, bool upper, int tap, V32 sum) {
  if (tap == 0) return sum;
  const auto word = static_cast<int16_t>(tap);
  return V32(upper ? vmlal_high_n_s16(sum.raw, words.raw, word)
                   : vmlal_n_s16(sum.raw, vget_low_s16(words.raw), word));
}
#endif

// Two words for each 32-bit lane. They lie side by side on x86, and in the two halves of the vector on Arm.
class WordPairs {
 public:
  WordPairs() = default;

  // The words must already be in this target's order.
  HWY_INLINE explicit WordPairs(V16 words) : words_(words) {}

  // Words 2i and 2i + 1 are the first and the second of lane i.
  static HWY_INLINE WordPairs adjacent(V16 words) {
#if HWY_ARCH_ARM
    const Repartition<uint8_t, decltype(d16)> d8;
    const auto order = Dup128VecFromValues(d8, 0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    words = BitCast(d16, TableLookupBytes(words, order));
#endif
    return WordPairs(words);
  }

  // Pairs the lower (kFrom = 0) or the upper (kFrom = 16) words of the lanes of two vectors.
  template <int kFrom>
  static HWY_INLINE WordPairs woven(V32 firsts, V32 seconds) {
    if constexpr (!HWY_ARCH_ARM) return WordPairs(weave<kFrom>(firsts, seconds));
    const V16 lower = BitCast(d16, firsts);
    const V16 upper = BitCast(d16, seconds);
    return WordPairs(kFrom == 0 ? ConcatEven(d16, upper, lower) : ConcatOdd(d16, upper, lower));
  }

  // Combines the first words of these pairs with the second words of `other`.
  HWY_INLINE WordPairs with_seconds_of(WordPairs other) const {
    return WordPairs(HWY_ARCH_ARM ? ConcatUpperLower(d16, other.words_, words_)
                                  : OddEven(other.words_, words_));
  }

  HWY_INLINE WordPairs plus(WordPairs other) const { return WordPairs(Add(words_, other.words_)); }

  // Adds the two words of each lane, times their taps, to the lane of the sum.
  HWY_INLINE V32 mul_add(int first_tap, int second_tap, V32 sum) const {
#if HWY_ARCH_ARM
    return mul_add_half(words_, true, second_tap, mul_add_half(words_, false, first_tap, sum));
#else
    return mul_add_pairs(words_, set_pair(first_tap, second_tap), sum);
#endif
  }

  HWY_INLINE V16 words() const { return words_; }

 private:
  V16 words_;
};

// Adds the words of two rows, times their taps, to the sum: those in the lower or the upper half of each 128
// bits. ReorderDemote2To and narrow_shifted put two such sums back in order.
HWY_INLINE V32 mul_add_rows(V16 first, V16 second, bool upper, int first_tap, int second_tap, V32 sum) {
#if HWY_ARCH_ARM
  return mul_add_half(second, upper, second_tap, mul_add_half(first, upper, first_tap, sum));
#else
  const V16 pairs = upper ? InterleaveUpper(d16, first, second) : InterleaveLower(d16, first, second);
  return mul_add_pairs(pairs, set_pair(first_tap, second_tap), sum);
#endif
}

// Shifts down by the depth of these samples, and saturates to words.
template <class Sample>
HWY_INLINE V16 narrow_shifted(V32 lower, V32 upper, int depth) {
  if constexpr (sizeof(Sample) > 1) {
    return ReorderDemote2To(d16, ShiftRightSame(lower, depth), ShiftRightSame(upper, depth));
  } else {
#if HWY_ARCH_ARM
    return V16(vqshrn_high_n_s32(vqshrn_n_s32(lower.raw, 8), upper.raw, 8));
#else
    return ReorderDemote2To(d16, ShiftRight<8>(lower), ShiftRight<8>(upper));
#endif
  }
}

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
