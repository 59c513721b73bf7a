// The one filter behind every pass: multiply-adds of pairs of 16-bit words into 32-bit sums.
//
// A 32-bit input is filtered as two words: the low one's sum, rounded, joins the high one's.
#if defined(LOCKSTEP_VIF_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_FILTER_INL_H
#undef LOCKSTEP_VIF_FILTER_INL_H
#else
#define LOCKSTEP_VIF_FILTER_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/taps-inl.h"
#include "simd/weave-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Adding this turns the sum of flipped words back into the true sum.
constexpr int32_t kUnflip = static_cast<int32_t>(kFlippedBit << 16);
// Adding this rounds a sum whose low word is then dropped.
constexpr int32_t kRounding = 1 << 15;

// Adds to the sums of kStreams inputs at kOutputs positions, kSpacing apart; each load serves all of them.
// words_at(stream, offset) gives the pair at an even offset from the first position.
template <int kSpacing, int kScale, int kStreams, int kOutputs, class WordsAt>
HWY_INLINE void filter(const Taps<kScale>& taps, V32 (&sums)[kStreams][kOutputs], WordsAt words_at) {
  UNROLL
  for (int offset = -kReach<kScale>; offset <= kReach<kScale> + (kOutputs - 1) * kSpacing; offset += 2) {
    UNROLL
    for (int stream = 0; stream < kStreams; ++stream) {
      const WordPairs words(pin(words_at(stream, offset).words()));
      UNROLL
      for (int output = 0; output < kOutputs; ++output) {
        V32& sum = sums[stream][output];
        sum = taps.apply(offset - output * kSpacing, words, sum);
      }
    }
  }
}

template <int kOutputs>
HWY_INLINE void start(V32 (&sums)[kOutputs], int32_t value) {
  UNROLL
  for (V32& sum : sums) sum = Set(d32, value);
}

HWY_INLINE V16 flip(V16 words) { return Xor(words, Set(d16, static_cast<int16_t>(kFlippedBit))); }

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
