// The one filter behind every pass: multiply-adds of pairs of signed 16-bit words into 32-bit sums.
//
// The taps add up to 2^16, so flipping the top bit of unsigned words makes them signed and takes exactly 2^31
// off the sum. A 32-bit input is filtered as two words: the low one's sum, rounded, joins the high one's.
#if defined(LOCKSTEP_VIF_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_FILTER_INL_H
#undef LOCKSTEP_VIF_FILTER_INL_H
#else
#define LOCKSTEP_VIF_FILTER_INL_H
#endif

#include <algorithm>
#include <cstdint>
#include <utility>

#include "metrics/vif/cpu/tile-inl.h"
#include "simd/weave-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

constexpr int32_t kUnflip = INT32_MIN;  // restores the sum of flipped words
constexpr int32_t kRounding = 1 << 15;  // of a sum that loses its low word

constexpr int kTapPairs = 2 * kMargin + 2;

// A pair with a tap too large for a signed word is stored halved, and applied twice.
constexpr int applications(int scale, int first_offset) {
  const uint32_t larger = std::max(tap(scale, first_offset), tap(scale, first_offset + 1));
  return larger == 0 ? 0 : larger <= INT16_MAX ? 1 : 2;
}

// Entry kMargin + 1 + k of a scale has the taps at offsets k and k + 1, in every lane.
struct TapTable {
  TapTable() {
    for (int scale = 0; scale < kScales; ++scale) {
      for (int i = 0; i < kTapPairs; ++i) {
        const int offset = i - kMargin - 1;
        const int shift = applications(scale, offset) / 2;
        std::fill_n(pairs[scale][i], kLanes,
                    tap(scale, offset) >> shift | tap(scale, offset + 1) >> shift << 16);
      }
    }
  }

  alignas(64) int32_t pairs[kScales][kTapPairs][kLanes];
};

// With 32 registers the taps are copied out of the table, or every vector store would make them be reloaded.
template <int kScale>
class Taps {
 public:
  HWY_INLINE explicit Taps(const TapTable& table) : Taps(table, std::make_index_sequence<kTapPairs>()) {}

  // Adds the words of `pairs`, weighted as if at `offset` and `offset + 1` from the centre.
  HWY_INLINE V32 apply(int offset, V16 pairs, V32 sum) const {
    const int times = applications(kScale, offset);
    if (times == 0) return sum;
    const int i = kMargin + 1 + offset;
    const V16 taps = BitCast(d16, kLanes == 16 ? held_[i] : Load(d32, stored_[i]));
    sum = mul_add_pairs(pairs, taps, sum);
    return times == 1 ? sum : mul_add_pairs(pairs, taps, sum);
  }

 private:
  // g++ would turn a loop into a copy through the stack.
  template <size_t... kIndex>
  HWY_INLINE Taps(const TapTable& table, std::index_sequence<kIndex...> /*indices*/)
      : stored_(table.pairs[kScale]), held_{Load(d32, stored_[kIndex])...} {}

  const int32_t (*stored_)[kLanes];
  V32 held_[kTapPairs];
};

// Adds to the sums of kStreams inputs at kOutputs positions, kSpacing apart; each load serves all of them.
// words_at(stream, offset) gives the pair at an even offset from the first position.
template <int kSpacing, int kScale, int kStreams, int kOutputs, class WordsAt>
HWY_INLINE void filter(const Taps<kScale>& taps, V32 (&sums)[kStreams][kOutputs], WordsAt words_at) {
  UNROLL
  for (int offset = -kReach<kScale>; offset <= kReach<kScale> + (kOutputs - 1) * kSpacing; offset += 2) {
    UNROLL
    for (int stream = 0; stream < kStreams; ++stream) {
      const V16 words = pin(words_at(stream, offset));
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

HWY_INLINE V16 flip(V16 words) { return Xor(words, Set(d16, INT16_MIN)); }

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
