// Sums of VIF's fixed-point logarithms, in vectors.
#if defined(LOCKSTEP_VIF_LOGARITHM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_VIF_LOGARITHM_INL_H
#undef LOCKSTEP_VIF_LOGARITHM_INL_H
#else
#define LOCKSTEP_VIF_LOGARITHM_INL_H
#endif

#include <cstdint>

#include "metrics/vif/cpu/tile-inl.h"
#include "metrics/vif/shortcuts.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::vif::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

// Returns the bits of floats that have the same top 16 significant bits as `values`.
HWY_INLINE V32 float_bits(V32 values) {
#if HWY_TARGET <= HWY_AVX3
  return BitCast(
      d32, VF{_mm512_maskz_cvt_roundepi32_ps(0xFFFF, values.raw, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)});
#else
  // Clearing the bit below the top 16 keeps the conversion from rounding up into them.
  return BitCast(d32, ConvertTo(df, AndNot(ShiftRight<16>(values), values)));
#endif
}

// A sum of plain_log(value) - plain_log(kNoise), over no more than a PixelList. Each vector goes through
// reduce() and then add(), and callers put other work between the two to hide their latency.
#if HWY_NATIVE_FMA
// The top three bits of the mantissa choose a factor that brings it near kCentre, where four terms do. The
// numbers are fitted so that this sequence of fused steps gives plain_log for every mantissa.
class LogSum {
 public:
  HWY_INLINE LogSum() : eighths_(Zero(d32)), rest_(BitCast(df, Set(d32, kStart))) {}

  HWY_INLINE VF reduce(V32 values) {
    const V32 bits = float_bits(values);
    const V32 eighths = ShiftRight<20>(bits);
    eighths_ = Add(eighths_, eighths);
    const V32 one = Set(d32, kBitsOfOne);
#if HWY_ARCH_X86
    const V32 mantissas = OrAnd(one, bits, Set(d32, kMantissaBits));
    // The look-up ignores the upper bits of an index.
    const VF factors =
        TableLookupLanes(Load(df, kFactors), decltype(IndicesFromVec(df, eighths)){eighths.raw});
#else
    const V32 mantissas = BitwiseIfThenElse(Set(d32, kMantissaBits), bits, one);
    // Each lane gets the numbers of its factor's four bytes. The offset takes the exponent out again.
    constexpr uint32_t kSpread = 0x04040404;
    const auto places = MulAdd(ShiftRight<20>(BitCast(du32, mantissas)), Set(du32, kSpread),
                               Set(du32, 0x03020100 - (kBitsOfOne >> 20) * kSpread));
    const uint8x16x2_t table = vld1q_u8_x2(reinterpret_cast<const uint8_t*>(kFactors));
    const VF factors(vreinterpretq_f32_u8(vqtbl2q_u8(table, vreinterpretq_u8_u32(places.raw))));
#endif
    return MulAdd(factors, BitCast(df, mantissas), Set(df, -kCentre));
  }

  HWY_INLINE void add(VF offset) {
    VF slope = Sub(Set(df, kCube), offset);
    slope = MulAdd(slope, offset, Set(df, kSquare));
    slope = MulAdd(slope, offset, Set(df, kLinear));
    rest_ = MulAdd(slope, offset, rest_);
  }

  // `count` is the number of values that the sum has taken.
  HWY_INLINE int32_t total(int count) const {
    const V32 logs = Add(ShiftLeft<kLogFractionBits - 3>(eighths_), BitCast(d32, rest_));
    constexpr uint32_t kBiasPerValue = kLogUnit * (127 + kNoiseBits) - kLogOfFirstCentre;
    return static_cast<int32_t>(ReduceSum(du32, BitCast(du32, logs)) - kLanes * uint32_t{kStart} -
                                count * kBiasPerValue);
  }

 private:
  // These are the bits of the float 1.5 * 2^23. Near it, floats are whole numbers, so the step that adds a
  // logarithm to the sum also rounds it.
  static constexpr int32_t kStart = 0x4B400000;
  static constexpr int32_t kBitsOfOne = 0x3F800000;
  static constexpr int32_t kMantissaBits = 0x007FFF00;

  // scripts/fit_vif_logarithm.py prints the constants below. The first factor brings the mantissa whose
  // logarithm is kLogOfFirstCentre to kCentre, and each later factor one that is an eighth of a bit higher.
  // The polynomial's fourth coefficient is -1.
  static constexpr int kLogOfFirstCentre = 215;
  static constexpr float kCentre = 0x1.4d61eap2F;
  static constexpr float kLinear = 0x1.1b9a64p9F;
  static constexpr float kSquare = -0x1.b38e0ep5F;
  static constexpr float kCube = 0x1.bfb38ep2F;
  alignas(64) static constexpr float kFactors[16] = {
      0x1.35fc28p2F, 0x1.1c41eap2F, 0x1.04aa4ep2F, 0x1.de0fecp1F, 0x1.b6628cp1F, 0x1.920034p1F,
      0x1.70a2e8p1F, 0x1.520a8p1F,  0x1.35fc28p2F, 0x1.1c41eap2F, 0x1.04aa4ep2F, 0x1.de0fecp1F,
      0x1.b6628cp1F, 0x1.920034p1F, 0x1.70a2e8p1F, 0x1.520a8p1F};

  V32 eighths_;
  VF rest_;
};
#else
class LogSum {
 public:
  HWY_INLINE LogSum() : exponents_(Zero(d32)), rest_(Zero(d32)) {}

  HWY_INLINE VF reduce(V32 values) {
    const V32 bits = float_bits(values);
    exponents_ = Add(exponents_, ShiftRight<23>(bits));
    return BitCast(df, bits);
  }

  HWY_INLINE void add(VF value) {
    const V32 mantissas = And(ShiftRight<8>(BitCast(d32, value)), Set(d32, 0x7FFF));
    const V32 words = BitCast(d32, GatherIndex(du32, table_, ShiftRight<3>(mantissas)));
    rest_ = Add(rest_, ShiftRight<3>(Add(words, mantissas)));
  }

  HWY_INLINE int32_t total(int count) const {
    return ReduceSum(d32, Add(ShiftLeft<kLogFractionBits>(exponents_), rest_)) -
           count * kLogUnit * (127 + kNoiseBits);
  }

 private:
  const uint32_t* table_ = log_table().data();
  V32 exponents_;
  V32 rest_;
};
#endif

// Returns the sum of plain_log(value) - plain_log(kNoise) over `count` values, a multiple of kTileWidth.
// values_at(i) gives a vector of them.
template <class ValuesAt>
HWY_INLINE int32_t sum_logs(int count, ValuesAt values_at) {
  if (count == 0) return 0;
  LogSum sum;
  VF reduced[kPhases];
  UNROLL
  for (int i = 0; i < kPhases; ++i) reduced[i] = sum.reduce(values_at(i * kLanes));
  for (int at = kTileWidth; at < count; at += kTileWidth) {
    UNROLL
    for (int i = 0; i < kPhases; ++i) {
      sum.add(reduced[i]);
      reduced[i] = sum.reduce(values_at(at + i * kLanes));
    }
  }
  UNROLL
  for (const VF& last : reduced) sum.add(last);
  return sum.total(count);
}

}  // namespace lockstep::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
