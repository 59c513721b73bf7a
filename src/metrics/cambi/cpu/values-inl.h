// The banding values of one scale, and the sum of the largest.
#if defined(LOCKSTEP_CAMBI_VALUES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_CAMBI_VALUES_INL_H
#undef LOCKSTEP_CAMBI_VALUES_INL_H
#else
#define LOCKSTEP_CAMBI_VALUES_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <functional>
#include <new>

#include "metrics/cambi/analysis.h"
#include "simd/vectors-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::cambi::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// A sum that is exact for up to 2^15 banding values.
class ValueSum {
 public:
  // An implicit constructor would not be compiled for the vector target.
  ValueSum() : sum_(Zero(dd)) {}

  void add(VF values) { sum_ = Add(sum_, Add(PromoteLowerTo(dd, values), PromoteUpperTo(dd, values))); }
  uint64_t fixed_point() const { return static_cast<uint64_t>(ReduceSum(dd, sum_) * (1 << kFractionBits)); }

 private:
  Vec<decltype(dd)> sum_;
};

// Writes the chosen lanes, and may overwrite the memory after them, up to a whole vector.
template <class D>
HWY_INLINE size_t store_chosen(Vec<D> values, Mask<D> chosen, D d, TFromD<D>* to) {
// Some processors compress into memory very slowly.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  StoreU(Compress(values, chosen), d, to);
  return CountTrue(d, chosen);
#else
  return CompressStore(values, chosen, d, to);
#endif
}

// The nonzero banding values of one scale. Memory that a picture does not need is never touched.
class Values {
 public:
  explicit Values(Size size) : all_(allocate(size)), candidates_(allocate(size)) {}

  void clear() { count_ = total_ = 0; }

  // There is room for a vector more than the scale has samples.
  float* end() const { return all_.get() + count_; }
  void extend(size_t count, const ValueSum& sum) {
    count_ += count;
    total_ += sum.fixed_point();
  }

  // Each round splits the candidates at a pivot, and keeps the side on which the wanted ones end.
  uint64_t sum_of_largest(size_t wanted) const {
    if (count_ <= wanted) return total_;
    float* values = all_.get();
    size_t count = count_;
    uint64_t sum = 0;
    while (count > kFew) {
      const float pivot = typical(values, count);
      const Split split = split_at(pivot, values, count);
      const bool ends_above = wanted < split.above;
      if (!ends_above) {
        const size_t ties = std::min(wanted - split.above, split.equal);
        sum += split.sum_above + ties * fixed_point(pivot);
        wanted -= split.above + ties;
        if (wanted == 0) return sum;
      }
      count = keep_side(pivot, ends_above, values, count);
      values = candidates_.get();
    }
    std::nth_element(values, values + wanted - 1, values + count, std::greater());
    for (size_t i = 0; i < wanted; ++i) sum += fixed_point(values[i]);
    return sum;
  }

 private:
  static constexpr size_t kFew = 128;
  static constexpr size_t kExactValues = size_t{1} << 15;

  struct Split {
    size_t above = 0;
    size_t equal = 0;
    uint64_t sum_above = 0;
  };

  static hwy::AlignedFreeUniquePtr<float[]> allocate(Size size) {
    auto values = hwy::AllocateAligned<float>(size.samples() + size_t{2} * kLanes);
    if (!values) throw std::bad_alloc();
    return values;
  }

  static uint64_t fixed_point(float value) { return static_cast<uint64_t>(value * (1 << kFractionBits)); }

  // Picks a pivot as the median of a scattered sample.
  static float typical(const float* values, size_t count) {
    std::array<float, 15> sample{};
    uint32_t place = 0;
    for (float& value : sample) value = values[uint64_t{place += 0x9E3779B9U} * count >> 32];
    std::ranges::nth_element(sample, sample.begin() + sample.size() / 2);
    return sample[sample.size() / 2];
  }

  // Counts the values above and at the pivot. It also pads the values with zeros to whole vectors.
  static Split split_at(float pivot, float* values, size_t count) {
    StoreU(Zero(df), df, values + count);
    const VF pivots = Set(df, pivot);
    Split split;
    for (size_t first = 0; first < count; first += kExactValues) {
      ValueSum sum;
      for (size_t i = first, end = std::min(first + kExactValues, count); i < end; i += kLanes) {
        const VF some = Load(df, values + i);
        const auto above = Gt(some, pivots);
        sum.add(IfThenElseZero(above, some));
        split.above += CountTrue(df, above);
        split.equal += CountTrue(df, Eq(some, pivots));
      }
      split.sum_above += sum.fixed_point();
    }
    return split;
  }

  size_t keep_side(float pivot, bool upper, const float* values, size_t count) const {
    const VF low = Set(df, upper ? pivot : 0);
    const VF high = upper ? Inf(df) : Set(df, pivot);
    float* kept = candidates_.get();
    for (size_t i = 0; i < count; i += kLanes) {
      const VF some = Load(df, values + i);
      kept += store_chosen(some, And(Gt(some, low), Lt(some, high)), df, kept);
    }
    return kept - candidates_.get();
  }

  hwy::AlignedFreeUniquePtr<float[]> all_;
  hwy::AlignedFreeUniquePtr<float[]> candidates_;
  size_t count_ = 0;
  uint64_t total_ = 0;
};

}  // namespace lockstep::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
