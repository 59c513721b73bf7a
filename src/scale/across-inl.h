// The first pass of scaling, which filters two rows at a time. Include it after hwy/highway.h.
#if defined(LOCKSTEP_SCALE_ACROSS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_SCALE_ACROSS_INL_H
#undef LOCKSTEP_SCALE_ACROSS_INL_H
#else
#define LOCKSTEP_SCALE_ACROSS_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/arithmetic.h"
#include "scale/scaling.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::HWY_NAMESPACE {

inline int32_t pair_of(int32_t low, int32_t high) {
  return static_cast<int32_t>((static_cast<uint32_t>(low) & 0xFFFFU) | static_cast<uint32_t>(high) << 16);
}

class RowFilter {
 public:
  // `width` is a whole number of vectors, and no less than that of the result.
  RowFilter(const scale::PlaneScaling& scaling, int width)
      : rounding_(scaling.rounding),
        extent_(scaling.across.extent()),
        pairs_(divide_up(scaling.across.length, 2)),
        table_(hwy::AllocateAligned<int32_t>(static_cast<size_t>(width) * (1 + pairs_))) {
    if (!table_) throw std::bad_alloc();
    const scale::Taps& taps = scaling.across;
    int32_t* entry = table_.get();
    for (int left = 0; left < width; left += kLanes, entry += kLanes * (1 + pairs_)) {
      const int start = starts_.emplace_back(taps.places[std::min(left, taps.results() - 1)]);
      for (int lane = 0; lane < kLanes; ++lane) {
        const int x = std::min(left + lane, taps.results() - 1);
        entry[lane] = taps.places[x] - start;
        reach_ = std::max(reach_, entry[lane] + 1);
        for (int k = 0; k < taps.length; k += 2)
          entry[(1 + k / 2) * kLanes + lane] =
              pair_of(taps.of(x)[k], k + 1 < taps.length ? taps.of(x)[k + 1] : 0);
      }
    }
  }

  // The size is in 32-bit words. The scratch memory must start as zeros.
  size_t scratch_size() const { return 2 * scratch_row(); }

  // Filters two rows. Values of 15 bits go to `first` in pairs, with the upper row's in the low half. `Deep`
  // values go to `first` for the upper row and to `second` for the lower.
  template <bool Deep>
  void run(const std::byte* upper, const std::byte* lower, int32_t* scratch, int32_t* first,
           int32_t* second) const {
    for (const auto& [row, to] : {std::pair(upper, scratch), std::pair(lower, scratch + scratch_row())}) {
      if (rounding_.source_depth > 8) {
        pair_neighbours(reinterpret_cast<const uint16_t*>(row), to);
      } else {
        pair_neighbours(reinterpret_cast<const uint8_t*>(row), to);
      }
    }
    const int vectors = vectors_for(reach_);
    const bool loads_once = vectors == vectors_for(reach_ + 2 * (pairs_ - 1));
    // Bicubic enlarging is the usual case, and gains most from a loop of a known length.
    if (vectors == 1 && pairs_ == 2 && loads_once)
      return filter<Deep, 1, /*LoadsOnce=*/true, /*Pairs=*/2>(scratch, first, second);
    if (vectors == 1) return filter<Deep, 1, /*LoadsOnce=*/false>(scratch, first, second);
    if (vectors == 2 && loads_once) return filter<Deep, 2, /*LoadsOnce=*/true>(scratch, first, second);
    if (vectors == 2) return filter<Deep, 2, /*LoadsOnce=*/false>(scratch, first, second);
    if (vectors == 4 && loads_once) return filter<Deep, 4, /*LoadsOnce=*/true>(scratch, first, second);
    if (vectors == 4) return filter<Deep, 4, /*LoadsOnce=*/false>(scratch, first, second);
    filter<Deep, 0, /*LoadsOnce=*/false>(scratch, first, second);
  }

 private:
  size_t scratch_row() const { return extent_ + 4 * kLanes + 2; }

  // The multiplier is signed, so samples of 16 bits have half their range taken off, and their sums get it
  // back.
  bool is_offset() const { return rounding_.source_depth == 16; }

  // Word x gets the samples x and x + 1.
  template <class Sample>
  void pair_neighbours(const Sample* row, int32_t* to) const {
    const V32 signs = Set(d32, is_offset() ? pair_of(0x8000, 0x8000) : 0);
    const int extent = extent_;
    const Rebind<Sample, decltype(d32)> samples;
    const auto store = [&](V32 own, V32 next, int x)
                           HWY_ATTR { StoreU(Xor(Or(own, ShiftLeft<16>(next)), signs), d32, to + x); };
    int x = 0;
    for (; x + kLanes < extent; x += kLanes)
      store(PromoteTo(d32, LoadU(samples, row + x)), PromoteTo(d32, LoadU(samples, row + x + 1)), x);
    store(load_widened(row + x, extent - x), load_widened(row + x + 1, extent - x - 1), x);
  }

  // Packs each lane's two values into 16 bits each, with saturation. Every target narrows within blocks of 16
  // bytes.
  static HWY_INLINE V32 pack_pairs(V32 low, V32 high) {
    const Repartition<uint8_t, decltype(d32)> du8;
    const auto order = Dup128VecFromValues(du8, 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
    return BitCast(d32, TableLookupBytes(ReorderDemote2To(d16, low, high), order));
  }

  // Returns how many vectors hold that many words: 1, 2 or 4. It returns 0 if more are needed, and the words
  // must be gathered.
  static int vectors_for(int words) {
    const int vectors = static_cast<int>(std::bit_ceil<unsigned>(divide_up(words, kLanes)));
    return vectors <= 4 ? vectors : 0;
  }

  // A window of words, from which each lane can take any one.
  template <int Vectors>
  class Words {
   public:
    explicit Words(const int32_t* first) : first_(first) {
      UNROLL
      for (int i = 0; i < Vectors; ++i) vectors_[i] = LoadU(d32, first + i * kLanes);
    }

    HWY_INLINE V16 at(V32 places) const {
      if constexpr (Vectors == 1) {
        return BitCast(d16, TableLookupLanes(vectors_[0], IndicesFromVec(d32, places)));
      } else if constexpr (Vectors == 2) {
        return BitCast(d16, from_two(0, places));
      } else if constexpr (Vectors == 4) {
        const V32 lanes = And(places, Set(d32, 2 * kLanes - 1));
        return BitCast(d16, IfThenElse(Eq(lanes, places), from_two(0, lanes), from_two(2, lanes)));
      } else {
        return BitCast(d16, GatherIndex(d32, first_, places));
      }
    }

   private:
    HWY_INLINE V32 from_two(int first, V32 places) const {
      return TwoTablesLookupLanes(d32, vectors_[first], vectors_[first + 1], IndicesFromVec(d32, places));
    }

    const int32_t* first_;
    std::array<V32, Vectors> vectors_;
  };

  // `LoadsOnce` says that the vectors hold the words of all pairs of taps, and not only of the first.
  template <bool Deep, int Vectors, bool LoadsOnce, int Pairs = 0>
  HWY_NOINLINE void filter(const int32_t* neighbours, int32_t* HWY_RESTRICT first,
                           int32_t* HWY_RESTRICT second) const {
    const scale::Rounding rounding = rounding_;
    const int shift = rounding.source_depth + scale::kBitsAcross - rounding.bits;
    const V32 most = Set(d32, (1 << rounding.bits) - 1);
    const auto intermediate_of = [&](V32 sum) HWY_ATTR {
      V32 value = ShiftRightSame(sum, shift);
      // No upper limit is needed here, since packing saturates.
      if (!Deep && HWY_LIKELY(rounding.gain == 0)) return value;
      value = Min(value, most);
      const V32 change = Add(Mul(value, Set(d32, rounding.gain)), Set(d32, rounding.offset));
      return Min(Add(value, ShiftRight<scale::kGainBits>(change)), most);
    };
    const V32 start_sum = Set(d32, is_offset() ? 0x8000 << scale::kBitsAcross : 0);
    const size_t row = scratch_row();
    const int pairs = Pairs > 0 ? Pairs : pairs_;
    const int32_t* entry = table_.get();
    for (int x = 0; const int start : starts_) {
      V32 places = Load(d32, entry);
      Words<Vectors> of_upper(neighbours + start);
      Words<Vectors> of_lower(neighbours + start + row);
      V32 upper = start_sum;
      V32 lower = start_sum;
#pragma GCC unroll 2
      for (int pair = 0; pair < pairs; ++pair) {
        if (LoadsOnce && pair > 0) places = Add(places, Set(d32, 2));
        if (!LoadsOnce && pair > 0) {
          of_upper = Words<Vectors>(neighbours + start + 2 * pair);
          of_lower = Words<Vectors>(neighbours + start + 2 * pair + row);
        }
        const V16 weights = BitCast(d16, Load(d32, entry += kLanes));
        upper = mul_add_pairs(of_upper.at(places), weights, upper);
        lower = mul_add_pairs(of_lower.at(places), weights, lower);
      }
      upper = intermediate_of(upper);
      lower = intermediate_of(lower);
      if constexpr (Deep) {
        Store(upper, d32, first + x);
        Store(lower, d32, second + x);
      } else {
        Store(pack_pairs(upper, lower), d32, first + x);
      }
      entry += kLanes;
      x += kLanes;
    }
  }

  scale::Rounding rounding_;
  int extent_;
  // Each result has this many pairs of taps.
  int pairs_;
  // The source places of one vector of results span at most this many samples.
  int reach_ = 1;
  // Holds the least source place of each vector of results.
  std::vector<int> starts_;

  // For each vector of results, the table holds its places relative to `starts_`, and then its pairs of
  // weights.
  hwy::AlignedFreeUniquePtr<int32_t[]> table_;  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace lockstep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
