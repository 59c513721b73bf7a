// Weighs the restored and the added part of each coefficient, and masks each by the other.
//
// Direction 0 is the restored part masked by the added one, direction 1 the reverse.
#if defined(LOCKSTEP_ADM_MASKING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCKSTEP_ADM_MASKING_INL_H
#undef LOCKSTEP_ADM_MASKING_INL_H
#else
#define LOCKSTEP_ADM_MASKING_INL_H
#endif

#include "metrics/adm/energy-inl.h"
#include "metrics/adm/rings-inl.h"
#include "metrics/adm/split-inl.h"

#if LOCKSTEP_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lockstep::adm::HWY_NAMESPACE {

using namespace lockstep::HWY_NAMESPACE;

template <class T, int kCentres>
struct OwnPlace {
  // These are the magnitudes of the part that is masked.
  Cell<T> magnitude[3];
  // The masking part adds this to its own position's threshold, either by band or summed over the bands.
  Cell<T> centre[kCentres];
};

struct MaskSettings {
  BandWeights<uint32_t> weights;
  // The limit applies to the positions that are marked as aligned.
  int gain_limit;
  int width_bits;
  bool aim;
};

// Masks scale 0 in 16-bit lanes.
class NarrowMasking {
 public:
  // Returns whether no masker wraps, and the three bands' sides fit 16 bits together. That holds for all
  // sensible weights.
  static bool suits(const BandWeights<uint32_t>& weights) {
    const auto side = [](int64_t weight, int shift) {
      return round_shift(kFineSide * ((weight * band_limit(0) >> shift) + 1), 12);
    };
    const int64_t straight = side(weights.straight, 15);
    return straight < 1 << 15 && 2 * straight + side(weights.diagonal, 17) < 1 << 16;
  }

  NarrowMasking(const Scale& geometry, const MaskSettings& settings)
      : rings_(geometry), row_(geometry.x, /*phases=*/2), settings_(settings) {}

  HWY_NOINLINE void weigh(const Split<int16_t>* splits, int y) {
    // At scale 0, a limit of 1 changes nothing.
    const bool limited = settings_.gain_limit != 1;
    const WholeGain<int16_t> limit_gain(settings_.gain_limit);
    const Weigher weigher(settings_.weights);
    const bool aim = settings_.aim;
    Own* own[2] = {rings_.own(0, y), rings_.own(1, y)};
    int16_t* sides[2] = {rings_.sides(0, y), rings_.sides(1, y)};
    const size_t count = rings_.inside().size();
    for (size_t i = 0; i < count; ++i) {
      V16 parts[2][3];
      UNROLL
      for (int band = 0; band < 3; ++band) {
        const V16 distorted = splits[i].distorted[band].load();
        parts[0][band] = splits[i].restored[band].load();
        if (limited) parts[0][band] = limit_gain(parts[0][band], distorted, splits[i].aligned.load());
        parts[1][band] = Sub(distorted, parts[0][band]);
      }
      UNROLL
      for (int direction = 0; direction < 2; ++direction) {
        if (direction == 1 && !aim) break;
        V16 side = Set(d16, kSideBias);
        UNROLL
        for (int band = 0; band < 3; ++band) {
          own[direction][i].magnitude[band].store(Abs(parts[direction][band]));
          // Whole multiples of the masker are taken out of the factors, and the centre wraps as it must.
          const V16 masker = weigher.masker(parts[1 - direction][band], band);
          side = Add(side, Add(masker, MulFixedPoint15(masker, Set(d16, 8 * kFineSide - (1 << 15)))));
          own[direction][i].centre[band].store(
              Add(Add(masker, masker), MulFixedPoint15(masker, Set(d16, 8 * kFineCentre - (2 << 15)))));
        }
        Store(side, d16, sides[direction] + i * kCount<int16_t>);
      }
    }
    rings_.fold_sides(y);
  }

  HWY_NOINLINE std::array<uint64_t, 3> energies(int direction, int y) {
    const V32 weights[2] = {Set(d32, settings_.weights.straight), Set(d32, settings_.weights.diagonal)};
    const int16_t* sides[3] = {rings_.sides(direction, y - 1), rings_.sides(direction, y),
                               rings_.sides(direction, y + 1)};
    const Own* own = rings_.own(direction, y);
    const auto floors = row_.floors();
    MaskedRow::Ends ends = row_.start();
    // Thresholds are computed a step ahead, to hide their latency.
    V32 next[2];
    thresholds(sides, 0, *own, next);
    for (size_t i = 0; i < floors.size(); i += 2, ++own) {
      const V32 threshold[2] = {next[0], next[1]};
      if (i + 2 < floors.size()) thresholds(sides, (i + 2) * kLanes, own[1], next);
      UNROLL
      for (int odd = 0; odd < 2; ++odd) {
        const V32 floor = floors[i + odd].load();
        const V32 masks[2] = {threshold[odd],
                              ShiftLeft<threshold_shift(0, 2) - threshold_shift(0, 0)>(threshold[odd])};
        UNROLL
        for (int band = 0; band < 3; ++band) {
          const V32 magnitude = Mul(unsigned_half(own->magnitude[band].load(), odd), weights[band / 2]);
          ends.list(band, Sub(magnitude, masks[band / 2]), floor);
        }
      }
    }
    return row_.energies<0>(ends, settings_.width_bits);
  }

 private:
  using Own = OwnPlace<int16_t, 3>;

  // This bias makes the unsigned sum of the sides signed, for the pairwise multiplies.
  static constexpr int kSideBias = -(1 << 15);

  class Weigher {
   public:
    HWY_INLINE explicit Weigher(const BandWeights<uint32_t>& weights)
        : straight_(Set(d16, static_cast<int16_t>(weights.straight - (1 << 15)))),
          diagonal_(Set(d16, static_cast<int16_t>(weights.diagonal))) {}

    HWY_INLINE V16 masker(V16 value, int band) const {
      if (band < 2) return Abs(Add(value, MulFixedPoint15(value, straight_)));
      // Adding 65535 carries into the product's upper half unless the lower one is 0.
      const V16 upper = Add(MulHigh(value, diagonal_), And(value, BroadcastSignBit(diagonal_)));
      return Abs(ShiftRight<1>(Sub(upper, VecFromMask(d16, Ne(Mul(value, diagonal_), Zero(d16))))));
    }

   private:
    V16 straight_;
    V16 diagonal_;
  };

  // Computes the thresholds of the even and the odd positions, in the unit of the straight bands' magnitudes.
  // Two sums of each are kept, to halve the chain of multiplies.
  static HWY_INLINE void thresholds(const int16_t* const (&sides)[3], size_t x, const Own& own,
                                    V32 (&out)[2]) {
    constexpr int kOne = 1 << threshold_shift(0, 0);
    // The first index is 0 for the left neighbours and 1 for the right.
    WordPairs beside[2][3];
    WordPairs centres[3];
    UNROLL
    for (int i = 0; i < 6; ++i)
      beside[i % 2][i / 2] = WordPairs::adjacent(held(LoadU(d16, sides[i / 2] + x + 2 * (i % 2) - 1)));
    UNROLL
    for (int band = 0; band < 3; ++band) centres[band] = WordPairs::adjacent(own.centre[band].load());
    UNROLL
    for (int odd = 0; odd < 2; ++odd) {
      const auto add_one = [odd](WordPairs pairs, V32 sum)
                               HWY_ATTR { return pairs.mul_add(odd == 0 ? kOne : 0, odd * kOne, sum); };
      V32 near = Set(d32, -8 * kSideBias * kOne);
      V32 centre = Zero(d32);
      UNROLL
      for (int row = 0; row < 3; ++row) {
        near = row == 1 ? add_one(beside[odd][row], near) : beside[odd][row].mul_add(kOne, kOne, near);
        V32& shorter = row == 0 ? near : centre;
        shorter = add_one(beside[1 - odd][row], shorter);
        centre = add_one(centres[row], centre);
      }
      out[odd] = Add(near, centre);
    }
  }

  MaskRings<int16_t, Own> rings_;
  MaskedRow row_;
  MaskSettings settings_;
};

// Masks any scale with any weights, in 32-bit lanes. T is int16_t at scale 0.
template <class T>
class WideMasking {
 public:
  WideMasking(const Scale& geometry, const MaskSettings& settings)
      : rings_(geometry), row_(geometry.x, /*phases=*/1), settings_(settings) {}

  HWY_NOINLINE void weigh(const Split<T>* splits, int y) {
    const WholeGain<int32_t> limit_gain(settings_.gain_limit);
    const BandWeights<uint32_t> weights = settings_.weights;
    const bool aim = settings_.aim;
    Own* own[2] = {rings_.own(0, y), rings_.own(1, y)};
    int32_t* sides[2] = {rings_.sides(0, y), rings_.sides(1, y)};
    const size_t count = rings_.inside().size();
    for (size_t i = 0; i < count; ++i) {
      const Split<T>& split = splits[i * kLanes / kCount<T>];
      const auto load = [lane = i * kLanes % kCount<T>](const Cell<T>& cell)
                            HWY_ATTR { return load_widened(d32, cell.lanes + lane); };
      V32 side[2] = {Zero(d32), Zero(d32)};
      V32 centre[2] = {Zero(d32), Zero(d32)};
      UNROLL
      for (int band = 0; band < 3; ++band) {
        const V32 distorted = load(split.distorted[band]);
        const V32 restored = limit_gain(load(split.restored[band]), distorted, load(split.aligned));
        UNROLL
        for (int part = 0; part < 2; ++part) {
          const Weighted weighted =
              weigh_lanes(part == 0 ? restored : Sub(distorted, restored), weights[band], band);
          own[part][i].magnitude[band].store(weighted.magnitude);
          if (part == 0 && !aim) continue;
          side[1 - part] = Add(side[1 - part], share(weighted.masker, kFineSide, kCoarseSide));
          centre[1 - part] = Add(centre[1 - part], share(weighted.masker, kFineCentre, kCoarseCentre));
        }
      }
      UNROLL
      for (int direction = 0; direction < 2; ++direction) {
        Store(side[direction], d32, sides[direction] + i * kLanes);
        own[direction][i].centre[0].store(centre[direction]);
      }
    }
    rings_.fold_sides(y);
  }

  HWY_NOINLINE std::array<uint64_t, 3> energies(int direction, int y) {
    const int32_t* sides[3] = {rings_.sides(direction, y - 1), rings_.sides(direction, y),
                               rings_.sides(direction, y + 1)};
    const Own* own = rings_.own(direction, y);
    int x = 0;
    MaskedRow::Ends ends = row_.start();
    for (const Cell<int32_t>& floor : row_.floors()) {
      V32 threshold = own->centre[0].load();
      UNROLL
      for (int i = 0; i < 9; ++i) {
        if (i != 4) threshold = Add(threshold, LoadU(d32, sides[i / 3] + x + i % 3 - 1));
      }
      UNROLL
      for (int band = 0; band < 3; ++band) {
        const V32 mask = kScale == 0 ? ShiftLeftSame(threshold, threshold_shift(0, band)) : threshold;
        ends.list(band, Sub(own->magnitude[band].load(), mask), floor.load());
      }
      ++own;
      x += kLanes;
    }
    return row_.energies<kScale>(ends, settings_.width_bits);
  }

 private:
  using Own = OwnPlace<int32_t, 1>;
  // Scale 1 stands for all later scales, which use the same arithmetic here.
  static constexpr int kScale = sizeof(T) == 2 ? 0 : 1;

  struct Weighted {
    V32 magnitude;
    V32 masker;
  };

  static HWY_INLINE V32 wrap16(V32 value) { return ShiftRight<16>(ShiftLeft<16>(value)); }

  // Returns bits kShift and up of value * factor + offset, all taken as unsigned.
  template <int kShift>
  static HWY_INLINE V32 scaled(V32 value, uint32_t factor, uint64_t offset) {
    return mul_shifted<kShift>(value, BitCast(d32, Set(du32, factor)), offset);
  }

  static HWY_INLINE Weighted weigh_lanes(V32 value, uint32_t weight, int band) {
    if constexpr (kScale == 0) {
      const V32 product = Mul(value, Set(d32, weight));
      const V32 rounded = band < 2 ? ShiftRight<15>(Add(product, Set(d32, 1 << 14)))
                                   : ShiftRight<17>(Add(product, Set(d32, 65535)));
      return {Abs(product), Abs(wrap16(rounded))};
    } else {
      // A weight may need all 32 bits, so the value is raised by 2^31 and the offset takes that back.
      const uint64_t offset = (uint64_t{1} << 27) - (uint64_t{weight} << 31);
      const V32 magnitude = Abs(scaled<28>(Xor(value, SignBit(d32)), weight, offset));
      return {magnitude, magnitude};
    }
  }

  static HWY_INLINE V32 share(V32 masker, int fine, uint32_t coarse) {
    if constexpr (kScale == 0) {
      return wrap16(ShiftRight<12>(Add(Mul(masker, Set(d32, fine)), Set(d32, 1 << 11))));
    } else {
      return scaled<32>(masker, coarse, -(uint64_t{1} << 31));
    }
  }

  MaskRings<int32_t, Own> rings_;
  MaskedRow row_;
  MaskSettings settings_;
};

}  // namespace lockstep::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
