// The Gaussian's taps, in the form in which each processor multiplies by them.
#if defined(LOCKSTEP_VIF_TAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_TAPS_INL_H
#undef LOCKSTEP_VIF_TAPS_INL_H
#else
#define LOCKSTEP_VIF_TAPS_INL_H
#endif

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "metrics/vif/cpu/tile-inl.h"
#include "simd/taps-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

#if HWY_ARCH_ARM
// Arm multiplies unsigned words, so none is flipped.
constexpr uint32_t kFlippedBit = 0;

// Entry k of a scale has the tap at offset k. The entry after the last tap has half the centre's.
struct TapTable {
  static constexpr int kHalfCentre = kMargin + 1;

  TapTable() {
    for (int scale = 0; scale < kScales; ++scale) {
      for (int k = 0; k <= kMargin; ++k) taps[scale][k] = tap(scale, k);
      taps[scale][kHalfCentre] = tap(scale, 0) / 2;
    }
  }

  alignas(16) uint16_t taps[kScales][4 * kLanes]{};
};

// A multiplication can take its tap from any lane, so two registers hold them all.
template <int kScale>
class Taps {
 public:
  HWY_INLINE explicit Taps(const TapTable& table)
      : held_{vld1q_u16(table.taps[kScale]), vld1q_u16(table.taps[kScale] + 2 * kLanes)} {}

  // Adds the words of `pairs`, weighted as if at `offset` and `offset + 1` from the centre.
  HWY_INLINE V32 apply(int offset, WordPairs pairs, V32 sum) const {
    return weigh(pairs, /*second=*/true, std::abs(offset + 1),
                 weigh(pairs, /*second=*/false, std::abs(offset), sum));
  }

  // Works like apply, on sums of the two words that are equally far from the centre. The centre has been
  // added to itself.
  HWY_INLINE V32 apply_folded(int offset, WordPairs pairs, V32 sum) const {
    sum = offset == 0 ? by_entry(pairs, /*second=*/false, TapTable::kHalfCentre, sum)
                      : weigh(pairs, /*second=*/false, offset, sum);
    return weigh(pairs, /*second=*/true, offset + 1, sum);
  }

  // Adds only the second words, weighted as the centre.
  HWY_INLINE V32 apply_centre(WordPairs pairs, V32 sum) const {
    return weigh(pairs, /*second=*/true, 0, sum);
  }

 private:
  HWY_INLINE V32 weigh(WordPairs pairs, bool second, int distance, V32 sum) const {
    return distance > kWidestRadius >> kScale ? sum : by_entry(pairs, second, distance, sum);
  }

  // The intrinsics need their lane as a constant, which this search finds at compile time.
  template <int kEntry = 0>
  HWY_INLINE V32 by_entry(WordPairs pairs, bool second, int entry, V32 sum) const {
    if constexpr (kEntry < TapTable::kHalfCentre) {
      if (entry > kEntry) return by_entry<kEntry + 1>(pairs, second, entry, sum);
    }
    const uint16x8_t words = BitCast(du16, pairs.words()).raw;
    const uint16x8_t taps = held_[kEntry / (2 * kLanes)];
    const uint32x4_t before = BitCast(du32, sum).raw;
    constexpr int kLane = kEntry % (2 * kLanes);
    return V32(vreinterpretq_s32_u32(second ? vmlal_high_laneq_u16(before, words, taps, kLane)
                                            : vmlal_laneq_u16(before, vget_low_u16(words), taps, kLane)));
  }

  uint16x8_t held_[2];
};
#else
// x86 multiplies signed words. The taps add up to 2^16, so flipping the top bit of unsigned words makes them
// signed and takes exactly 2^31 off the sum.
constexpr uint32_t kFlippedBit = 1 << 15;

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
  HWY_INLINE V32 apply(int offset, WordPairs pairs, V32 sum) const {
    const int times = applications(kScale, offset);
    if (times == 0) return sum;
    const int i = kMargin + 1 + offset;
    const V16 taps = BitCast(d16, kLanes == 16 ? held_[i] : Load(d32, stored_[i]));
    sum = mul_add_pairs(pairs.words(), taps, sum);
    return times == 1 ? sum : mul_add_pairs(pairs.words(), taps, sum);
  }

  // Works like apply, on sums of the two words that are equally far from the centre. The centre has been
  // added to itself.
  HWY_INLINE V32 apply_folded(int offset, WordPairs pairs, V32 sum) const {
    const int first = static_cast<int>(tap(kScale, offset));
    return pairs.mul_add(offset == 0 ? first / 2 : first, static_cast<int>(tap(kScale, offset + 1)), sum);
  }

  // Adds only the second words, weighted as the centre.
  HWY_INLINE V32 apply_centre(WordPairs pairs, V32 sum) const {
    return pairs.mul_add(0, tap(kScale, 0), sum);
  }

 private:
  // g++ would turn a loop into a copy through the stack.
  template <size_t... kIndex>
  HWY_INLINE Taps(const TapTable& table, std::index_sequence<kIndex...> /*indices*/)
      : stored_(table.pairs[kScale]), held_{Load(d32, stored_[kIndex])...} {}

  const int32_t (*stored_)[kLanes];
  V32 held_[kTapPairs];
};
#endif

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
